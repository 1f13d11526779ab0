"""What an adapter must remember across restarts, such as a sync token."""

from core.db.database import Tx


def read(tx: Tx, platform: str, key: str) -> str | None:
    value: str | None = tx.value(
        "SELECT value FROM ledger WHERE platform = %(platform)s AND key = %(key)s", platform=platform, key=key
    )
    return value


def write(tx: Tx, platform: str, key: str, value: str | None) -> None:
    """Store a value, or remove the entry if it is None."""
    if value is None:
        tx.run("DELETE FROM ledger WHERE platform = %(platform)s AND key = %(key)s", platform=platform, key=key)
        return
    tx.run(
        """
        INSERT INTO ledger VALUES (%(platform)s, %(key)s, %(value)s)
        ON CONFLICT (platform, key) DO UPDATE SET value = excluded.value
        """,
        platform=platform,
        key=key,
        value=value,
    )

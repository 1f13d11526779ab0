"""The rows of stored settings."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import timedelta

from core.config.settings import Settings
from core.db.database import Tx
from core.features.admin import encryption, settable


@dataclass(frozen=True)
class StoredSetting:
    text: str | None = field(repr=False)
    """None for a secret that cannot be decrypted."""
    server: str = ""
    """The only server that this secret may be sent to."""


@dataclass(frozen=True)
class _Row:
    name: str
    value: str | None
    sealed: str | None


def version(tx: Tx) -> int:
    return int(tx.value("SELECT settings_version FROM install"))


def begin_change(tx: Tx) -> None:
    """Tell every process to read them again once `tx` commits. Other changes wait for it."""
    tx.run("UPDATE install SET settings_version = settings_version + 1, settings_changed_at = now()")


def changed_within(tx: Tx, span: timedelta) -> bool:
    return bool(tx.value("SELECT settings_changed_at BETWEEN now() - %(span)s AND now() FROM install", span=span))


def read(tx: Tx, settings: Settings) -> dict[str, StoredSetting]:
    """Return the stored settings. A row for a setting that only the host may set is ignored, however it got there."""
    rows = tx.all(_Row, "SELECT name, value, sealed FROM stored_settings")
    names = settable.names(settings)
    return {row.name: _decrypted(settings, row) for row in rows if row.name in names}


def _decrypted(settings: Settings, row: _Row) -> StoredSetting:
    if row.sealed and (text := encryption.decrypt(settings, row.sealed)):
        return StoredSetting(*json.loads(text))
    return StoredSetting(row.value)


def write(tx: Tx, settings: Settings, name: str, stored: StoredSetting) -> None:
    sealed = (
        encryption.encrypt(settings, json.dumps([stored.text, stored.server])) if settings.is_secret(name) else None
    )
    tx.run(
        """
        INSERT INTO stored_settings VALUES (%(name)s, %(value)s, %(sealed)s)
        ON CONFLICT (name) DO UPDATE SET value = excluded.value, sealed = excluded.sealed
        """,
        name=name,
        value=None if sealed else stored.text,
        sealed=sealed,
    )


def drop(tx: Tx, names: Collection[str]) -> list[str]:
    """Delete these settings, and return the names of those that were stored."""
    return tx.column("DELETE FROM stored_settings WHERE name = ANY(%(names)s) RETURNING name", names=list(names))

"""Its tables: whose their rows are, and how they are exported."""

from core.db.tables import OF_ACCOUNTS, UNDER_WAY, ByAccount, ByParent, NotExported, Records, Table

_INDEX = NotExported("It is an index of files that the person has.")
_VAULT_CAPTURES = f"SELECT at, kind, message_id, receipt FROM captures WHERE {OF_ACCOUNTS} ORDER BY id"
_VAULTS = f"SELECT path, problem FROM vaults WHERE {OF_ACCOUNTS} ORDER BY id"

TABLES = [
    Table("captures", ByAccount(), Records("vault_captures", _VAULT_CAPTURES)),
    Table("vault_entries", ByParent("vault_files"), _INDEX),
    Table("vault_files", ByParent("vaults"), _INDEX),
    Table("vault_questions", ByParent("vaults"), UNDER_WAY),
    Table("vaults", ByAccount(), Records("vaults", _VAULTS)),
]

"""Its tables: whose their rows are, and how they are exported."""

from core.db.tables import OF_ACCOUNTS, ByAccount, ByParent, PartOf, Records, Table

_PINS = f"""
    SELECT moment_id, pinned_at FROM pins JOIN moments m ON m.id = moment_id WHERE {OF_ACCOUNTS} ORDER BY moment_id
"""

TABLES = [
    Table("moments", ByParent("messages"), PartOf("moments"), past_times=["pinned_at"]),
    Table("pins", ByAccount(), Records("pins", _PINS)),
]

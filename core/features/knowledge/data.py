"""Its tables: whose their rows are, and how they are exported."""

from core.db.tables import UNDER_WAY, ByAccount, ByParent, Table

TABLES = [
    Table("corrections", ByParent("messages"), UNDER_WAY),
    Table("forget_requests", ByAccount(), UNDER_WAY, deadline="expires_at"),
]

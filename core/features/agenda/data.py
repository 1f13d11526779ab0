"""Its tables: whose their rows are, and how they are exported."""

from core.db.tables import OF_ACCOUNTS, ByAccount, Records, Table

_BRIEFS = f"SELECT time, done_on AS last_sent_on FROM briefs WHERE {OF_ACCOUNTS} ORDER BY account_id"

TABLES = [Table("briefs", ByAccount(), Records("briefs", _BRIEFS))]

"""Its tables: whose their rows are, and how they are exported."""

from core.db.tables import OF_ACCOUNTS, UNDER_WAY, ByAccount, ByCode, Records, Table

_SPACES = f"""
    SELECT app, nullif(container, '') AS container, count(*) AS users FROM spaces WHERE {OF_ACCOUNTS}
    GROUP BY app, container ORDER BY app, container
"""

TABLES = [
    Table("deposits", ByAccount(), UNDER_WAY),
    Table("spaces", ByCode(), Records("spaces", _SPACES)),
]

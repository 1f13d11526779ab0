"""Its tables: whose their rows are, and how they are exported."""

from core.db.tables import UNDER_WAY, ByAccount, ByParent, ByPerson, PartOf, Table

TABLES = [
    Table("task_cycles", ByPerson(), UNDER_WAY, past_times=["at"]),
    Table("task_steps", ByParent("tasks"), PartOf("tasks")),
    Table("tasks", ByAccount(("author_id",)), PartOf("tasks"), deadline="expires_at"),
]

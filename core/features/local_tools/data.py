"""Its tables: whose their rows are, and how they are exported."""

from core.db.tables import OF_THE_INSTALL, NotPersonal, Table

TABLES = [
    Table("local_tools", NotPersonal(), OF_THE_INSTALL, past_times=["scheduled_since", "ran_at"]),
    Table("tool_webhooks", NotPersonal(), OF_THE_INSTALL, past_times=["received_at"]),
]

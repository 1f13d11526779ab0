"""Its tables: whose their rows are, and how they are exported."""

from core.db.tables import OF_THE_INSTALL, NotPersonal, Table

TABLES = [Table("stored_settings", NotPersonal(), OF_THE_INSTALL)]

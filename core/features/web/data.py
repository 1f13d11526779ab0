"""Its tables: whose their rows are, and how they are exported."""

from core.db.tables import OF_PERSON, ByPerson, Records, Table

_CONSENTS = f"SELECT destination, at FROM search_consents WHERE {OF_PERSON} ORDER BY at"

TABLES = [Table("search_consents", ByPerson(), Records("search_consents", _CONSENTS))]

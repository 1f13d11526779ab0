"""Its tables: whose their rows are, and how they are exported."""

from core.db.tables import OF_ACCOUNTS, OF_PERSON, ByAccount, ByParent, ByPerson, PartOf, Records, Table

_CONTEXT_CHANGES = f"SELECT at, changes FROM context_events WHERE {OF_PERSON} ORDER BY at"
_HABITS = f"SELECT hours AS messages_by_hour, weekdays AS messages_by_weekday FROM habits WHERE {OF_ACCOUNTS}"
_PERSONA_CHANGES = f"SELECT at, cause, persona FROM persona_changes WHERE {OF_PERSON} ORDER BY at"
_CONTEXT = f"SELECT heard_at, context FROM rapports WHERE {OF_PERSON}"

TABLES = [
    Table("context_events", ByPerson(), Records("context_changes", _CONTEXT_CHANGES), past_times=["at"]),
    Table("habits", ByParent("memories"), Records("habits", _HABITS)),
    Table("persona_changes", ByPerson(), Records("persona_changes", _PERSONA_CHANGES)),
    Table("places", ByAccount(), PartOf("places")),
    Table("rapports", ByPerson(), PartOf("preferences"), Records("context", _CONTEXT), past_times=["heard_at"]),
    Table("sightings", ByAccount(), PartOf("locations"), past_times=["at"]),
]

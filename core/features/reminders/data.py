"""Its tables: whose their rows are, and how they are exported."""

from core.db.tables import OF_ACCOUNTS, UNDER_WAY, ByAccount, ByParent, PartOf, Records, Table, account_label

_REMINDER_DRAFTS = f"SELECT asked_at, draft FROM reminder_drafts WHERE {OF_ACCOUNTS} ORDER BY id"
_REMINDERS_REFUSED_FROM = f"SELECT {account_label('author_id')} AS person FROM reminder_refusals WHERE {OF_ACCOUNTS}"

TABLES = [
    Table("reminder_drafts", ByAccount(), Records("reminder_drafts", _REMINDER_DRAFTS), past_times=["asked_at"]),
    Table("reminder_refusals", ByAccount(), Records("reminders_refused_from", _REMINDERS_REFUSED_FROM)),
    Table("reminders", ByAccount(("author_id", "for_id")), PartOf("reminders"), past_times=["done_at"]),
    Table("rings", ByParent("reminders"), UNDER_WAY),
    Table("shown_rings", ByParent("messages"), UNDER_WAY),
]

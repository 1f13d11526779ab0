"""The dashboard's first page: today."""

from fastapi import Response

from core.features.agenda import today as days
from web.dashboard.sessions import Visitor, page_router
from web.features.knowledge.api import list_memories
from web.features.reminders.api import Reminder, list_reminders

router = page_router()


@router.get("")
def show_today(visitor: Visitor) -> Response:
    with visitor.caller.request() as request:
        day = days.gather(request.tx, request.audience, request.zone, request.now)
        due = [(each, Reminder.of(request, each.reminder)) for each in day.reminders]
    due_ids = {each.reminder.id for each in day.reminders}
    later = [each for each in list_reminders(visitor.caller) if each.next_at and each.id not in due_ids]
    learned = list_memories(visitor.caller, limit=5)
    return visitor.page("agenda/today.html", day=day, due=due, later=later[:3], learned=learned)

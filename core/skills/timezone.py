"""A person's time zone."""

from core.act.request import Request
from core.people import accounts
from core.reminders import store
from core.replies import Reply
from core.text import clip, literal
from core.when.wording import spell
from core.when.zones import find_zone


def timezone(request: Request, name: str) -> Reply:
    if not name:
        now = spell(request.now, request.zone)
        return Reply(f"Your time zone is {request.zone.key}, where it is {now}. To change it: /timezone Europe/Berlin")
    zone = find_zone(name)
    if zone is None:
        return Reply(f'I don\'t know the zone "{literal(clip(name, 60))}". Try one like Europe/Berlin or New York.')
    accounts.set_zone(request.tx, request.asker, zone)
    moved = store.follow_zone(request.tx, request.asker, zone, request.now)
    note = " Your repeating reminders keep their local times." * bool(moved)
    return Reply(f"Your time zone is now {zone.key}, where it is {spell(request.now, zone)}.{note}")

"""A person's time zone."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from core.agent.request import Request
from core.base.i18n import _
from core.base.replies import Action, Card, Reply
from core.base.text import clip, literal
from core.features.reminders import store
from core.language.time.formatting import format_time
from core.language.time.zones import find_zone, from_number, number_of
from core.people import accounts


def timezone(request: Request, name: str) -> Reply:
    if not name:
        now = format_time(request.now, request.zone)
        return Reply(f"Your time zone is {request.zone.key}, where it is {now}. To change it: /timezone Europe/Berlin")
    zone = find_zone(name)
    if zone is None:
        return Reply(
            _('I don\'t know the zone "{name}". Try one like Europe/Berlin or New York.', name=literal(clip(name, 60)))
        )
    return _set(request, zone)


def offer(text: str, zones: Sequence[ZoneInfo], label: str = "{}") -> Reply:
    return Reply(
        text, Card(actions=tuple(Action(label.format(zone.key), f"zone.set:{number_of(zone.key)}") for zone in zones))
    )


def press(request: Request, number: int) -> Reply:
    zone = from_number(number)
    return _set(request, zone) if zone else Reply(_("That button no longer works. Use /timezone."))


def _set(request: Request, zone: ZoneInfo) -> Reply:
    accounts.set_zone(request.tx, request.asker, zone)
    moved = store.follow_zone(request.tx, request.asker, zone, request.now)
    note = " Your repeating reminders keep their local times." if moved else ""
    return Reply(f"Your time zone is now {zone.key}, where it is {format_time(request.now, zone)}.{note}")

"""A person's time zone."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from core.agent.request import Refused, Request
from core.base.i18n import _
from core.base.replies import Action, Card, Reply
from core.base.text import clip, literal
from core.chat import languages
from core.features.reminders import store
from core.language.time.formatting import format_time, format_zone
from core.language.time.zones import find_zone_in_any_language, from_number, number_of
from core.people import accounts


def timezone(request: Request, name: str) -> Reply:
    if not name:
        return Reply(
            _(
                "Your time zone is {zone}, where it is {time}. To change it: /timezone Europe/Berlin",
                zone=format_zone(request.zone),
                time=format_time(request.now, request.zone),
            )
        )
    zone = find_zone_in_any_language(name)
    if zone is None:
        name = literal(clip(name, 60))
        raise Refused(_('I don\'t know the zone "{name}". Try one like Europe/Berlin or New York.', name=name))
    return _set(request, zone)


def button(zone: ZoneInfo, label: str) -> Action:
    return Action(label, f"zone.set:{number_of(zone.key)}")


def offer(text: str, zones: Sequence[ZoneInfo]) -> Reply:
    return Reply(text, Card(actions=tuple(button(zone, format_zone(zone)) for zone in zones)))


def press(request: Request, number: int) -> Reply:
    zone = from_number(number)
    return _set(request, zone) if zone else Reply(_("That button no longer works. Use /timezone."))


def _set(request: Request, zone: ZoneInfo) -> Reply:
    accounts.set_zone(request.tx, request.asker, zone)
    moved = store.follow_zone(request.tx, request.asker, zone, request.now)
    with languages.speaking_in(request.tx, request.settings, request.conversation):  # The zone names a country.
        time = format_time(request.now, zone)
        text = _("Your time zone is now {zone}, where it is {time}.", zone=format_zone(zone), time=time)
        return Reply(f"{text} {_('Your repeating reminders keep their local times.')}" if moved else text)

"""Notes the places that a person shares, and drops old changes of context."""

from core import hooks
from core.base import geohash
from core.base.i18n import _
from core.base.replies import Reply
from core.features.persona import places
from core.features.preferences import timezone
from core.language.time.formatting import format_zone
from core.language.time.zones import zones_near


def note_location(hook: hooks.LocationShared) -> Reply | None:
    """Note the place, and offer its time zone if that differs from the person's."""
    location, now = hook.location, hook.now
    places.record_sighting(hook.tx, hook.account.id, location.geohash, now, is_live=location.is_live)
    if location.is_live:
        return None
    noted = _("Noted, to about a kilometre. For two hours you can ask me about what is near.")
    near = zones_near(geohash.centre(location.geohash), now)
    zone = hook.account.zone(hook.settings)
    if now.astimezone(near[0]).utcoffset() == now.astimezone(zone).utcoffset():
        return Reply(noted)
    question = _("Your time zone is {zone}. Shall I change it?", zone=format_zone(zone))
    return timezone.offer(f"{noted} {question}", near)


def tidy(hook: hooks.Tidying) -> None:
    hook.tx.run("DELETE FROM context_events WHERE at < %(at)s", at=hook.finished_before)

"""The single times of a reminder: which one is meant, and what ringing, putting off and ticking off do to it. Pure.

Each function that changes something returns the changed reminder, and leaves every other occurrence as it was.
"""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from core.features.reminders.store import Occurrence, Reminder
from core.language.time.recurrence import Timing

LATELY = timedelta(days=2)
"""For this long, a ring that nobody answered is still listed."""
_JUST_NOW = timedelta(hours=6)
_LOOK_AHEAD = 40


def _regular(at: datetime) -> Occurrence:
    return Occurrence(key=at.replace(microsecond=0), at=at)


def _put_off(reminder: Reminder) -> list[Occurrence]:
    """Return the occurrences that were put off. A row that was stored by 0.1.0 has only `again_at`."""
    if reminder.again_at and not reminder.put_off:
        return [Occurrence(key=reminder.rang_for or _regular(reminder.again_at).key, at=reminder.again_at)]
    return reminder.put_off


def _with(reminder: Reminder, put_off: list[Occurrence], **changes: object) -> Reminder:
    again_at = min((each.at for each in put_off), default=None)
    return reminder.model_copy(update={"put_off": put_off, "again_at": again_at, **changes})


def waiting(reminder: Reminder, zone: ZoneInfo) -> list[Occurrence]:
    """Return those that are still to ring, the soonest first. Of a repeat, only the next few."""
    regular = map(_regular, reminder.coming(zone, _LOOK_AHEAD))
    return sorted([*regular, *_put_off(reminder)], key=lambda each: each.at)


def upcoming(reminder: Reminder) -> Occurrence | None:
    """Return the one that rings next."""
    regular = [_regular(reminder.due_at)] if reminder.due_at else []
    return min([*regular, *_put_off(reminder)], key=lambda each: each.at, default=None)


def last_ring(reminder: Reminder) -> Occurrence | None:
    if reminder.rang_at:
        return Occurrence(key=reminder.rang_for or _regular(reminder.rang_at).key, at=reminder.rang_at)
    return None


def current(reminder: Reminder, now: datetime, zone: ZoneInfo) -> Occurrence:
    """Return the one that is meant if none is named: an unanswered ring, until the next time is plainly nearer."""
    ring = last_ring(reminder)
    coming = upcoming(reminder)
    if ring is None or coming is None:
        only = ring or coming
        assert only
        return only
    if reminder.is_answered or reminder.kind == "prompt":
        return coming
    if coming.key == ring.key:  # It is nagging.
        return ring
    since = now - ring.at
    is_nearer = since > _JUST_NOW and coming.at - now < since
    today = now.astimezone(zone).date()
    is_today = coming.at.astimezone(zone).date() == today
    is_today_dealt_with = any(at.astimezone(zone).date() == today for at in reminder.skipped)
    if is_today_dealt_with and since > _JUST_NOW and ring.at.astimezone(zone).date() < today:
        return coming
    return coming if is_nearer and (is_today or since > LATELY) else ring


def find(reminder: Reminder, key: datetime, now: datetime, zone: ZoneInfo) -> Occurrence | None:
    """Return the occurrence as it stands, or None if it is a coming time that the reminder does not have."""
    if not reminder.repeat:
        return current(reminder, now, zone)
    ring = last_ring(reminder)
    if ring and ring.key == key and not reminder.is_answered:
        return ring
    if found := next((each for each in waiting(reminder, zone) if each.key == key), None):
        return found
    if ring and ring.key == key:
        return ring
    return Occurrence(key=key, at=key) if key <= now else None


def _without(reminder: Reminder, key: datetime, now: datetime, zone: ZoneInfo) -> Reminder:
    if not reminder.repeat:
        return _with(reminder, [], due_at=None, is_answered=True)
    others = [each for each in _put_off(reminder) if each.key != key]
    changed = _with(reminder, others, is_answered=reminder.is_answered or key == reminder.rang_for)
    regular = next((at for at in reminder.coming(zone, _LOOK_AHEAD) if _regular(at).key == key), None)
    if regular is None:
        return changed
    changed = changed.model_copy(update={"skipped": [*(at for at in reminder.skipped if at > now), regular]})
    if regular == reminder.due_at:
        return changed.model_copy(update={"due_at": changed.regular_after(regular, zone)})
    return changed


def finished(reminder: Reminder, key: datetime, now: datetime, zone: ZoneInfo) -> Reminder:
    """Tick off or skip one occurrence. With its last one, the reminder is done."""
    if not reminder.repeat:
        return _with(reminder, [], state="done", is_answered=True)
    changed = _without(reminder, key, now, zone)
    return changed if upcoming(changed) else changed.model_copy(update={"state": "done"})


def moved(reminder: Reminder, key: datetime, to: datetime, now: datetime, zone: ZoneInfo) -> Reminder:
    """Have one occurrence ring at another time. That does not use up one of its nags."""
    changed = _without(reminder, key, now, zone)
    nags_left = reminder.nags_left + 1 if reminder.nag_every and key == reminder.rang_for else reminder.nags_left
    return _with(changed, [*changed.put_off, Occurrence(key=key, at=to)], nags_left=nags_left)


def retimed(reminder: Reminder, timing: Timing, zone: ZoneInfo) -> Reminder:
    """Give the whole reminder a new timing. Days of a repeat that were skipped or moved stay so."""
    is_still_a_repeat = reminder.repeat and timing.repeat
    nagging = None if reminder.is_answered else reminder.rang_for
    kept = [each for each in _put_off(reminder) if is_still_a_repeat and each.key != nagging]
    changed = _with(reminder, kept, repeat=timing.repeat, zone=timing.zone, state="open", is_answered=True)
    skipped = _on_the_same_days(reminder, timing, zone)
    changed = changed.model_copy(update={"skipped": skipped})
    due_at = changed.regular_after(timing.first, zone) if timing.first in skipped else timing.first
    return changed.model_copy(update={"due_at": due_at})


def _on_the_same_days(reminder: Reminder, timing: Timing, zone: ZoneInfo) -> list[datetime]:
    """Return the new times that stand for the skipped ones. With several times a day, none does."""
    old, new = reminder.repeat, timing.repeat
    if not (old and new and len(old.times) == len(new.times) == 1):
        return reminder.skipped if new else []
    days = {at.astimezone(zone).date() for at in reminder.skipped}
    return [at for at in timing.fires(zone, _LOOK_AHEAD) if at.astimezone(zone).date() in days]


def nagging(reminder: Reminder, gap: timedelta, nags: int, now: datetime) -> Reminder:
    """Start nagging, at once if a ring is unanswered."""
    put_off = _put_off(reminder)
    if reminder.rang_for and not reminder.is_answered:
        others = [each for each in put_off if each.key != reminder.rang_for]
        put_off = [*others, Occurrence(key=reminder.rang_for, at=now + gap)]
    return _with(reminder, put_off, nag_every=gap, nags_left=nags)


def _latest_due(reminder: Reminder, first: datetime, now: datetime, zone: ZoneInfo) -> datetime:
    """Return the last of the regular times that have passed. They may be many, so it halves the distance if it can."""
    latest = first
    while (following := reminder.regular_after(latest, zone)) and following <= now:
        further = reminder.regular_after(latest + (now - latest) / 2, zone)
        latest = further if further and further <= now else following
    return latest


def rung(reminder: Reminder, nags: int, now: datetime, zone: ZoneInfo) -> Reminder:
    """Ring for all that is due, as one. The next time counts from now, so missed repeats collapse into this."""
    due = [each for each in _put_off(reminder) if each.at <= now]
    due_at = reminder.due_at
    if due_at and due_at <= now:
        due.append(_regular(_latest_due(reminder, due_at, now, zone)))
        due_at = reminder.regular_after(now, zone)
    key = max(each.key for each in due)
    old_nag = None if reminder.is_answered else reminder.rang_for
    later = [each for each in _put_off(reminder) if each.at > now and each.key != old_nag]
    nags_left = max(reminder.nags_left - 1, 0) if key == reminder.rang_for else nags
    if reminder.nag_every and nags_left:
        later.append(Occurrence(key=key, at=now + reminder.nag_every))
    return _with(reminder, later, due_at=due_at, nags_left=nags_left, rang_for=key, rang_at=now, is_answered=False)


def rewound(reminder: Reminder, now: datetime, zone: ZoneInfo) -> Reminder:
    """Mend a reminder that rang by a clock that was ahead, and has been set back to `now`."""
    ring = last_ring(reminder)
    assert ring
    # A ring is still owed if the clock jumped over it, or rang it for a day that is far off. Otherwise it has been had.
    was_jumped_over = ring.key > now and ring.at - ring.key > timedelta(minutes=5)
    is_owed = was_jumped_over or bool(reminder.repeat and ring.key - now > timedelta(hours=12))
    others = [each for each in _put_off(reminder) if each.key != ring.key]
    if not is_owed and len(others) < len(_put_off(reminder)):
        wait = next(each.at for each in _put_off(reminder) if each.key == ring.key) - ring.at
        others.append(Occurrence(key=ring.key, at=now + wait))
    due_at = reminder.regular_after(now, zone)
    if due_at and _regular(due_at).key == ring.key and not is_owed:
        due_at = reminder.regular_after(due_at, zone)
    if is_owed:
        return _with(reminder, others, due_at=due_at or ring.key, rang_at=None, rang_for=None, is_answered=True)
    return _with(reminder, others, due_at=due_at if reminder.repeat else reminder.due_at, rang_at=now)

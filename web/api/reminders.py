"""Reminders. One that is set here rings in its person's home chat."""

from datetime import datetime, timedelta
from typing import Annotated, Self

from pydantic import BaseModel, Field

from core.act.request import Request
from core.reminders import cards, reading, store
from core.reminders.drafts import Draft
from core.reminders.store import Reminders
from core.replies import Reply
from core.skills import remind, reminders
from core.turn import remote
from core.when import grammar
from core.when.recurrence import Timing, Unclear
from core.when.structured import from_fields
from core.when.wording import spell
from web.api.shapes import Body, Id, NotBlank, Words, routes
from web.callers import Person
from web.errors import BadField, blaming, missing

router = routes("Reminders", "/reminders")

_LATELY = timedelta(days=2)


class Reminder(BaseModel):
    id: int
    text: str
    kind: store.Kind
    state: str
    next_at: datetime | None
    rang_at: datetime | None
    repeats: str | None
    set_by: str
    set_for: str

    @classmethod
    def of(cls, request: Request, stored: store.Reminder) -> Self:
        repeats = stored.repeat and stored.repeat.describe(request.zone)
        shown = {"text": cards.subject(stored), "repeats": repeats, "set_by": stored.author, "set_for": stored.whom}
        return cls.model_validate(vars(stored) | shown)


class NewReminder(Body):
    text: Words
    when: Annotated[str, Field(max_length=200), NotBlank] | None = Field(
        None, description="In English: every Friday at 6pm."
    )
    at: datetime | None = Field(None, description="Instead of when. In the person's zone, unless it names an offset.")
    rrule: Annotated[str, Field(max_length=200), NotBlank] | None = Field(
        None, description="With at: FREQ=WEEKLY;BYDAY=MO."
    )


class Snooze(Body):
    minutes: int = Field(10, ge=1, le=525_600)


def _stored(request: Request, reminder_id: int) -> store.Reminder:
    if (found := Reminders(request.tx, request.audience).get(reminder_id)) is None:
        raise missing("reminder")
    return found


def _open(request: Request, reminder_id: int) -> store.Reminder:
    return reminders.owned(request, _stored(request, reminder_id).id)


def _changed(request: Request, reminder_id: int, confirmation: Reply) -> Reminder:
    remote.follow_up(request, confirmation)
    return Reminder.of(request, _stored(request, reminder_id))


def _timing(request: Request, body: NewReminder) -> Timing:
    if bool(body.when) == bool(body.at) or (body.when and body.rrule):
        raise BadField("when", "give either this, or at with an optional rrule")
    if not body.when:
        timing = from_fields(request.now, request.zone, at=body.at, in_seconds=None, rrule=body.rrule)
        if (
            isinstance(timing, Unclear)
            and body.rrule
            and isinstance(from_fields(request.now, request.zone, at=body.at, in_seconds=None, rrule=None), Timing)
        ):
            raise BadField("rrule", timing.question)
    elif phrase := reading.read_time(body.when):
        timing = grammar.resolve(phrase, request.now, request.zone)
    else:
        timing = Unclear('I can\'t read a time in that. Try "tomorrow at 9am" or "every Friday at 18:00".')
    if isinstance(timing, Unclear):
        readings = " or ".join(spell(each.first, request.zone) for each in timing.readings)
        raise BadField("when" if body.when else "at", f"{timing.question} {readings}".strip())
    return timing


@router.get("")
def list_reminders(caller: Person) -> list[Reminder]:
    """Those to come, and those that rang in the last two days and are not done."""
    with caller.asking() as request:
        found = Reminders(request.tx, request.audience).unfinished(request.now - _LATELY)
        return [Reminder.of(request, each) for each in found]


@router.post("", status_code=201)
def set_reminder(caller: Person, body: NewReminder) -> Reminder:
    with caller.asking() as request:
        timing = _timing(request, body)
        with blaming("rrule" if body.rrule else "when"):
            remind.check_gap(request, timing, "own")
        with blaming("text"):
            confirmation = remind.settle(request, Draft(subject=body.text), timing)
        return _changed(request, confirmation.about[0].id, confirmation)


@router.post("/{id}/complete")
def complete_reminder(caller: Person, id: Id) -> Reminder:
    """A repeating one is done for this time only."""
    with caller.asking() as request:
        return _changed(request, id, reminders.complete(request, _open(request, id)))


@router.post("/{id}/snooze")
def snooze_reminder(caller: Person, id: Id, body: Snooze) -> Reminder:
    """From now or, if it has not rung yet, from its time."""
    with caller.asking() as request:
        reminder = _open(request, id)
        start = request.now if reminder.rang_at else max(reminder.timing.first, request.now)
        return _changed(request, id, reminders.snooze(request, reminder, start + timedelta(minutes=body.minutes)))


@router.delete("/{id}")
def cancel_reminder(caller: Person, id: Id) -> Reminder:
    with caller.asking() as request:
        return _changed(request, id, reminders.cancel(request, _open(request, id)))

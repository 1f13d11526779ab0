"""Reminders. One that is set here rings in its person's home chat."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Self

from pydantic import AwareDatetime, BaseModel, Field

from core.agent.request import Request
from core.base.replies import Reply
from core.features.reminders import cards, occurrences, store
from core.features.reminders import creating as reminder_creating
from core.features.reminders import intents as reminder_intents
from core.features.reminders import managing as reminder_managing
from core.features.reminders.drafts import Draft
from core.features.reminders.store import Reminders
from core.intake import http_requests
from core.language.time import grammar
from core.language.time.describing import describe_repeat
from core.language.time.formatting import format_time
from core.language.time.recurrence import Timing, Unclear
from core.language.time.structured import from_fields
from web.api.schemas import Id, NotBlank, RequestBody, Words, api_router
from web.callers import Person
from web.errors import BadField, not_found, refusals_as_bad_field

router = api_router("Reminders", "/reminders")

Occurrence = Annotated[
    Annotated[AwareDatetime, Field(gt=datetime(2000, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))] | None,
    Field(description="The occurrence to act on, as it was listed. By default, the current one."),
]


class Reminder(BaseModel):
    id: int
    text: str
    kind: store.Kind
    state: str
    next_at: datetime | None
    rang_at: datetime | None
    occurrence: datetime = Field(description="Names the current occurrence, however often it is put off.")
    occurrence_at: datetime = Field(description="When that rings or, if its ring is still unanswered, when it rang.")
    repeats: str | None
    set_by: str
    set_for: str

    @classmethod
    def of(cls, request: Request, stored: store.Reminder) -> Self:
        repeats = describe_repeat(stored.repeat, request.zone) if stored.repeat else None
        shown = {"text": cards.subject(stored), "repeats": repeats, "set_by": stored.author, "set_for": stored.whom}
        current = reminder_managing.occurrence_of(request, stored)
        return cls.model_validate(vars(stored) | shown | {"occurrence": current.key, "occurrence_at": current.at})


class NewReminder(RequestBody):
    text: Words
    when: Annotated[str, Field(max_length=200), NotBlank] | None = Field(
        None, description="In English: every Friday at 6pm."
    )
    at: datetime | None = Field(None, description="Instead of when. In the person's zone, unless it names an offset.")
    rrule: Annotated[str, Field(max_length=200), NotBlank] | None = Field(
        None, description="With at: FREQ=WEEKLY;BYDAY=MO."
    )


class Rename(RequestBody):
    text: Words


class Complete(RequestBody):
    occurrence: Occurrence = None


_CURRENT = Complete()


class Snooze(RequestBody):
    minutes: int = Field(10, ge=1, le=525_600)
    occurrence: Occurrence = None


def _stored(request: Request, reminder_id: int) -> store.Reminder:
    if (found := Reminders(request.tx, request.audience).get(reminder_id)) is None:
        raise not_found("reminder")
    return found


def _owned(request: Request, reminder_id: int) -> store.Reminder:
    return reminder_managing.owned(request, _stored(request, reminder_id).id)


def _changed(request: Request, reminder_id: int, confirmation: Reply) -> Reminder:
    """Tell the listeners of a change, and return the reminder as it now is."""
    http_requests.follow_up(request, confirmation)
    return Reminder.of(request, _stored(request, reminder_id))


def _timing(request: Request, body: NewReminder) -> Timing:
    """Return when a new reminder rings, or raise a `BadField` that says what is unclear."""
    if body.when and not body.at and not body.rrule:
        field = "when"
        timing = _timing_in_words(request, body.when)
    elif body.at and not body.when:
        field = "at"
        timing = _timing_in_fields(request, body.at, body.rrule)
    else:
        raise BadField("when", "give either this, or at with an optional rrule")
    if isinstance(timing, Unclear):
        readings = " or ".join(format_time(each.first, request.zone) for each in timing.readings)
        raise BadField(field, f"{timing.question} {readings}".strip())
    return timing


def _timing_in_words(request: Request, words: str) -> Timing | Unclear:
    if phrase := reminder_intents.read_time(words):
        return grammar.resolve(phrase, request.now, request.zone)
    return Unclear('I can\'t read a time in that. Try "tomorrow at 9am" or "every Friday at 18:00".')


def _timing_in_fields(request: Request, at: datetime, rrule: str | None) -> Timing | Unclear:
    timing = from_fields(request.now, request.zone, at=at, in_seconds=None, rrule=rrule)
    if rrule and isinstance(timing, Unclear):
        without_rrule = from_fields(request.now, request.zone, at=at, in_seconds=None, rrule=None)
        if isinstance(without_rrule, Timing):
            raise BadField("rrule", timing.question)
    return timing


@router.get("")
def list_reminders(caller: Person) -> list[Reminder]:
    """List the reminders to come, and those that rang in the last two days and are not done."""
    with caller.request() as request:
        found = Reminders(request.tx, request.audience).unfinished(request.now - occurrences.LATELY)
        return [Reminder.of(request, each) for each in found]


@router.post("", status_code=201)
def set_reminder(caller: Person, body: NewReminder) -> Reminder:
    """Set a reminder. It rings in your home chat."""
    with caller.request() as request:
        timing = _timing(request, body)
        with refusals_as_bad_field("rrule" if body.rrule else "when"):
            reminder_creating.check_gap(timing, "own")
        with refusals_as_bad_field("text"):
            confirmation = reminder_creating.set_or_ask(request, Draft(subject=body.text), timing)
        return _changed(request, confirmation.about[0].id, confirmation)


@router.patch("/{id}")
def rename_reminder(caller: Person, id: Id, body: Rename) -> Reminder:
    """Change a reminder's text. Its times stay as they are."""
    with caller.request() as request:
        reminder = _owned(request, id)
        with refusals_as_bad_field("text"):
            confirmation = reminder_managing.rename(request, reminder, body.text)
        return _changed(request, id, confirmation)


@router.post("/{id}/complete")
def complete_reminder(caller: Person, id: Id, body: Complete = _CURRENT) -> Reminder:
    """Mark a reminder as done. Of a repeating one, only that occurrence is done."""
    with caller.request() as request:
        reminder = _owned(request, id)
        occurrence = reminder_managing.occurrence_of(request, reminder, body.occurrence)
        return _changed(request, id, reminder_managing.complete(request, reminder, occurrence))


@router.post("/{id}/snooze")
def snooze_reminder(caller: Person, id: Id, body: Snooze) -> Reminder:
    """Put off one occurrence: from its time or, if that has passed, from now."""
    with caller.request() as request:
        reminder = _owned(request, id)
        occurrence = reminder_managing.occurrence_of(request, reminder, body.occurrence)
        until = max(occurrence.at, request.now) + timedelta(minutes=body.minutes)
        return _changed(request, id, reminder_managing.snooze(request, reminder, occurrence, until))


@router.delete("/{id}")
def cancel_reminder(caller: Person, id: Id) -> Reminder:
    """Cancel a reminder, with all its repeats."""
    with caller.request() as request:
        return _changed(request, id, reminder_managing.cancel(request, _owned(request, id)))

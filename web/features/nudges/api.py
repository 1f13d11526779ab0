"""Nudges with the gate's reasons, their preferences, and Bethink's own questions."""

from datetime import date, datetime, timedelta
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from core.agent.request import Request
from core.features.agenda import brief
from core.features.nudges import curiosity, gate, store
from core.features.nudges import service as nudge_service
from core.features.nudges.gate import MOST_IGNORED
from core.features.persona import rapport
from web.api.schemas import Before, Id, Limit, NotBlank, RequestBody, ResponseBody, api_router
from web.callers import Person
from web.errors import not_found, refusals_as_bad_field

router = api_router("Speaking first")

Setting = Annotated[str, Field(max_length=40), NotBlank]


class Verdict(BaseModel):
    reason: str
    explanation: str


class Nudge(BaseModel):
    id: int
    kind: gate.Kind
    subject: str
    text: str = Field(description="What it is about. Empty once that has been forgotten.")
    day: date | None
    state: str
    not_before: datetime
    sent_at: datetime | None
    response: str | None
    verdicts: list[Verdict]


class Preferences(BaseModel):
    is_on: bool
    days_apart: float
    quiet: str = Field(description="22:00-07:00, or off.")
    brief: str = Field(description="08:00, or off.")


class Changes(RequestBody):
    nudges: Literal["on", "off", "less", "more"] | None = None
    quiet: Setting | None = Field(None, description="22:00-07:00, or off.")
    brief: Setting | None = Field(None, description="08:00, or off.")


class Thread(ResponseBody):
    id: int
    question: str
    is_open: bool
    tries: int
    at: datetime


@router.get("/nudges")
def list_nudges(caller: Person, before: Before = None, limit: Limit = 50) -> list[Nudge]:
    """List nudges that were sent, wait or were dropped, the latest first."""
    with caller.request() as request:
        found = store.latest(request.tx, request.audience, before, limit)
        return [Nudge.model_validate(vars(each) | {"verdicts": _verdicts(request, each)}) for each in found]


def _verdicts(request: Request, nudge: store.Nudge) -> list[Verdict]:
    return [Verdict(reason=reason, explanation=gate.REASONS[reason]) for reason in store.verdicts(request.tx, nudge)]


def _preferences(request: Request) -> Preferences:
    standing = rapport.get(request.tx, request.asker.person_id)
    start, end = standing.quiet(request.settings)
    daily = brief.get(request.tx, request.asker)
    return Preferences(
        is_on=not standing.is_off and standing.ignored < MOST_IGNORED,
        days_apart=gate.gap(standing.pace) / timedelta(days=1),
        quiet="off" if start == end else f"{start:%H:%M}-{end:%H:%M}",
        brief=f"{daily.time:%H:%M}" if daily else "off",
    )


@router.get("/nudges/preferences")
def read_preferences(caller: Person) -> Preferences:
    """Show how often and when you may be nudged."""
    with caller.request() as request:
        return _preferences(request)


@router.patch("/nudges/preferences")
def change_preferences(caller: Person, body: Changes) -> Preferences:
    """Change your preferences, as /nudges, /quiet and /brief do."""
    commands = {
        "nudges": nudge_service.nudges_command,
        "quiet": nudge_service.quiet,
        "brief": nudge_service.brief_command,
    }
    with caller.request() as request:
        for field, words in body.model_dump(exclude_none=True).items():
            with refusals_as_bad_field(field):
                commands[field](request, words)
        return _preferences(request)


@router.get("/curiosity")
def list_threads(caller: Person) -> list[Thread]:
    """List the questions that Bethink is looking into by itself, or has."""
    with caller.request() as request:
        return [Thread.model_validate(each) for each in curiosity.readable(request.tx, request.audience)]


@router.delete("/curiosity/{id}", status_code=204)
def close_thread(caller: Person, id: Id) -> None:
    """Stop Bethink from looking into a question."""
    with caller.request() as request:
        if id not in {thread.id for thread in curiosity.readable(request.tx, request.audience)}:
            raise not_found("curiosity thread")
        curiosity.close(request.tx, id)

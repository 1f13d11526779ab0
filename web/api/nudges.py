"""Speaking first: the nudges with the gate's reasons, Bethink's own questions, and the persona."""

from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from core.agent.request import Request
from core.features.agenda import brief
from core.features.nudges import curiosity, gate, store
from core.features.nudges import service as nudge_service
from core.features.nudges.gate import MOST_IGNORED
from core.features.persona import dimensions, rapport
from core.features.persona.dimensions import BASELINE
from web.api.shapes import Before, Body, Id, Limit, NotBlank, Shown, routes
from web.callers import Person
from web.errors import blaming, missing

router = routes("Speaking first")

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


class Changes(Body):
    nudges: Literal["on", "off", "less", "more"] | None = None
    quiet: Setting | None = Field(None, description="22:00-07:00, or off.")
    brief: Setting | None = Field(None, description="08:00, or off.")


class Thread(Shown):
    id: int
    question: str
    is_open: bool
    tries: int
    at: datetime


class Shift(Shown):
    cause: str
    persona: dict[str, float]
    at: datetime


class Persona(BaseModel):
    phase: rapport.Phase
    tone: str = Field(description="The line that the model is given, before your own rules.")
    dimensions: dict[str, float]
    history: list[Shift]


@router.get("/nudges")
def list_nudges(caller: Person, before: Before = None, limit: Limit = 50) -> list[Nudge]:
    """The latest first: sent, waiting and dropped."""
    with caller.asking() as request:
        found = store.latest(request.tx, request.audience, before, limit)
        reasons = {nudge.id: store.verdicts(request.tx, nudge) for nudge in found}
    verdicts = {reason: Verdict(reason=reason, explanation=text) for reason, text in gate.REASONS.items()}
    return [Nudge.model_validate(vars(each) | {"verdicts": [*map(verdicts.get, reasons[each.id])]}) for each in found]


def _preferences(request: Request) -> Preferences:
    standing = rapport.of(request.tx, request.asker.person_id)
    start, end = standing.quiet(request.settings)
    daily = brief.of(request.tx, request.asker)
    return Preferences(
        is_on=not standing.is_off and standing.ignored < MOST_IGNORED,
        days_apart=gate.gap(standing.pace).total_seconds() / 86400,
        quiet="off" if start == end else f"{start:%H:%M}-{end:%H:%M}",
        brief=f"{daily.time:%H:%M}" if daily else "off",
    )


@router.get("/nudges/preferences")
def read_preferences(caller: Person) -> Preferences:
    with caller.asking() as request:
        return _preferences(request)


@router.patch("/nudges/preferences")
def change_preferences(caller: Person, body: Changes) -> Preferences:
    """As /nudges, /quiet and /brief do."""
    commands = {
        "nudges": nudge_service.nudges_command,
        "quiet": nudge_service.quiet,
        "brief": nudge_service.brief_command,
    }
    with caller.asking() as request:
        for field, words in body.model_dump(exclude_none=True).items():
            with blaming(field):
                commands[field](request, words)
        return _preferences(request)


@router.get("/curiosity")
def list_threads(caller: Person) -> list[Thread]:
    """Questions that Bethink is looking into by itself, or has."""
    with caller.asking() as request:
        return [*map(Thread.model_validate, curiosity.readable(request.tx, request.audience))]


@router.delete("/curiosity/{id}", status_code=204)
def close_thread(caller: Person, id: Id) -> None:
    with caller.asking() as request:
        if id not in {thread.id for thread in curiosity.readable(request.tx, request.audience)}:
            raise missing("curiosity thread")
        curiosity.close(request.tx, id)


@router.get("/persona")
def persona(caller: Person, limit: Limit = 200) -> Persona:
    """Six dimensions from 0 to 1, and the feedback that moved them."""
    with caller.asking() as request:
        standing = rapport.of(request.tx, request.asker.person_id)
        return Persona(
            phase=standing.phase,
            tone=dimensions.tone(standing, []),
            dimensions={**BASELINE, **(standing.persona or {})},
            history=[*map(Shift.model_validate, dimensions.changes(request.tx, standing.person_id, limit))],
        )

"""The persona: how Bethink speaks with a person, and what has changed that."""

from datetime import datetime

from pydantic import BaseModel, Field

from core.features.persona import dimensions, rapport
from core.features.persona.dimensions import BASELINE
from web.api.schemas import Limit, ResponseBody, api_router
from web.callers import Person

router = api_router("Speaking first")


class Shift(ResponseBody):
    cause: str
    persona: dict[str, float]
    at: datetime


class Persona(BaseModel):
    __module__ = "web.api.nudges"  # Its public name in the OpenAPI document is made from this.

    phase: rapport.Phase
    tone: str = Field(description="The line that the model is given, before your own rules.")
    dimensions: dict[str, float]
    history: list[Shift]


@router.get("/persona")
def persona(caller: Person, limit: Limit = 200) -> Persona:
    """Show the persona's six dimensions, each from 0 to 1, and the feedback that moved them."""
    with caller.request() as request:
        standing = rapport.get(request.tx, request.asker.person_id)
        return Persona(
            phase=standing.phase,
            tone=dimensions.tone(standing, []),
            dimensions={**BASELINE, **(standing.persona or {})},
            history=[Shift.model_validate(each) for each in dimensions.changes(request.tx, standing.person_id, limit)],
        )

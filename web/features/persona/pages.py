"""The page that shows how the persona has changed."""

from fastapi import Response

from web.dashboard import charts
from web.dashboard.sessions import Visitor, page_router
from web.features.persona import api

router = page_router()


@router.get("/persona")
def show_persona(visitor: Visitor) -> Response:
    persona = api.persona(visitor.caller)
    now = visitor.caller.runtime.clock.now()
    points = [(shift.at, shift.persona) for shift in persona.history] + [(now, persona.dimensions)]
    lines = {name: charts.step_path([(at, values[name]) for at, values in points]) for name in persona.dimensions}
    return visitor.page("persona/persona.html", persona=persona, lines=lines)

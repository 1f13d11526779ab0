"""The pages that show why Bethink did what it did, and at what cost."""

from collections import Counter
from datetime import date, timedelta
from typing import Annotated

from fastapi import Form, Response

from web.api import conversations, me, nudges
from web.api.shapes import Before, Id
from web.dashboard import pictures
from web.dashboard.sessions import Visitor, pages

router = pages()

_PAGE = 30
_DAYS = 30


@router.get("/persona")
def show_persona(visitor: Visitor) -> Response:
    persona, now = nudges.persona(visitor.caller), visitor.caller.runtime.clock.now()
    points = [(shift.at, shift.persona) for shift in persona.history] + [(now, persona.dimensions)]
    lines = {name: pictures.steps([(at, values[name]) for at, values in points]) for name in persona.dimensions}
    return visitor.page("persona.html", persona=persona, lines=lines)


@router.get("/nudges")
def show_nudges(visitor: Visitor, before: Before = None) -> Response:
    caller = visitor.caller
    found, chosen = nudges.list_nudges(caller, before, _PAGE), nudges.read_preferences(caller)
    threads = nudges.list_threads(caller)
    return visitor.page("nudges.html", nudges=found, has_more=len(found) == _PAGE, chosen=chosen, threads=threads)


@router.post("/nudges")
def change_nudges(
    visitor: Visitor,
    pace: Annotated[str | None, Form()] = None,
    quiet: Annotated[str | None, Form()] = None,
    brief: Annotated[str | None, Form()] = None,
) -> Response:
    changes = {"nudges": pace} if pace else {"quiet": quiet or "off", "brief": brief or "off"}
    nudges.change_preferences(visitor.caller, nudges.Changes.model_validate(changes))
    return visitor.go("/nudges", "Saved.")


@router.post("/nudges/threads/{id}/close")
def close_thread(visitor: Visitor, id: Id) -> Response:
    nudges.close_thread(visitor.caller, id)
    return visitor.go("/nudges", "I'll leave that alone.")


@router.get("/turns")
def show_turns(visitor: Visitor, before: Before = None) -> Response:
    turns = conversations.list_turns(visitor.caller, before, _PAGE)
    return visitor.page("turns.html", turns=turns, has_more=len(turns) == _PAGE)


@router.get("/turns/{id}")
def show_trace(visitor: Visitor, id: Id) -> Response:
    return visitor.page("trace.html", trace=conversations.trace(visitor.caller, id))


@router.get("/usage")
def show_usage(visitor: Visitor) -> Response:
    spent, runtime = me.daily_usage(visitor.caller, _DAYS), visitor.caller.runtime
    today = runtime.clock.now().astimezone(visitor.zone).date()
    days = [today - timedelta(days=ago) for ago in reversed(range(_DAYS))]
    roles = list(dict.fromkeys(["reply", *(each.role for each in spent)]))
    tokens, calls = Counter[tuple[date, str]](), Counter[tuple[date, str]]()
    for each in spent:
        tokens[each.day, each.role], calls[each.day, each.role] = (
            each.prompt_tokens + each.completion_tokens,
            each.calls,
        )
    charts = {
        title: pictures.stacked([[amounts[day, role] for role in roles] for day in days])
        for title, amounts in (("Tokens a day", tokens), ("Model calls a day", calls))
    }
    used_today = sum(tokens[today, role] for role in roles)
    cap = runtime.settings.daily_tokens
    return visitor.page(
        "usage.html", spent=spent, days=days, roles=roles, charts=charts, used_today=used_today, cap=cap
    )

"""A small model's opinion on a route that the router doubts."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from core.models.models import Models
from core.models.talk import ModelError
from core.people.accounts import Account
from core.prompts import prompt
from core.routing.router import Route
from core.text import clip


class Verdict(BaseModel):
    mode: Literal["respond", "act", "clarify"]


def settle(models: Models, route: Route, text: str, asker: Account) -> Route:
    if not (route.doubtful and models.has("triage")):
        return route
    try:
        verdict = models.structured("triage", Verdict, prompt("triage"), clip(text, 1000), asker)
    except ModelError:
        return route  # A route only picks the cost, so the router's guess will do.
    return replace(route, mode=verdict.mode, doubtful=False)

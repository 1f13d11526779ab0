"""A small model's opinion on a near tie."""

from typing import Literal

from pydantic import BaseModel

from core.models.models import Models
from core.models.talk import ModelError
from core.people.accounts import Account
from core.prompts import prompt
from core.routing.scoring import Mode
from core.text import clip


class Verdict(BaseModel):
    mode: Literal["respond", "act", "clarify"]


def ask(models: Models, text: str, asker: Account) -> Mode | None:
    if not models.has("triage"):
        return None
    try:
        return models.structured("triage", Verdict, prompt("triage"), clip(text, 1000), asker).mode
    except ModelError:
        return None  # A route only picks the cost, so the router's guess will do.

"""A small model's opinion on a near tie."""

from typing import Literal

from pydantic import BaseModel

from core.base.text import clip
from core.llm.models import Models
from core.llm.prompts import prompt
from core.llm.types import ModelError
from core.people.accounts import Account
from core.routing.scoring import Mode


class Verdict(BaseModel):
    mode: Literal["respond", "act", "clarify"]


def ask(models: Models, text: str, asker: Account) -> Mode | None:
    if not models.has("triage"):
        return None
    try:
        return models.structured("triage", Verdict, prompt("triage"), clip(text, 1000), asker).mode
    except ModelError:
        return None  # A route only picks the cost, so the router's guess will do.

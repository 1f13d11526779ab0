"""The shape of a language's words for what people think of Bethink's manner."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.language.phrasebook import Words


@dataclass(frozen=True, kw_only=True)
class Feedback(Words):
    file = "feedback"

    by_cause: Mapping[str, str]
    """The first that is found counts."""

"""Picks the cheapest way to handle a message. It is pure, and calls no model."""

import re
from dataclasses import dataclass
from typing import Literal

from core.reminders import reading
from core.reminders.reading import Wish

Mode = Literal["respond", "act", "clarify", "acknowledge"]
Intent = Literal["reminder_set", "reminder_query", "social", "other"]

_THANKS = re.compile(
    r"(?:(?:thanks?(?: you| a lot| so much)?|thx|ty|cheers|ok|okay|got it|great|cool|nice|perfect|👍|🙏)[\s,.!]*)+",
    re.IGNORECASE,
)
_ABOUT_REMINDERS = re.compile(r"\b(remind(ers?)?|(don'?t|do not) (let me )?forget|(ping|nudge|wake|alert) me)\b", re.I)
_DANGLING = re.compile(r"(?:(?:do|fix|change|explain|what about|and) )(?:it|that|this|them)[\s.!?]*", re.I)
_ABOUT_SELF = re.compile(
    r"\b(what|when|where|who|which|remember|recall|tell me|know)\b.{0,80}\b(my|mine|about me|(did|do|am|was|have) i"
    r"|i (told|said|mentioned))\b",
    re.IGNORECASE | re.DOTALL,
)
_LEANS_BACK = re.compile(
    r"^(and|but|so|why|what about|how about)\b"
    r"|\b(it|that|this|these|those|they|them|he|she|him|her|above|earlier|before|again|instead|more|else|same"
    r"|you said|so far|go on|continue|summari[sz]e|recap|the (first|second|third|last|other))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Situation:
    """What the router knows besides the text."""

    question_pending: bool = False
    has_history: bool = False
    draft: str | None = None
    """The subject of a reminder whose time Bethink has just asked for."""
    is_plain: bool = True
    """The sender's own words and nothing else: not forwarded, and with no attachment."""


@dataclass(frozen=True)
class Route:
    mode: Mode
    intent: Intent = "other"
    direct: bool = False
    """Handled with no model."""
    doubtful: bool = False
    wish: Wish | None = None


def route(text: str, situation: Situation) -> Route:
    text = text.strip()
    if situation.is_plain:
        if situation.draft is not None and (when := reading.read_time(text)):
            return Route("act", "reminder_set", direct=True, wish=Wish(situation.draft, when))
        if wish := reading.read(text):
            return Route("act" if wish.when else "clarify", "reminder_set", direct=True, wish=wish)
        if reading.asks_for_list(text):
            return Route("act", "reminder_query", direct=True)
        if len(text) < 60 and _THANKS.fullmatch(text) and not situation.question_pending:
            return Route("acknowledge", "social", direct=True)
    if situation.draft is not None or _ABOUT_REMINDERS.search(text):
        return Route("act", "reminder_set", doubtful=True)
    if _DANGLING.fullmatch(text) and not situation.has_history:
        return Route("clarify")
    return Route("respond")


def is_exact(text: str) -> bool:
    """Whether it reads as a request that needs no model, or as the time that completes one."""
    return bool(reading.read(text) or reading.asks_for_list(text) or reading.read_time(text))


def leans_on_history(text: str) -> bool:
    return bool(_LEANS_BACK.search(text)) or not text.isascii()  # These cues are English only.


def asks_about_self(text: str) -> bool:
    return bool(_ABOUT_SELF.search(text))

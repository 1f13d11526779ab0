"""Concentrating on one thing: nudges wait, and Bethink says so once if the talk drifts."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from core.agent.request import Refused, Request
from core.agent.tools import ToolOutcome, internal_tool
from core.base.ids import Item
from core.base.replies import Reply
from core.base.text import literal, one_line, storable
from core.features.nudges import focus as store
from core.features.nudges.focus import Focus
from core.features.reminders import intents as reminder_intents
from core.language.en import cues
from core.language.time import grammar
from core.language.time.formatting import format_time
from core.language.time.recurrence import Timing
from core.llm.embedder import Vector
from core.memory.knowledge import words_of

_LONGEST_SUBJECT = 200
_END = re.compile(r"(?:^|\s)(for|until|till)\s", re.IGNORECASE)
_HOW = "/focus on the tax return for 90 minutes sets one, and /focus off ends it."

_DEFAULT_LENGTH = timedelta(hours=1)
_LONGEST_FOCUS = timedelta(hours=12)
_ON_TOPIC = 0.22  # cosine
_MOST_STRAYS = 3  # messages in a row that are off the topic, before it says so


def _current(request: Request) -> Focus | None:
    if request.conversation.is_room:
        raise Refused("A focus is your own, so it works only in a private chat with me.")
    return store.current(request.tx, request.audience, request.now)


def _described(request: Request, focus: Focus, text: str) -> Reply:
    on = f" on {literal(focus.subject)}" if focus.subject else ""
    about = (Item("message", focus.message_id),) if focus.message_id else ()
    return Reply(text.format(f"{on} until {format_time(focus.ends_at, request.zone)}"), about=about)


def _set(request: Request, subject: str, ends_at: datetime | None) -> Reply:
    _current(request)
    ends_at = ends_at or request.now + _DEFAULT_LENGTH
    if not request.now < ends_at <= request.now + _LONGEST_FOCUS:
        raise Refused(f"A focus can last up to {_LONGEST_FOCUS.total_seconds() / 3600:g} hours from now.")
    focus = Focus(request.asker.id, request.event.message_id, one_line(storable(subject), _LONGEST_SUBJECT), ends_at, 0)
    store.clear(request.tx, request.audience)
    store.save(request.tx, focus)
    return _described(request, focus, "Focusing{}. Nudges wait until then. Reminders and results still come.")


def _check(request: Request) -> Reply:
    focus = _current(request)
    return _described(request, focus, "You are focusing{}.") if focus else Reply(f"You have no focus set. {_HOW}")


def _clear(request: Request) -> Reply:
    had_one = _current(request)
    store.clear(request.tx, request.audience)
    return Reply("Focus ended." if had_one else "You had no focus set.")


def focus_command(request: Request, words: str) -> Reply:
    if not words:
        return _check(request)
    if words.lower() in ("off", "clear", "stop", "end", "done"):
        return _clear(request)
    subject, ends_at = words, None
    ends = [(end.start(), "in" if end[1].lower() == "for" else "", words[end.end() :]) for end in _END.finditer(words)]
    for start, lead, time in [*ends, (0, "in", words)]:
        phrase = reminder_intents.read_time(f"{lead} {time}".strip())
        if phrase and isinstance(timing := grammar.resolve(phrase, request.event.sent_at, request.zone), Timing):
            subject = words[:start]
            ends_at = timing.first
            break
    return _set(request, re.sub(r"^on\b", "", subject.strip(), flags=re.IGNORECASE), ends_at)


def note_drift(request: Request, text: str, vector: Vector | None) -> Reply | None:
    """Return a remark, if the last few messages were all about something other than the focus."""
    focus = None if request.conversation.is_room else store.current(request.tx, request.audience, request.now)
    if not (focus and focus.subject) or focus.message_id == request.event.message_id or request.event.kind != "message":
        return None
    is_on_topic = any(len(word) > 3 and word in words_of(text) for word in words_of(focus.subject))
    if not is_on_topic and vector is not None and (subject := request.embedder.embed_one(focus.subject)) is not None:
        is_on_topic = float(vector @ subject) >= _ON_TOPIC
    strays = 0 if is_on_topic else focus.strays + (focus.strays > 0 or not cues.refers_to_history(text))
    store.save(request.tx, replace(focus, strays=strays))
    if strays == _MOST_STRAYS:
        return _described(request, focus, "By the way, we have drifted: you meant to focus{}. /focus off ends that.")
    return None


@internal_tool(
    "keeps",
    read_actions=("check",),
    triggers=("focus on", "my focus", "need to concentrate", "do not disturb", "keep me on track"),
)
def focus(
    request: Request, action: Literal["set", "check", "clear"], subject: str = "", minutes: int = 0
) -> ToolOutcome:
    """Set, check or clear a time of focus."""
    if action == "check":
        reply = _check(request)
        return ToolOutcome(reply.text, drawn_from=reply.about)
    ends_at = request.now + timedelta(minutes=max(min(minutes, 10**6), -1)) if minutes else None
    reply = _set(request, subject, ends_at) if action == "set" else _clear(request)
    return ToolOutcome(reply.text, reply)

"""Concentrating on one thing: nudges wait, and Bethink says so once if the talk drifts."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from core.agent.request import Refused, Request
from core.agent.tools import ToolOutcome, internal_tool
from core.base.i18n import N_, _, ngettext
from core.base.ids import Item
from core.base.replies import Reply
from core.base.text import literal, one_line, storable
from core.features.nudges import focus as store
from core.features.nudges.focus import Focus
from core.features.reminders import intents as reminder_intents
from core.language import cues
from core.language.time import grammar
from core.language.time.formatting import format_time
from core.language.time.recurrence import Timing
from core.llm.embedder import Vector
from core.memory.knowledge import words_of

_LONGEST_SUBJECT = 200
_END = re.compile(r"(?:^|\s)(for|until|till)\s", re.IGNORECASE)
_HOW = N_("/focus on the tax return for 90 minutes sets one, and /focus off ends it.")

_DEFAULT_LENGTH = timedelta(hours=1)
_LONGEST_FOCUS = timedelta(hours=12)
_ON_TOPIC = 0.22  # cosine
_MOST_STRAYS = 3  # messages in a row that are off the topic, before it says so


def _current(request: Request) -> Focus | None:
    if request.conversation.is_room:
        raise Refused(_("A focus is your own, so it works only in a private chat with me."))
    return store.current(request.tx, request.audience, request.now)


def _described(request: Request, focus: Focus, with_subject: str, without: str = "") -> Reply:
    end = format_time(focus.ends_at, request.zone)
    about = (Item("message", focus.message_id),) if focus.message_id else ()
    return Reply(_(with_subject if focus.subject else without, subject=literal(focus.subject), end=end), about=about)


def _set(request: Request, subject: str, ends_at: datetime | None) -> Reply:
    _current(request)
    ends_at = ends_at or request.now + _DEFAULT_LENGTH
    if not request.now < ends_at <= request.now + _LONGEST_FOCUS:
        raise Refused(
            ngettext(
                "A focus can last up to {count} hour from now.",
                "A focus can last up to {count} hours from now.",
                _LONGEST_FOCUS // timedelta(hours=1),
            )
        )
    focus = Focus(request.asker.id, request.event.message_id, one_line(storable(subject), _LONGEST_SUBJECT), ends_at, 0)
    store.clear(request.tx, request.audience)
    store.save(request.tx, focus)
    return _described(
        request,
        focus,
        N_("Focusing on {subject} until {end}. Nudges wait until then. Reminders and results still come."),
        N_("Focusing until {end}. Nudges wait until then. Reminders and results still come."),
    )


def _check(request: Request) -> Reply:
    focus = _current(request)
    if focus is None:
        return Reply(" ".join([_("You have no focus set."), _(_HOW)]))
    return _described(
        request, focus, N_("You are focusing on {subject} until {end}."), N_("You are focusing until {end}.")
    )


def _clear(request: Request) -> Reply:
    had_one = _current(request)
    store.clear(request.tx, request.audience)
    return Reply(_("Focus ended.") if had_one else _("You had no focus set."))


def focus_command(request: Request, words: str) -> Reply:
    if not words:
        return _check(request)
    if words.lower() in ("off", "clear", "stop", "end", "done") or cues.is_switching_off(words):
        return _clear(request)
    subject, ends_at = words, None
    ends = [(end.start(), "in" if end[1].lower() == "for" else "", words[end.end() :]) for end in _END.finditer(words)]
    for start, lead, time in [*ends, (0, "in", words)]:
        phrase = reminder_intents.read_time(f"{lead} {time}".strip())
        if phrase and isinstance(timing := grammar.resolve(phrase, request.event.sent_at, request.zone), Timing):
            subject = words[:start]
            ends_at = timing.first
            break
    if ends_at is None and (lasting := cues.split_duration(words)):
        subject, ends_at = lasting[0], request.now + lasting[1]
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
        return _described(
            request,
            focus,
            N_("By the way, we have drifted: you meant to focus on {subject} until {end}. /focus off ends that."),
        )
    return None


@internal_tool(
    "keeps",
    titles={"set": N_("Start a time of focus"), "check": N_("Check your focus"), "clear": N_("End your focus")},
    labels={"subject": N_("Focus on"), "minutes": N_("Minutes")},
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

"""Lays out a turn's prompt. What changes least comes first, so that a server can cache all but its end."""

import heapq
from dataclasses import replace
from typing import Literal
from zoneinfo import ZoneInfo

from core.base.events import Overheard
from core.base.i18n import ENGLISH, speaking
from core.chat.files.images import data_url
from core.language import locales
from core.language.time.formatting import format_time_with_zone
from core.llm.prompts import prompt, prompt_with_persona
from core.llm.types import ChatMessage
from core.memory.packing import cite
from core.memory.recent import RecentMessage
from core.routing.scoring import Mode
from core.turn import gaps, lines, shown_files
from core.turn.prompt_context import PromptContext
from core.turn.turn import Turn
from core.turn.view import Line, Note

Purpose = Mode | Literal["step", "thread"]

_SAME_TIME = 2  # seconds


def compose(turn: Turn, purpose: Purpose, context: PromptContext) -> list[ChatMessage]:
    """Return the instructions, what is known of the person, the conversation, and last what is new in this turn."""
    settings = turn.runtime.settings
    in_room = turn.conversation.is_room
    zone = settings.timezone if in_room else turn.asker.zone(settings)  # A room's lines are the same for all in it.
    instructions = prompt_with_persona("base", settings)
    if purpose in ("step", "thread"):
        instructions += f"\n{prompt(purpose)}"
    speaker = turn.asker.name if in_room else None
    asked = "\n\n".join(lines.format_message(event, speaker) for event in turn.batch)
    *earlier, last = lines.alternating(
        [
            *_background(context, zone),
            *lines.as_chat_messages(_conversation(context), zone, _notes(context), in_room=in_room),
            ChatMessage("user", f"{_context_block(turn, purpose, context)}\n{asked}"),
        ]
    )
    return [ChatMessage("system", instructions), *earlier, replace(last, images=tuple(map(data_url, context.images)))]


def _background(context: PromptContext, zone: ZoneInfo) -> list[ChatMessage]:
    standing = {kind: [hit for hit in context.standing if hit.kind == kind] for kind in ("rule", "hint", "profile")}
    sections = {
        "Standing rules, which you are to follow:": cite(standing["rule"][::-1], zone),
        "Learned from earlier corrections:": cite(standing["hint"], zone),
        "Background, which anything later overrides:": cite(standing["profile"], zone),
    }
    rows = [f"{heading}\n{text}" for heading, text in sections.items() if text]
    return [ChatMessage("user", lines.app_block("background", rows))] if rows else []


def _conversation(context: PromptContext) -> list[Line | Overheard]:
    """Return the stored lines, with what else was said in the thread among them, in the order of their times."""
    if not context.thread:
        return list(context.view.lines)
    stored = [each for each in context.view.messages if each.origin != "bethink"]
    others = [said for said in context.thread if not any(_is_same(said, message) for message in stored)]
    notes = [line for line in context.view.lines if isinstance(line, Note)]
    timed: list[RecentMessage | Overheard] = [*others]
    return [*notes, *heapq.merge(timed, context.view.messages, key=lambda line: line.at)]


def _is_same(said: Overheard, message: RecentMessage) -> bool:
    """Return whether a thread's reply is this message, which is stored without its mention of the bot."""
    is_close = abs((said.at - message.at).total_seconds()) < _SAME_TIME
    return is_close and said.speaker == message.author and message.text in said.text


def _notes(context: PromptContext) -> dict[int, str]:
    """Return each message's files, or a mark for them, and a mark for what the tools returned for each answer."""
    notes = {int(each): gaps.mark("what the tools returned", gaps.results(each)) for each in context.with_results}
    for message in context.view.messages:
        if message.attachments and any(name.startswith("file ") for name in message.attachments):
            notes[message.id] = shown_files.mark(message.id)
    return notes | context.shown_files.in_place


def _context_block(turn: Turn, purpose: Purpose, context: PromptContext) -> str:
    zone = turn.asker.zone(turn.runtime.settings)
    where = prompt("room") if turn.conversation.is_room else "a private chat"
    messages = sorted((hit for hit in context.hits if hit.kind == "message"), key=lambda hit: (hit.at, hit.id))
    sections = {
        "Notes on the tools:": "\n".join(context.tool_set.hints),
        "Remembered:": cite([hit for hit in context.hits if hit.kind not in ("message", "document")], zone),
        "Excerpts of their notes. Name any file that you use; the notes tool opens one:": cite(
            [hit for hit in context.hits if hit.kind == "document"], zone
        ),
        "Earlier messages, oldest first. Where they disagree, the later holds:": cite(messages, zone),
        **{heading: "\n".join(line.text for line in rows) for heading, rows in context.remembered.items()},
    }
    with speaking(ENGLISH):
        rows = [f"Sent: {format_time_with_zone(turn.batch[-1].sent_at, zone)}", f"From: {turn.asker.name}, in {where}"]
    if turn.language.is_chosen and turn.language.wanted:
        rows.append(prompt("language").format(language=locales.display_name(turn.language.wanted, ENGLISH)))
    if purpose in ("act", "clarify"):
        rows.append(prompt(purpose))
    for heading, guidance in context.guidance.items():
        rows += [heading, *(line.text for line in guidance)]
    if turn.batch[0].kind == "prompt":
        rows.append(prompt("scheduled"))
    if context.has_gaps:
        rows.append(prompt("shortened"))
    rows += [f"{heading}\n{text}" for heading, text in sections.items() if text]
    rows += [context.thread_problem, *context.shown_files.for_question]
    return lines.app_block("context", filter(None, rows))

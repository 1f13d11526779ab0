"""An export as Markdown, for a person to read. Pure."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from zoneinfo import ZoneInfo

from pydantic import JsonValue

from core.base.text import literal, pluralize
from core.features.personal_data.document import (
    Cell,
    Document,
    List,
    Memory,
    Message,
    Moment,
    Preferences,
    Reminder,
    Task,
)
from core.language.time.describing import describe_repeat

_INSTANT = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+\+00:00")
_HEADINGS = {
    "profile": "Profile",
    "autobiography": "Autobiography",
    "note": "Notes",
    "fact": "Facts",
    "trait": "Traits",
    "rule": "Rules",
    "proposal": "Proposed rules",
    "episode": "Episodes",
    "gist": "Gists",
    "concept": "Concepts",
    "upcoming": "Things that were coming up",
    "thought": "Bethink's own thoughts",
    "hint": "Hints for skills",
    "lesson": "Lessons for extraction",
    "moment": "Moments, as indexed",
    "passage": "Passages of files",
}


def as_markdown(document: Document) -> str:
    zone = ZoneInfo(document.timezone)
    lines = ["# What Bethink keeps", "", f"Times are in {literal(document.timezone)}."]
    for kind in dict.fromkeys([*_HEADINGS, *(memory.kind for memory in document.memories)]):
        memories = (_memory(memory, zone) for memory in document.memories if memory.kind == kind)
        lines += _section(f"## {_HEADINGS.get(kind, kind.capitalize())}", memories)
    lines += _section("## Moments", (_moment(moment, zone) for moment in document.moments))
    lines += _section("## Reminders", (_reminder(reminder, zone) for reminder in document.reminders))
    lines += _section("## Lists", (line for each in document.lists for line in _list(each)))
    lines += _section("## Tasks", map(_task, document.tasks))
    lines += ["", "## Messages"] if document.messages else []
    for name, messages in groupby(document.messages, lambda message: message.conversation):
        lines += _section(f"### {_inline(name)}", (_message(message, zone) for message in messages))
    lines += _section("## Preferences", _preferences(document.preferences) if document.preferences else [])
    lines += _section("## Locations", (f"- {_cell(each)}, {_time(each.at, zone)}" for each in document.locations))
    lines += _section("## Places", (f"- {_cell(each)}, {pluralize(each.visits, 'visit')}" for each in document.places))
    for name, rows in document.records.items():
        lines += _section(f"## {name.replace('_', ' ').capitalize()}", (_record(row, zone) for row in rows))
    return "\n".join(lines) + "\n"


def _section(heading: str, entries: Iterable[str]) -> list[str]:
    body = list(entries)
    return ["", heading, "", *body] if body else []


def _inline(text: str) -> str:
    return literal(" ".join(text.split()))


def _bullet(*lines: str) -> str:
    """Format a list item. Later lines are indented, so that they stay in it."""
    return "- " + "  \n  ".join(line for text in lines for line in text.splitlines() if line.strip())


def _time(instant: datetime, zone: ZoneInfo) -> str:
    return f"{instant.astimezone(zone):%Y-%m-%d %H:%M}"


def _memory(memory: Memory, zone: ZoneInfo) -> str:
    start = _time(memory.valid_from, zone)
    sources = [f"message {memory.message_id}"] if memory.message_id else []
    sources += [f"{source.kind} {source.id}" for source in memory.sources]
    details = [
        f"memory {memory.id}",
        _inline(memory.category),
        f"confidence {memory.confidence:.0%}",
        f"{start} to {_time(memory.valid_to, zone)}" if memory.valid_to else f"since {start}",
        "disputed" if memory.is_disputed else "",
        "faded" if memory.is_archived else "",
        f"from {', '.join(dict.fromkeys(sources))}" if sources else "",
    ]
    title = f"**{_inline(memory.title)}**" if memory.title.strip() else ""
    return _bullet(title, literal(memory.text), f"*{'; '.join(filter(None, details))}*")


def _moment(moment: Moment, zone: ZoneInfo) -> str:
    pinned = f"*moment {moment.id}; pinned by {_inline(moment.pinned_by)}, {_time(moment.pinned_at, zone)}*"
    return _bullet(f"**{_inline(moment.title)}**", literal(moment.text), literal(moment.summary), moment.link, pinned)


def _reminder(reminder: Reminder, zone: ZoneInfo) -> str:
    details = [
        f"reminder {reminder.id}",
        f"for {_inline(reminder.set_for)}" if reminder.kind == "other" else "",
        reminder.state,
        f"next {_time(reminder.next_at, zone)}" if reminder.next_at else "",
        describe_repeat(reminder.repeat, zone) if reminder.repeat else "",
        f"last rang {_time(reminder.rang_at, zone)}" if reminder.rang_at else "",
    ]
    return _bullet(literal(reminder.text), f"*{'; '.join(filter(None, details))}*")


def _list(shown: List) -> Iterator[str]:
    yield f"- **{_inline(shown.name)}**{' (deleted)' if shown.deleted else ''}"
    for item in shown.items:
        box = "[x]" if item.state == "ticked" else "[ ]"
        yield f"  - {box} {_inline(item.text)}{' (removed)' if item.state == 'removed' else ''}"


def _task(task: Task) -> str:
    steps = (literal(f"{step.text}: {step.result or 'not done'}") for step in task.steps)
    return _bullet(f"**{_inline(task.goal)}**", *steps, f"*task {task.id}; {task.state.replace('_', ' ')}*")


def _preferences(chosen: Preferences) -> Iterator[str]:
    if chosen.timezone:
        yield f"- Time zone: {literal(chosen.timezone)}"
    if chosen.language:
        yield f"- Language: {literal(chosen.language)}"
    if chosen.quiet_from is not None and chosen.quiet_until is not None:
        hours = f"{chosen.quiet_from:%H:%M} to {chosen.quiet_until:%H:%M}"
        yield f"- Quiet hours: {'none' if chosen.quiet_from == chosen.quiet_until else hours}"
    yield f"- Nudges: {'off' if chosen.nudges_off else 'on'}, pace {chosen.nudge_pace:+}"
    yield f"- Acquaintance: {chosen.phase.replace('_', ' ')}, after {pluralize(chosen.exchanges, 'exchange')}"
    if chosen.persona:
        yield f"- Persona: {', '.join(f'{name} {value:.2f}' for name, value in chosen.persona.items())}"


def _cell(cell: Cell) -> str:
    return f"Near {cell.latitude}, {cell.longitude} ({cell.geohash})"


def _record(row: dict[str, JsonValue], zone: ZoneInfo) -> str:
    def spelled(name: str, value: JsonValue) -> str:
        if not isinstance(value, str):
            return json.dumps(value, ensure_ascii=False)
        is_instant = name.endswith("at") and _INSTANT.fullmatch(value)
        return _time(datetime.fromisoformat(value), zone) if is_instant else value

    filled = ((name, value) for name, value in row.items() if value not in (None, "", [], {}))
    return "- " + _inline("; ".join(f"{name.replace('_', ' ')}: {spelled(name, value)}" for name, value in filled))


def _message(message: Message, zone: ZoneInfo) -> str:
    return _bullet(
        f"**{_inline(message.speaker or 'Someone')}**, {_time(message.at, zone)} (message {message.id})",
        f"*In reply to: {_inline(message.quote)}*" if message.quote.strip() else "",
        literal(message.text),
        *(f"*Attached: {_inline(label)}*" for label in message.attachments),
    )

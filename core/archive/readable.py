"""An export as Markdown, for a person to read. Pure."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from zoneinfo import ZoneInfo

from core.archive.document import Document, List, Memory, Message, Moment, Reminder, Task
from core.text import literal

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
    return "\n".join(lines) + "\n"


def _section(heading: str, entries: Iterable[str]) -> list[str]:
    body = list(entries)
    return ["", heading, "", *body] if body else []


def _inline(text: str) -> str:
    return literal(" ".join(text.split()))


def _bullet(*lines: str) -> str:
    """Later lines are indented, so that they stay in the item."""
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
        "disputed" * memory.is_disputed,
        "faded" * memory.is_archived,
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
        reminder.repeat.describe(zone) if reminder.repeat else "",
        f"last rang {_time(reminder.rang_at, zone)}" if reminder.rang_at else "",
    ]
    return _bullet(literal(reminder.text), f"*{'; '.join(filter(None, details))}*")


def _list(shown: List) -> Iterator[str]:
    yield f"- **{_inline(shown.name)}**{' (deleted)' * shown.deleted}"
    for item in shown.items:
        box = "[x]" if item.state == "ticked" else "[ ]"
        yield f"  - {box} {_inline(item.text)}{' (removed)' * (item.state == 'removed')}"


def _task(task: Task) -> str:
    steps = (literal(f"{step.text}: {step.result or 'not done'}") for step in task.steps)
    return _bullet(f"**{_inline(task.goal)}**", *steps, f"*task {task.id}; {task.state.replace('_', ' ')}*")


def _message(message: Message, zone: ZoneInfo) -> str:
    return _bullet(
        f"**{_inline(message.speaker or 'Someone')}**, {_time(message.at, zone)} (message {message.id})",
        f"*In reply to: {_inline(message.quote)}*" if message.quote.strip() else "",
        literal(message.text),
        *(f"*Attached: {_inline(label)}*" for label in message.attachments),
    )

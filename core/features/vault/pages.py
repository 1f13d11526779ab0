"""The lines of each page in a vault's Agenda folder."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from core.base.audience import Audience
from core.base.text import one_line
from core.config.settings import Settings
from core.db.database import Tx
from core.features.agenda import today
from core.features.lists import cards as list_cards
from core.features.reminders import cards
from core.features.reminders.store import Reminders
from core.features.tasks import cards as task_cards
from core.features.vault import captures, exchange, inbox_lines
from core.features.vault.blocks import BlockLine
from core.features.vault.queries import TaskRow, VaultQueries
from core.features.vault.store import Vault
from core.memory.knowledge import Knowledge

_PRIORITIES = {2: "High", 1: "Medium", 0: "Normal", -1: "Low"}
_WEEK = timedelta(days=7)

MOST_LISTED = 12
_PAGE_ROWS = 400


def _section(heading: str, lines: Iterable[BlockLine | str]) -> list[BlockLine]:
    body = [line if isinstance(line, BlockLine) else BlockLine(line) for line in lines]
    return [BlockLine(f"## {heading}"), *body] if body else []


def _box(text: str, ref: str, *, is_ticked: bool) -> BlockLine:
    """Render a line with a box.

    The ref ends in the state that was written, so that a change of it is known to be the person's.
    """
    return BlockLine(f"- [{'x' if is_ticked else ' '}] {one_line(text, 300)}", f"{ref}.{int(is_ticked)}")


def _cited(entry: TaskRow, *, with_day: bool = False) -> str:
    """Render an entry with no box, since ticking it would mean writing in the person's own note."""
    day = f"{entry.day}: " if with_day and entry.day else ""
    return f"- {day}{today.with_time(entry)} [[{entry.path.removesuffix('.md')}]]"


@dataclass(frozen=True)
class Pages:
    tx: Tx
    settings: Settings
    vault: Vault
    audience: Audience
    zone: ZoneInfo
    now: datetime

    @property
    def _own(self) -> VaultQueries:
        return VaultQueries(self.tx, self.audience, self.vault.id)

    def lines(self, page: str) -> list[BlockLine]:
        lines: list[BlockLine] = getattr(self, page.lower())()
        return lines[:_PAGE_ROWS] + ([BlockLine("There is more than fits here.")] if len(lines) > _PAGE_ROWS else [])

    def agenda(self) -> list[BlockLine]:
        day = today.gather(self.tx, self.audience, self.zone, self.now)
        reminders = (
            _box(
                f"{due.at:%H:%M} {cards.subject(due.reminder)}",
                f"r{due.reminder.id}.{day.date:%Y%m%d}",
                is_ticked=due.is_done,
            )
            for due in day.reminders
        )
        lines = _section("Schedule", map(_cited, day.schedule)) + _section("Reminders", reminders)
        lines += _section("In your notes", (_cited(entry, with_day=entry.day != day.date) for entry in day.noted))
        for of, items in day.lists:
            boxes = (
                _box(item.text, f"i{item.id}", is_ticked=item.state == "ticked")
                for item in sorted(items, key=lambda item: item.id)
            )
            lines += _section(list_cards.title(of), boxes)
        lines += _section("Background tasks", (f"- {task.goal} ({task_cards.state_of(task)})" for task in day.tasks))
        return [
            BlockLine(f"# {day.date:%A}, {day.date.day} {day.date:%B %Y}"),
            *(lines or [BlockLine("Nothing today.")]),
        ]

    def inbox(self) -> list[BlockLine]:
        how = BlockLine(inbox_lines.HOW)
        receipts = captures.receipts(self.tx, self.vault, ("line", "file"), self.now - _WEEK, MOST_LISTED)
        return [how, *_section("Taken", (f"- {receipt}" for receipt in receipts))]

    def exchange(self) -> list[BlockLine]:
        how = BlockLine("Nothing here needs an answer. To give one, write it on a new line below its question.")
        asked = exchange.questions(self.tx, self.vault, self.audience, self.now)
        lines = _section("Questions", (BlockLine(f"- {question.text}", question.ref) for question in asked))
        receipts = captures.receipts(self.tx, self.vault, ("answer",), self.now - _WEEK, MOST_LISTED)
        lines += _section("Answered", (f"- {receipt}" for receipt in receipts))
        waiting = exchange.approvals(self.tx, self.audience)
        return [how, *lines, *_section("Waiting for your approval in the chat", (f"- {each}" for each in waiting))]

    def _time_bound(self, order: str, condition: str) -> list[TaskRow]:
        day = self.now.astimezone(self.zone).date()
        return self._own.entries(condition, order, _PAGE_ROWS, today=day)

    def shadow(self) -> list[BlockLine]:
        ahead = self._time_bound("day, time NULLS LAST", "day >= %(today)s")
        due = [
            (each.next_at.astimezone(self.zone), each)
            for each in Reminders(self.tx, self.audience).upcoming()
            if each.next_at
        ]
        rows = [(entry.day, _cited(entry)) for entry in ahead]
        rows += [(at.date(), f"- {at:%H:%M} {one_line(cards.subject(each), 200)} (reminder)") for at, each in due]
        overdue = self._time_bound("day DESC", "is_task AND day < %(today)s")[: _PAGE_ROWS // 4]
        lines = _section("Overdue", (_cited(entry, with_day=True) for entry in overdue))
        for day, group in itertools.groupby(sorted(rows, key=lambda row: str(row[0])), lambda row: row[0]):
            lines += _section(f"{day:%Y-%m-%d %A}", (text for _, text in group))
        return lines or [BlockLine("Nothing ahead has a date.")]

    def backlog(self) -> list[BlockLine]:
        entries = self._time_bound("priority DESC, day NULLS LAST", "is_task OR day >= %(today)s")
        lines = [BlockLine(f"As of {self.now.astimezone(self.zone):%Y-%m-%d}. Ask for /agenda backlog to renew it.")]
        for priority, group in itertools.groupby(entries, lambda entry: entry.priority):
            lines += _section(_PRIORITIES[priority], (_cited(entry, with_day=True) for entry in group))
        return lines

    def tags(self) -> list[BlockLine]:
        """List the tags without their marks, or this page would have every tag."""
        return [BlockLine(f"- {tag.name}: {tag.notes}") for tag in self._own.tags()] or [
            BlockLine("No note has a tag.")
        ]

    def conversations(self) -> list[BlockLine]:
        gists = [
            each for each in Knowledge(self.tx, self.audience, self.now).current("gist") if each.at > self.now - _WEEK
        ]
        lines = []
        for day, group in itertools.groupby(gists[::-1], lambda gist: gist.at.astimezone(self.zone).date()):
            lines += _section(
                f"{day:%Y-%m-%d %A}", (f"- {gist.at.astimezone(self.zone):%H:%M} {gist.text}" for gist in group)
            )
        return lines or [BlockLine("Nothing was discussed this week.")]

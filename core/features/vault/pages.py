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
from core.feature import Features
from core.features.reminders import cards
from core.features.reminders.store import Reminders
from core.features.vault import captures, exchange, inbox_lines
from core.features.vault.blocks import BlockLine
from core.features.vault.queries import TaskRow, VaultQueries
from core.features.vault.store import Vault
from core.hooks import Hook
from core.memory.knowledge import Knowledge

_PRIORITIES = {2: "High", 1: "Medium", 0: "Normal", -1: "Low"}
_WEEK = timedelta(days=7)

MOST_LISTED = 12
_PAGE_ROWS = 400


def section(heading: str, lines: Iterable[BlockLine | str]) -> list[BlockLine]:
    body = [line if isinstance(line, BlockLine) else BlockLine(line) for line in lines]
    return [BlockLine(f"## {heading}"), *body] if body else []


def cited(entry: TaskRow, *, with_day: bool = False) -> str:
    """Render an entry with no box, since ticking it would mean writing in the person's own note."""
    day = f"{entry.day}: " if with_day and entry.day else ""
    return f"- {day}{entry.text_with_time} [[{entry.path.removesuffix('.md')}]]"


@dataclass(frozen=True)
class AgendaPageWanted(Hook[list[BlockLine]]):
    """Return the lines of Agenda.md."""

    tx: Tx
    audience: Audience
    zone: ZoneInfo
    now: datetime


@dataclass(frozen=True)
class Pages:
    tx: Tx
    features: Features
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
        return self.features.ask(AgendaPageWanted(self.tx, self.audience, self.zone, self.now)) or []

    def inbox(self) -> list[BlockLine]:
        how = BlockLine(inbox_lines.HOW)
        receipts = captures.receipts(self.tx, self.vault, ("line", "file"), self.now - _WEEK, MOST_LISTED)
        return [how, *section("Taken", (f"- {receipt}" for receipt in receipts))]

    def exchange(self) -> list[BlockLine]:
        how = BlockLine("Nothing here needs an answer. To give one, write it on a new line below its question.")
        asked = exchange.questions(self.tx, self.vault, self.audience, self.now)
        lines = section("Questions", (BlockLine(f"- {question.text}", question.ref) for question in asked))
        receipts = captures.receipts(self.tx, self.vault, ("answer",), self.now - _WEEK, MOST_LISTED)
        lines += section("Answered", (f"- {receipt}" for receipt in receipts))
        waiting = exchange.approvals(self.tx, self.audience)
        return [how, *lines, *section("Waiting for your approval in the chat", (f"- {each}" for each in waiting))]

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
        rows = [(entry.day, cited(entry)) for entry in ahead]
        rows += [(at.date(), f"- {at:%H:%M} {one_line(cards.subject(each), 200)} (reminder)") for at, each in due]
        overdue = self._time_bound("day DESC", "is_task AND day < %(today)s")[: _PAGE_ROWS // 4]
        lines = section("Overdue", (cited(entry, with_day=True) for entry in overdue))
        for day, group in itertools.groupby(sorted(rows, key=lambda row: str(row[0])), lambda row: row[0]):
            lines += section(f"{day:%Y-%m-%d %A}", (text for _, text in group))
        return lines or [BlockLine("Nothing ahead has a date.")]

    def backlog(self) -> list[BlockLine]:
        entries = self._time_bound("priority DESC, day NULLS LAST", "is_task OR day >= %(today)s")
        lines = [BlockLine(f"As of {self.now.astimezone(self.zone):%Y-%m-%d}. Ask for /agenda backlog to renew it.")]
        for priority, group in itertools.groupby(entries, lambda entry: entry.priority):
            lines += section(_PRIORITIES[priority], (cited(entry, with_day=True) for entry in group))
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
            lines += section(
                f"{day:%Y-%m-%d %A}", (f"- {gist.at.astimezone(self.zone):%H:%M} {gist.text}" for gist in group)
            )
        return lines or [BlockLine("Nothing was discussed this week.")]

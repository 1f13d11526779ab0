"""Chooses what a prompt shows of a conversation: all of it, or else a summary and the latest messages. Pure."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from core.base.events import Overheard
from core.llm.tokens import estimate_text
from core.memory.recent import SILENCE, History, RecentMessage, Silence, last_silence
from core.memory.summaries import Summary
from core.turn import gaps

_AROUND = 9  # tokens of a message besides its text: its role, and half of a time
_MARK = 40  # tokens
_SHORTEST_TEXT = 400  # characters
_PARENT_STEPS = 5  # What came before a thread has at least a fifth of the room, and gives way by fifths.
_THREAD_STEP = 20  # replies


@dataclass(frozen=True)
class Note:
    """What the app writes in the place of messages: a mark, or a summary with its mark."""

    text: str
    seq: int
    """Of the first message that it stands for."""
    is_outside: bool = False


Line = RecentMessage | Note


@dataclass(frozen=True)
class View:
    lines: list[Line] = field(default_factory=list)
    tokens: int = 0
    whole: frozenset[int] = frozenset()
    """The ids of the messages that are shown in full."""
    hides_outside_text: bool = False

    @property
    def messages(self) -> list[RecentMessage]:
        return [line for line in self.lines if isinstance(line, RecentMessage)]

    @property
    def is_tainted(self) -> bool:
        return any(line.is_outside for line in self.lines)


def cost(line: Line | Overheard) -> int:
    return _AROUND + (line.tokens if isinstance(line, RecentMessage) else estimate_text(line.text))


def choose(history: History, tokens: int, now: datetime | None) -> View:
    """Return as much as `tokens` hold. From turn to turn it grows at its end, until it is cut by a large step.

    Given the time, it hides the outside text from before the last silence.
    """
    silence = last_silence(history.messages, now) if now else None
    if not history.parent:
        return _choose_own(history, tokens, silence)
    step = max(tokens // _PARENT_STEPS, 1)
    own = _choose_own(history, tokens - step, silence)
    if now:
        began_at = history.messages[0].at if history.messages else now
        silence = last_silence(history.parent.messages, silence.ended_at if silence else began_at)
    parent = _choose_own(history.parent, max(tokens - own.tokens, step) // step * step, silence)
    hides = parent.hides_outside_text or own.hides_outside_text
    return View([*parent.lines, *own.lines], parent.tokens + own.tokens, parent.whole | own.whole, hides)


def _choose_own(history: History, tokens: int, silence: Silence | None) -> View:
    options: list[Summary | None] = [*history.summaries]
    if not options or history.summaries[0].is_early:
        options.insert(0, None)
    for summary in options:
        covered = summary.last_seq if summary else 0
        after = [message for message in history.messages if message.seq > covered]
        lines = without_expired_outside_text(after, silence)
        costs = [cost(line) for line in lines]
        is_hidden = bool(summary and has_expired(summary, silence))
        text = summary.text if summary and not is_hidden else None
        opening = _MARK + estimate_text(text or "") if summary else 0
        is_partial = history.is_partial and len(after) == len(history.messages)
        if opening + sum(costs) <= tokens and not is_partial:
            break
    hides = is_hidden or any(isinstance(line, Note) for line in lines)
    clipped: set[int] = set()
    if opening + sum(costs) > tokens or is_partial:
        if opening > tokens // 2:
            text, opening = None, 0
        lines, clipped = _latest_lines(lines, costs, tokens - opening - _MARK)
        covered = lines[0].seq - 1 if lines else max([covered, *(message.seq for message in after[-1:])])
    whole = frozenset(line.id for line in lines if isinstance(line, RecentMessage)) - clipped
    lines = [*_opening(history, summary, text, covered), *lines]
    return View(lines, sum(map(cost, lines)), whole, hides)


def has_expired(summary: Summary, silence: Silence | None) -> bool:
    """Return whether a summary holds outside text from before the silence."""
    return summary.is_tainted and silence is not None and silence.before >= summary.last_seq


def _opening(history: History, summary: Summary | None, text: str | None, last_seq: int) -> list[Line]:
    """Return the note for the messages up to `last_seq`, if there are any."""
    if last_seq == 0:
        return []
    part = gaps.messages(history.topic_id, 1, last_seq)
    if not (summary and text):
        return [Note(gaps.mark("the earlier messages of this conversation", part), 1)]
    rows = ["Summary of the earlier conversation:", text]
    rows.append(gaps.mark("the messages behind this summary", gaps.messages(history.topic_id, 1, summary.last_seq)))
    if last_seq > summary.last_seq:
        rows.append(gaps.mark("messages after them", gaps.messages(history.topic_id, summary.last_seq + 1, last_seq)))
    return [Note("\n".join(rows), 1, summary.is_tainted)]


def without_expired_outside_text(messages: Sequence[RecentMessage], silence: Silence | None) -> list[Line]:
    """Put marks for the outside text from before a silence.

    An answer that is written beside such text counts as outside text in turn, so it would otherwise pass down a
    conversation for ever.
    """
    if silence is None:
        return list(messages)

    def is_expired(message: RecentMessage) -> bool:
        return message.is_outside and (message.seq <= silence.before or message.at <= silence.ended_at - SILENCE)

    lines: list[Line] = []
    for are_expired, group in itertools.groupby(messages, is_expired):
        run = list(group)
        part = gaps.messages(run[0].topic_id, run[0].seq, run[-1].seq)
        lines += [Note(gaps.mark("outside text, or answers about it", part), run[0].seq)] if are_expired else run
    return lines


def _latest_lines(lines: list[Line], costs: list[int], tokens: int) -> tuple[list[Line], set[int]]:
    """Return the newest lines that fit, and the ids of those that were clipped.

    They start at a round `seq`, so that the start moves in large steps. The last two lines share the room, so that a
    long answer keeps its question.
    """
    if tokens <= 0 or not lines:
        return [], set()
    fitting = sum(spent <= tokens for spent in itertools.accumulate(reversed(costs)))
    step = 2 ** max((fitting // 2).bit_length() - 1, 0)
    start = min(len(lines) - fitting, len(lines) - 1)
    first_seq = lines[start].seq + -(lines[start].seq - 1) % step
    start = min(sum(line.seq < first_seq for line in lines), max(len(lines) - 2, 0))
    if sum(costs[start:]) <= tokens:
        return lines[start:], set()
    kept: list[Line] = []
    clipped: set[int] = set()
    for line, spent in zip(lines[start:], costs[start:], strict=True):
        room = max(tokens // 2, tokens - (sum(costs[start:]) - spent)) - _MARK
        longest = max(len(line.text) * room // spent, _SHORTEST_TEXT)
        if isinstance(line, RecentMessage) and len(line.text) > longest:
            clipped.add(line.id)
            line = replace(line, text=gaps.cut(line.text, longest, gaps.messages(line.topic_id, line.seq, line.seq)))
        kept.append(line)
    return kept, clipped


def thread_text(said: Overheard) -> str:
    return f"{said.speaker}: {said.text}"


def choose_thread(thread: Sequence[Overheard], tokens: int) -> list[Overheard]:
    """Return a thread whole if it fits, and otherwise its root, a mark with no speaker, and its latest replies."""
    costs = [cost(said) + estimate_text(said.speaker) for said in thread]
    if sum(costs) <= tokens:
        return list(thread)
    root = thread[0]
    longest = max(len(root.text) * (tokens // 3) // costs[0], _SHORTEST_TEXT)
    if len(root.text) > longest:
        root = replace(root, text=gaps.cut(root.text, longest, gaps.THREAD))
    room = tokens - cost(root) - _MARK
    start = next(at for at in range(1, len(thread) + 1) if sum(costs[at:]) <= max(room, 0))
    if len(thread) - start > 2 * _THREAD_STEP:
        start += -(start - 1) % _THREAD_STEP
    if start == 1:
        return [root, *thread[1:]]
    mark = gaps.mark(f"replies 1 to {start - 1} of this thread", gaps.THREAD, len(thread_text(thread[0])) + 1)
    return [root, Overheard("", mark, root.at), *thread[start:]]

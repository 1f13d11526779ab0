"""What a prompt shows of the files that were sent in a conversation: each whole, or its nearest passages, or a mark."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from core.agent.request import Request
from core.base.ids import MessageId
from core.llm.tokens import estimate_text
from core.memory import index
from core.memory.sent_files import OUTLINE
from core.turn import gaps

_MOST_PASSAGES = 12
_MOST_PICKED = 8000  # tokens of a file that is not shown whole
_MOST_MESSAGES = 20


@dataclass(frozen=True)
class Passage:
    id: int
    title: str
    start: int
    """Where it begins in the text of its message's files."""
    text: str
    is_outline: bool
    """It outlines its file's tables."""


@dataclass(frozen=True)
class SentFiles:
    """The files of one message."""

    message_id: MessageId
    passages: list[Passage]
    nearest: list[int] = field(default_factory=list)
    """The ids of the passages that are nearest to the question, if the files were sent lately and may not fit."""

    @cached_property
    def text(self) -> str:
        return "".join(passage.text for passage in self.passages)


@dataclass(frozen=True)
class ShownFiles:
    in_place: dict[int, str] = field(default_factory=dict)
    """What follows each message, by its id. It is the same from turn to turn."""
    for_question: list[str] = field(default_factory=list)
    tokens: int = 0
    is_tainted: bool = False


@dataclass(frozen=True)
class _Row:
    id: int
    title: str
    text: str
    is_outline: bool


def read(request: Request, message_id: MessageId) -> SentFiles:
    rows = request.tx.all(
        _Row,
        f"""
        SELECT id, title, text, place IS NOT DISTINCT FROM {OUTLINE} AS is_outline FROM memories
        WHERE message_id = %(id)s AND kind = 'passage' AND scope_id = ANY(%(scopes)s) ORDER BY id
        """,
        id=message_id,
        scopes=list(request.audience.readable),
    )
    passages = []
    start = 0
    for row in rows:
        passages.append(Passage(row.id, row.title, start, row.text, row.is_outline))
        start += len(row.text)
    return SentFiles(message_id, passages)


def read_latest(request: Request, message_ids: Sequence[MessageId], lately: Sequence[MessageId]) -> list[SentFiles]:
    """Return the files of these messages, the newest first. Those that were sent `lately` are searched too."""
    found = []
    for message_id in message_ids[::-1][:_MOST_MESSAGES]:
        sent = read(request, message_id)
        if sent.passages and message_id in lately:
            near = index.find(
                request.tx,
                request.audience,
                request.embedder,
                request.text,
                similar=-1,
                kinds=["passage"],
                among=[message_id],
                most=_MOST_PASSAGES,
            )
            sent = SentFiles(message_id, sent.passages, [each.id for each in near])
        if sent.passages:
            found.append(sent)
    return found


def choose(files: Sequence[SentFiles], tokens: int, *, new: Sequence[MessageId | None]) -> ShownFiles:
    """Share `tokens` among files, the newest first. Those of the `new` messages, being answered, have no place yet."""
    in_place = {}
    for_question = []
    left = tokens
    for sent in files:
        is_whole = len(sent.text) <= 4 * left and estimate_text(sent.text) <= left
        shown = sent.passages if is_whole else _nearest(sent, left, at_least_one=sent.message_id in new)
        left -= sum(estimate_text(passage.text) for passage in shown)
        if sent.message_id not in new:
            in_place[int(sent.message_id)] = _write(sent, shown if is_whole else [])
        if sent.message_id in new or (shown and not is_whole):
            for_question.append(_write(sent, shown))
    return ShownFiles(in_place, for_question, tokens - left, is_tainted=left < tokens)


def mark(message_id: MessageId) -> str:
    return gaps.mark("the text of what was sent", gaps.files(message_id))


def _nearest(sent: SentFiles, tokens: int, *, at_least_one: bool) -> list[Passage]:
    by_id = {passage.id: passage for passage in sent.passages}
    outlines = [each.id for each in sent.passages if each.is_outline and sent.nearest]
    chosen: list[Passage] = []
    tokens = min(tokens, _MOST_PICKED)
    for passage in (by_id[each] for each in dict.fromkeys([*outlines, *sent.nearest])):
        tokens -= estimate_text(passage.text)
        if tokens < 0 and (chosen or not at_least_one):
            break
        chosen.append(passage)
    return sorted(chosen, key=lambda passage: passage.id)


def _write(sent: SentFiles, shown: Sequence[Passage]) -> str:
    """Return the passages in their order, each file under its name, with a mark for every gap."""
    if not shown:
        return mark(sent.message_id)
    text = ""
    title = None
    position = 0
    for passage in shown:
        if passage.title != title:
            title = passage.title
            text += f'\nThe file "{title}":\n'
        if passage.start > position:
            text += f"\n{_gap(sent, position, passage.start)}\n"
        text += passage.text
        position = passage.start + len(passage.text)
    if position < len(sent.text):
        text += f"\n{_gap(sent, position, len(sent.text))}"
    return text.removeprefix("\n")


def _gap(sent: SentFiles, start: int, end: int) -> str:
    return gaps.mark(f"{end - start:,} characters", gaps.files(sent.message_id), start)

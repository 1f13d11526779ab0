"""The tool that opens what a prompt has marked as left out."""

import re
from typing import Annotated

from pydantic import Field

from core.agent import journal
from core.agent.request import Refused, Request
from core.agent.tools import ToolOutcome, internal_tool
from core.base.ids import Item, MessageId, TopicId
from core.chat import attachments, tool_results, transcript
from core.memory import recent, sent_files
from core.turn import gaps, lines, shown_files, thread, view

_NUMBER = r"(\d{1,15})"
_MOST_TOKENS = 500_000  # of messages
_MOST_NAMED = 20  # files
_BEFORE_MATCH = 300  # characters
_AFTER_MATCH = 700


@internal_tool("reads", is_everyday=True, triggers=("show the part that was left out",))
def read_more(
    request: Request,
    part: Annotated[str, Field(description="as a mark has it, or a sent file's name")],
    *,
    start: int = 0,
    find: Annotated[str, Field(description="a word to look for")] = "",
) -> ToolOutcome:
    """Open what is marked as left out, or a file that was sent."""
    part = part.strip().strip('"')
    if found := re.fullmatch(f"messages {_NUMBER}:{_NUMBER}-{_NUMBER}", part):
        topic_id, first_seq, last_seq = map(int, found.groups())
        return _open_messages(request, TopicId(topic_id), range(first_seq, last_seq + 1), start, find)
    if found := re.fullmatch(f"files {_NUMBER}", part):
        message_id = MessageId(int(found[1]))
        text, _ = _page(request, shown_files.read(request, message_id).text, part, start, find)
        return ToolOutcome(text, drawn_from=(Item("message", message_id),), is_outside=True)
    if found := re.fullmatch(f"result {_NUMBER}", part):
        results = dict(enumerate(journal.read(request.tx, request.batch[0].id).results, 1))
        result = results.get(int(found[1]))
        text, _ = _page(request, result.whole_report if result else "", part, start, find)
        return ToolOutcome(text, is_outside=bool(result and result.is_tainted))
    if text := _outside_text(request, part):
        return ToolOutcome(_page(request, text, part, start, find)[0], is_outside=True)
    return _open_file(request, part, start, find)


def _open_file(request: Request, name: str, start: int, find: str) -> ToolOutcome:
    """Open the latest file of this name, however long ago it was sent."""
    files = sent_files.latest(request.tx, request.audience, request.conversation.id)
    file = next((each for each in files if each.name.casefold() == name.casefold()), None)
    if file is None:
        names = "".join(f"\n{each.name}" for each in files[:_MOST_NAMED])
        problem = "There is nothing there. Give `part` exactly as a [Left out] mark has it."
        if not names:
            raise Refused(problem)
        return ToolOutcome(f"{problem} The latest files are:{names}", is_outside=True)
    text, _spans = _page(request, sent_files.text_of(request.tx, request.audience, file), name, start, find)
    return ToolOutcome(text, drawn_from=(Item("message", file.message_id),), is_outside=True)


def _outside_text(request: Request, part: str) -> str:
    if found := re.fullmatch(f"results {_NUMBER}", part):
        return tool_results.read(request.tx, request.audience, int(found[1]))
    if found := re.fullmatch(f"quote {_NUMBER}", part):
        return transcript.quote_of(request.tx, request.audience, int(found[1]))
    if part == gaps.THREAD:
        fetched = attachments.of_events(request.tx, [event.id for event in request.batch])
        return "\n".join(map(view.thread_text, thread.heard(request, fetched)))
    return ""


def _open_messages(request: Request, topic_id: TopicId, seqs: range, start: int, find: str) -> ToolOutcome:
    messages = recent.latest(request.tx, request.audience, topic_id, seqs, _MOST_TOKENS)
    if len(seqs) == 1:  # A mark within a message counts from the start of its text.
        rows = [message.text for message in messages]
    else:
        rows = list(lines.as_transcript(messages, request.zone))
    part = gaps.messages(topic_id, seqs.start, seqs.stop - 1)
    text, spans = _page(request, "\n".join(rows), part, start, find)
    shown = []
    position = 0
    for message, row in zip(messages, rows, strict=True):
        if any(span.start < position + len(row) and position < span.stop for span in spans):
            shown.append(Item("message", message.id))
        position += len(row) + 1
    return ToolOutcome(text, drawn_from=tuple(shown))


def _page(request: Request, text: str, part: str, start: int, find: str) -> tuple[str, list[range]]:
    """Return a page of a part from `start` on, or the places there that have `find`; and the spans that it shows."""
    longest = request.settings.tools.longest_result
    start = max(start, 0)
    if start >= len(text):
        raise Refused("There is nothing there.")
    if not find.strip():
        return gaps.cut(text, longest, part, start), [range(start, start + longest)]
    spans: list[range] = []
    pieces: list[str] = []
    for match in re.compile(re.escape(find.strip()), re.IGNORECASE).finditer(text, start):
        if spans and match.end() <= spans[-1].stop:
            continue
        begin = max(match.start() - _BEFORE_MATCH, spans[-1].stop if spans else 0)
        if sum(map(len, pieces)) > longest - _BEFORE_MATCH - _AFTER_MATCH and pieces:
            pieces.append(gaps.mark("more places that have it", part, begin))
            break
        spans.append(range(begin, match.end() + _AFTER_MATCH))
        pieces.append(f"[From start={begin}:] {text[begin : spans[-1].stop]}")
    return "\n".join(pieces) or "That is not in it. Try another word, or leave `find` out.", spans

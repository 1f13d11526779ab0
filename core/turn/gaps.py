"""Marks what a prompt leaves out. Each mark names a part that the `read_more` tool opens. Pure."""

from core.base.ids import MessageId, TopicId

THREAD = "thread"


def mark(what: str, part: str, start: int = 0) -> str:
    """Return the line that stands for `what`, which begins `start` characters into the part."""
    offset = f", start={start}" if start else ""
    return f'[Left out: {what}. Open with read_more(part="{part}"{offset}).]'


def cut(text: str, longest: int, part: str, start: int = 0) -> str:
    """Return at most `longest` characters of a part's text from `start` on, with a mark for the rest."""
    end = start + longest
    if len(text) <= end:
        return text[start:]
    return f"{text[start:end]}\n{mark(f'{len(text) - end:,} more characters', part, end)}"


def messages(topic_id: TopicId, first_seq: int, last_seq: int) -> str:
    return f"messages {topic_id}:{first_seq}-{last_seq}"


def files(message_id: MessageId) -> str:
    return f"files {message_id}"


def result(number: int) -> str:
    """Name a tool's result by its place in the turn, from 1."""
    return f"result {number}"


def results(answer_id: MessageId) -> str:
    """Name what the tools returned for an earlier answer."""
    return f"results {answer_id}"


def quote(message_id: MessageId) -> str:
    return f"quote {message_id}"

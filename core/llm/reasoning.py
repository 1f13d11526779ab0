"""Separates an answer from the reasoning that some models write into it."""

import re

_NAMES = ("think", "thinking", "reasoning")
_TAGS = tuple(f"<{slash}{name}>" for name in _NAMES for slash in ("", "/"))
_NAME = "|".join(_NAMES)
_CODE = r"```.*?(?:```|\Z)|`[^`\n]*`"
_BLOCK = re.compile(rf"(?P<code>{_CODE})|<(?P<name>{_NAME})>.*?(?:</(?P=name)>|\Z)", re.DOTALL | re.IGNORECASE)
# Reasoning can leave a code fence open, so only a tag that is quoted by itself is taken for prose.
_CLOSING = re.compile(rf"(?<!`)</(?:{_NAME})>|</(?:{_NAME})>(?!`)", re.IGNORECASE)
_OPENING = re.compile(rf"(?<!`)<(?:{_NAME})>", re.IGNORECASE)


def unmarked_end(text: str) -> int:
    """Return where reasoning ends that no tag opened, or 0. Some chat templates put the opening tag in the prompt."""
    closing = _CLOSING.search(text)
    return closing.end() if closing and not _OPENING.search(text, 0, closing.start()) else 0


def answer_in(text: str) -> str:
    return _BLOCK.sub(lambda match: match["code"] or "", text[unmarked_end(text) :]).strip()


def preview_of(text: str, *, starts_unmarked: bool) -> str:
    """Return what can be shown of a stream so far: never the start of what may turn out to be a tag."""
    if starts_unmarked and not _CLOSING.search(text):
        return ""
    head, bracket, tail = text.rpartition("<")
    if bracket and any(tag.startswith(f"<{tail.lower()}") and tag != f"<{tail.lower()}" for tag in _TAGS):
        text = head
    return answer_in(text)

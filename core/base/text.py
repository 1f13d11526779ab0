"""Making text safe to store and to show."""

import io
import json
import re
import unicodedata
from collections.abc import Iterator
from typing import BinaryIO

import chardet
from markdown_it import MarkdownIt

_MARKUP = re.compile(r"[\\`*\[\]<>~|&]|(?<![^\W_])_|_(?![^\W_])|(?<!\S)/")
_BLOCK_MARK = re.compile(r"^([ \t]*\d*)([#+=-]|(?<=\d)[.)](?=\s|$))", re.MULTILINE)
_UNSTORABLE = re.compile(r"\\u0000|[\ud800-\udfff]")
_MOST_MARKS = 10_000
_MOST_BRACKETS = 1000
_PIPE_BYTES = 1 << 20


def storable(text: str) -> str:
    """Return the text without the NULs and lone surrogates that PostgreSQL refuses."""
    return text.replace("\0", "").encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def is_storable(value: object) -> bool:
    """Return whether no key or text in this JSON value has a NUL or a lone surrogate."""
    return not _UNSTORABLE.search(json.dumps(value, ensure_ascii=False).replace("\\\\", ""))


def literal(text: str) -> str:
    """Return Markdown that shows `text` exactly as it was written."""
    return _BLOCK_MARK.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def one_line(text: str, limit: int) -> str:
    return clip(" ".join(text.split()), limit)


def fold(text: str) -> str:
    """Return a text without its case and accents, to compare it as people type it."""
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))


def pluralize(number: int, noun: str) -> str:
    """Return a number with its noun, such as "1 note" or "1,200 notes"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def strip_markdown(markdown: str) -> str:
    """Return the words of a Markdown text, a line for each line, for a title or an excerpt."""
    lines = []
    for token in MarkdownIt("commonmark", {"html": False}).enable("strikethrough").parse(markdown[:5000]):
        pieces = []
        for piece in token.children or [token]:
            if piece.content:
                pieces.append(piece.content)
            elif piece.type.endswith("break"):
                pieces.append("\n")
        lines.append("".join(pieces).strip())
    return "\n".join(filter(None, lines))


def is_too_intricate(markdown: str) -> bool:
    """Return whether it would take seconds to parse, and so is better shown as it was written.

    The parser looks far ahead from each bracket, and fills every row of a table to the width of its first.
    """
    marks = sum(map(markdown.count, "\n*_~`>-"))
    unescaped_brackets = markdown.count("[") - markdown.count("\\[") + markdown.count("\\\\[")
    if marks > _MOST_MARKS or unescaped_brackets > _MOST_BRACKETS:
        return True
    blocks = (block.split("\n") for block in markdown.split("\n\n"))
    table_cells = sum(len(lines) * max(line.count("|") for line in lines) for lines in blocks)
    return table_cells > _MOST_MARKS


def encoding_of(raw: bytes) -> str:
    """Return the codec for a text, or for the start of one. ASCII is named as UTF-8, which may follow it."""
    found = chardet.detect(raw, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(raw) + 1, compat_names=False)
    return "utf-8" if found["encoding"] in (None, "ascii") else str(found["encoding"])


def decode(raw: bytes) -> str:
    """Return the text of a file, in whichever encoding it was saved."""
    return raw.decode(encoding_of(raw), "replace")


def decode_lines(stream: BinaryIO) -> Iterator[str]:
    """Yield the lines of a pipe as they come."""
    buffered = io.BufferedReader(io.FileIO(stream.fileno(), closefd=False), _PIPE_BYTES)
    yield from io.TextIOWrapper(buffered, encoding_of(buffered.peek()), "replace")


def ends_as_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "？", "؟"))

"""Parts of a JSON document, without holding all of it in memory."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import accumulate, repeat
from operator import itemgetter
from typing import Any

import ijson

from core.archive.files import File, Text
from core.archive.rows import Unreadable

_SURROGATE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)
_LONGEST_ESCAPE = len(r"\ud83d\ude00")
_OPENING, _CLOSING = ("start_map", "start_array"), ("end_map", "end_array")
_OUTLINE_EVENTS = 100_000
_DEEPEST = 200
_STEPS = dict.fromkeys(_OPENING, 1) | dict.fromkeys(_CLOSING, -1)

Event = tuple[str, str, Any]
"""The dotted path of a token, in which "item" stands for any element of an array; its kind; and its value."""


class _Depth:
    """ijson spells out the path of each level, so deep nesting would take gigabytes. This looks ahead of it."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._tokens = ijson.sendable_list()
        self._parser = ijson.basic_parse_coro(self._tokens, use_float=True)
        self._depth = 0

    def check(self, piece: bytes) -> None:
        with suppress(ijson.JSONError, StopIteration):  # The parser behind this one reports it.
            self._parser.send(piece)
        steps = map(_STEPS.get, map(itemgetter(0), self._tokens), repeat(0))
        depths = list(accumulate(steps, initial=self._depth))
        self._tokens.clear()
        self._depth = depths[-1]
        if max(depths) > _DEEPEST:
            raise Unreadable(str(self._file.path), f"its JSON is nested more than {_DEEPEST} deep, as no history is")


class _Utf8:
    """What ijson reads. It stops at half an emoji, which a program leaves where it cut a text short."""

    def __init__(self, file: File, text: Text) -> None:
        self._text = text
        self._depth = _Depth(file)

    def read(self, size: int) -> bytes:
        pieces = [self._text.read(size)]
        while "\\" in pieces[-1][-_LONGEST_ESCAPE:]:
            pieces.append(self._text.read(_LONGEST_ESCAPE))
        if piece := _SURROGATE.sub(lambda found: "\ufffd" if found[1] else found[0], "".join(pieces)).encode():
            self._depth.check(piece)
        return piece


def events(file: File, *, is_preview: bool = False) -> Iterator[Event]:
    try:
        with file.open(is_preview=is_preview) as text:
            yield from ijson.parse(_Utf8(file, text), use_float=True)
    except ijson.JSONError as error:
        raise _broken(file, error) from None


def elements(file: File) -> Iterator[object]:
    """Those of the array that the file holds."""
    found = outline(file)
    if found.get("") not in ("start_array", None):
        raise Unreadable(str(file.path), "it should hold a JSON array")
    try:
        with file.open() as text:
            yield from ijson.items(_Utf8(file, text), "item", use_float=True)
    except ijson.JSONError as error:
        raise _broken(file, error) from None


def values(file: File, paths: Collection[str]) -> Iterator[tuple[str, object]]:
    """Each value at one of `paths`, in the file's order."""
    builder, building = None, ""
    for path, kind, value in events(file):
        if builder:
            builder.event(kind, value)
            if path == building and kind in _CLOSING:
                yield path, builder.value
                builder = None
        elif path in paths and kind in _OPENING:
            builder, building = ijson.ObjectBuilder(), path
            builder.event(kind, value)
        elif path in paths:
            yield path, value


def outline(file: File) -> dict[str, object]:
    """The paths at the start of the file, each with its first value or, for a container, its kind of token."""
    found: dict[str, object] = {}
    with file.open(is_preview=True) as text, suppress(ijson.JSONError):
        for number, (path, kind, value) in enumerate(ijson.parse(_Utf8(file, text), use_float=True)):
            found.setdefault(path, kind if kind in _OPENING else value)
            if number > _OUTLINE_EVENTS or (path in ("", "item") and kind in _CLOSING):
                break
    return found


def _broken(file: File, error: Exception) -> Unreadable:
    """ijson does not count lines, so the file is fed to it again, a line at a time."""
    number, tokens = 1, ijson.sendable_list()
    parser = ijson.basic_parse_coro(tokens, use_float=True)
    with file.open(is_preview=True) as text, suppress(ijson.JSONError):
        for line in text.lines():
            parser.send(line.encode())
            tokens.clear()
            number += line.endswith("\n")
    with suppress(ijson.JSONError):
        parser.close()
    cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
    cause = cause.splitlines()[0].rstrip(". ")
    return Unreadable(f"{file.path}, line {number}", f"it is not valid JSON, or was cut short ({cause})")

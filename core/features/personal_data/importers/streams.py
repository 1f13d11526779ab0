"""Parts of a JSON document, in bounded memory."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

import ijson

from core.features.personal_data.importers import limits
from core.features.personal_data.importers.files import File, Text
from core.features.personal_data.importers.left_out import TooLarge
from core.features.personal_data.importers.rows import CUT, Unreadable

_SURROGATE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)
_OPEN_ESCAPE = re.compile(r"(\\ud[89ab]\w\w)?(\\(u\w{0,3})?)?\Z", re.IGNORECASE)
_LONGEST_ESCAPE = len(r"\ud83d\ude00")
_OPENING = ("start_map", "start_array")
_CLOSING = ("end_map", "end_array")
_OUTLINE_EVENTS = 100_000
_LONGEST_OUTLINED_PATH = 40

Event = tuple[str, str, Any]
"""The dotted path of a token, in which "item" stands for any element of an array; its kind; and its value."""


class InvalidJson(Unreadable):
    pass


def _whole_escapes(text: Text) -> Iterator[str]:
    """Yield pieces of which none ends inside an escape, or between the halves of an emoji."""
    held = ""
    while piece := text.read():
        piece = held + piece
        ending = piece.replace("\\\\", "  ")[-_LONGEST_ESCAPE:]
        unfinished = _OPEN_ESCAPE.search(ending)
        end = len(piece) - len(unfinished[0] if unfinished else "")
        piece, held = piece[:end], piece[end:]
        yield piece
    yield held


def _pieces(file: File, text: Text, *, may_cut: bool) -> Iterator[bytes]:
    """Yield what the parser reads. It holds a whole string in memory, and stops at half an emoji.

    If `may_cut`, the middle of a string that is past the limit is replaced by `CUT`.
    """
    is_in_string, run = False, 0
    for piece in _whole_escapes(text):
        quotes = piece.replace("\\\\", "").replace('\\"', "").count('"') if '"' in piece else 0
        was_cut = run > limits.LONGEST_TEXT
        run = 0 if quotes else run + len(piece)
        is_in_string ^= quotes % 2 == 1
        if run > limits.LONGEST_TEXT:
            if not (may_cut and is_in_string):
                raise Unreadable(str(file.path), f"it has a value over the limit of {limits.LONGEST_TEXT:,} characters")
            piece = "" if was_cut else CUT
        if piece:
            yield _SURROGATE.sub(lambda found: "\ufffd" if found[1] else found[0], piece).encode()


def _tokens(file: File, *, is_preview: bool, may_cut: bool) -> Iterator[list[tuple[str, Any]]]:
    """Yield the tokens of each piece, up to a fault."""
    tokens = ijson.sendable_list()
    parser = ijson.basic_parse_coro(tokens, use_float=True, multiple_values=True)
    good_pieces = 0
    try:
        with file.open(is_preview=is_preview) as text:
            for piece in _pieces(file, text, may_cut=may_cut):
                parser.send(piece)
                good_pieces += 1
                yield tokens
                tokens.clear()
        parser.close()
    except ijson.JSONError as error:
        yield tokens
        raise _invalid(file, error, good_pieces) from None
    finally:
        with suppress(ijson.JSONError):
            parser.close()
    yield tokens


def events(file: File, *, is_preview: bool = False, may_cut: bool = False) -> Iterator[Event]:
    """Yield each token with its path. ijson's own paths would take gigabytes for deep nesting or long keys."""
    containers: list[str] = []
    path = ""
    for tokens in _tokens(file, is_preview=is_preview, may_cut=may_cut):
        for kind, value in tokens:
            if kind == "map_key":
                if len(value) > limits.LONGEST_KEY:
                    raise Unreadable(str(file.path), f"it has a key over the limit of {limits.LONGEST_KEY:,} letters")
                yield containers[-1], kind, value
                path = f"{containers[-1]}.{value}" if len(containers) > 1 else value
            elif kind in _OPENING:
                yield path, kind, value
                containers.append(path)
                if len(containers) > limits.DEEPEST:
                    raise Unreadable(str(file.path), f"its JSON is nested more than {limits.DEEPEST} deep")
                if kind == "start_array":
                    path = f"{path}.item" if len(containers) > 1 else "item"
            elif kind in _CLOSING:
                path = containers.pop()
                yield path, kind, value
            else:
                yield path, kind, value


def values(file: File, paths: Collection[str], *, may_cut: bool = False) -> Iterator[tuple[str, object]]:
    """Yield each value at one of `paths`, in the file's order.

    One that is past a limit refuses the file or, if `may_cut`, comes as a `TooLarge`.
    """
    stream = events(file, may_cut=may_cut)
    for path, kind, value in stream:
        if path in paths and kind != "map_key":
            built = _build(kind, stream) if kind in _OPENING else value
            if isinstance(built, TooLarge) and not may_cut:
                raise Unreadable(str(file.path), str(built))
            yield path, built


def _build(opening: str, stream: Iterator[Event]) -> object:
    """Take the rest of a container from the stream, and return it."""
    builder = ijson.ObjectBuilder()
    builder.event(opening, None)
    depth, characters = 1, 0
    for count, (_, kind, value) in enumerate(stream):
        if kind in _OPENING:
            depth += 1
        elif kind in _CLOSING:
            depth -= 1
        elif isinstance(value, str):
            characters += len(value)
        if count > limits.MOST_TOKENS or characters > limits.LARGEST_RECORD:
            builder = None
        else:
            builder.event(kind, value)
        if not depth:
            break
    limit = f"{limits.LARGEST_RECORD:,} characters or {limits.MOST_TOKENS:,} JSON tokens"
    return builder.value if builder else TooLarge(f"a record is over the limit of {limit}")


def elements(file: File) -> Iterator[object]:
    """Yield those of the array that the file holds. Pass each through `checked`."""
    for _, kind, _ in events(file, is_preview=True, may_cut=True):
        if kind != "start_array":
            raise Unreadable(str(file.path), "it should hold a JSON array")
        break
    for _, value in values(file, ("item",), may_cut=True):
        yield value


def checked(value: object) -> object:
    """Return a value that was read, or raise what stands in its place."""
    if isinstance(value, Exception):
        raise value
    return value


def outline(file: File) -> tuple[dict[str, object], InvalidJson | None]:
    """Return the paths at the start of the file, and the fault that ends them, if one does.

    Each path has its first value or, for a container, its kind of token.
    """
    found: dict[str, object] = {}
    try:
        for number, (path, kind, value) in enumerate(events(file, is_preview=True, may_cut=True)):
            if len(path) <= _LONGEST_OUTLINED_PATH:
                found.setdefault(path, kind if kind in _OPENING else str(value)[:100])
            if number > _OUTLINE_EVENTS:
                break
    except InvalidJson as fault:
        return found, fault
    return found, None


def _invalid(file: File, error: Exception, good_pieces: int) -> InvalidJson:
    """Return the error with its line.

    As ijson does not count lines, the file is fed to it again, with the faulty piece a line at a time.
    """
    line_number = 1
    tokens = ijson.sendable_list()
    parser = ijson.basic_parse_coro(tokens, use_float=True, multiple_values=True)
    with file.open(is_preview=True) as text, suppress(ijson.JSONError):
        for number, piece in enumerate(_pieces(file, text, may_cut=True)):
            for part in [piece] if number < good_pieces else piece.splitlines(keepends=True):
                parser.send(part)
                tokens.clear()
                line_number += part.count(b"\n")
    with suppress(ijson.JSONError):
        parser.close()
    cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
    cause = cause.splitlines()[0].rstrip(". ")
    return InvalidJson(f"{file.path}, line {line_number}", f"it is not valid JSON, or was cut short ({cause})")

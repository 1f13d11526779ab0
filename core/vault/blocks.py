"""Bethink's block within a page. Pure.

The end marker lists a digest of each line that Bethink wrote, with what it stands for. So any other line in the block
is known to be the person's, and is kept.
"""

import codecs
import hashlib
import re
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass

_BLOCK = re.compile(
    r"^(?P<mark>\ufeff?)<!-- bethink:begin -->[ \t]*\r?\n(?P<inside>(?:(?!<!-- bethink:begin -->)[^\n]*\n)*?)"
    r"<!-- bethink:end(?P<own>(?: [0-9a-f]{8}(?:=[\w.]+)?)*) -->",
    re.MULTILINE,
)
_BOX = re.compile(r"^([ \t]*[-*+] )\[([ xX])\]")
_BULLET = re.compile(r"^[*+] ")  # A formatter may prefer another.
_DONE_ON = re.compile(r" ✅ \d{4}-\d\d-\d\d$")  # The Tasks plugin adds it with the tick.
_LIKE_UTF8 = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|\xe2[\x80-\xbf]{2}")
_LINE = re.compile(r"[^\n]*\n")


@dataclass(frozen=True)
class Line:
    text: str
    ref: str = ""
    """What it stands for: letters, digits and dots."""


@dataclass(frozen=True)
class Found:
    """One of Bethink's lines as it reads now, and the person's lines below it."""

    ref: str
    is_ticked: bool
    below: list[str]


def _digest(line: str) -> str:
    plain = _BULLET.sub("- ", _DONE_ON.sub("", _BOX.sub(r"\1[]", line.rstrip())))
    return hashlib.sha256(plain.encode(errors="surrogatepass")).hexdigest()[:8]


def without_block(text: str) -> str:
    return Page(text.encode()).theirs if "<!-- bethink:begin -->" in text else text


class Page:
    """A file's bytes. They decode and encode again without loss, whatever they are."""

    def __init__(self, data: bytes) -> None:
        self._codec = _codec_of(data)
        self._text = data.decode(*self._codec)
        self._block = _BLOCK.search(self._text)
        self._strays: list[str] = []
        self._own: list[tuple[str, Found]] = []
        refs: dict[str, deque[str]] = defaultdict(deque)
        for written in self._block["own"].split() if self._block else ():
            refs[written[:8]].append(written[9:])
        for line in _LINE.findall(self._block["inside"]) if self._block else ():
            if waiting := refs[_digest(line)]:
                box = _BOX.match(line)
                self._own.append((_digest(line), Found(waiting.popleft(), bool(box and box[2] != " "), [])))
            else:
                (self._own[-1][1].below if self._own else self._strays).append(line)

    @property
    def found(self) -> list[Found]:
        return [found for _, found in self._own if found.ref]

    @property
    def theirs(self) -> str:
        """All that the person wrote, in the block too, with plain line breaks."""
        text = self._text
        if self._block:
            inside = [*self._strays, *(line for _, found in self._own for line in found.below)]
            text = text[: self._block.start()] + "".join(inside) + text[self._block.end() :]
        return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))

    def rewritten(self, lines: Sequence[Line]) -> bytes:
        """Their lines stay under the line that they followed. If that is gone, they go to the top."""
        newline = "\r\n" if "\r" in self._text else "\n"
        below: dict[str, list[str]] = defaultdict(list)
        for digest, found in self._own:
            below[found.ref.partition(".")[0] or digest] += found.below
        body, own = [], []
        for line in lines:
            text = self._writable(" ".join(line.text.replace("<!--", "< !--").splitlines()))
            own.append(_digest(text) + f"={line.ref}" * bool(line.ref))
            body += [text + newline, *below.pop(line.ref.partition(".")[0] or _digest(text), [])]
        strays = [*self._strays, *(line for left in below.values() for line in left)]
        block = "".join(
            [f"<!-- bethink:begin -->{newline}", *strays, *body, " ".join(["<!-- bethink:end", *own, "-->"])]
        )
        if self._block:
            text = self._text[: self._block.end("mark")] + block + self._text[self._block.end() :]
        else:
            is_ended = self._text.endswith("\n") or not self._text.strip("\ufeff")
            text = self._text + newline * (not is_ended) + block + newline
        return text.encode(*self._codec)

    def _writable(self, text: str) -> str:
        """In the file's encoding, and not so that the file would seem to have another."""
        codec = self._codec[0]
        if codec == "cp1252" and _LIKE_UTF8.search(text.encode(codec, "replace")):
            codec = "ascii"
        return text.encode(codec, "replace").decode(codec)


def _codec_of(data: bytes) -> tuple[str, str]:
    marks = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
    if data[:2] in marks and len(data) % 2 == 0:
        return marks[data[:2]], "surrogatepass"
    try:
        data.decode()
    except UnicodeDecodeError:
        if not (data.startswith(codecs.BOM_UTF8) or _LIKE_UTF8.search(data)):
            return "cp1252", "surrogateescape"
    return "utf-8", "surrogateescape"

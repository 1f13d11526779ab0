"""Bethink's block within a page. Pure.

The end marker lists a digest of each line that Bethink wrote, with what it stands for. So any other line in the block
is known to be the person's, and is kept.
"""

import hashlib
import re
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.base.text import encoding_of

_BLOCK = re.compile(
    r"^(?P<mark>\ufeff?)<!-- bethink:begin -->[ \t]*\r?\n(?P<inside>(?:(?!<!-- bethink:begin -->)[^\n]*\n)*?)"
    r"<!-- bethink:end(?P<own>(?: [0-9a-f]{8}(?:=[\w.]+)?)*) -->",
    re.MULTILINE,
)
_BOX = re.compile(r"^([ \t]*[-*+] )\[([ xX])\]")
_BULLET = re.compile(r"^[*+] ")  # A formatter may prefer another.
_DONE_ON = re.compile(r" ✅ \d{4}-\d\d-\d\d$")  # The Tasks plugin adds it with the tick.
_LINE = re.compile(r"[^\n]*\n")


@dataclass(frozen=True)
class BlockLine:
    text: str
    ref: str = ""
    """What it stands for: letters, digits and dots."""


@dataclass(frozen=True)
class FoundLine:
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
    """A file's bytes. They are carried through without loss whatever they are, and decoded only to be read."""

    def __init__(self, data: bytes) -> None:
        self._encoding = encoding_of(data)
        self._codec = _carrier(data)
        self._text = data.decode(*self._codec)
        self._block = _BLOCK.search(self._text)
        self._strays: list[str] = []
        self._own: list[tuple[str, FoundLine]] = []
        refs: dict[str, deque[str]] = defaultdict(deque)
        for written in self._block["own"].split() if self._block else ():
            refs[written[:8]].append(written[9:])
        for line in _LINE.findall(self._block["inside"]) if self._block else ():
            digest = next((each for each in self._digests(line) if refs[each]), "")
            if waiting := refs[digest]:
                box = _BOX.match(line)
                self._own.append((digest, FoundLine(waiting.popleft(), bool(box and box[2] != " "), [])))
            else:
                (self._own[-1][1].below if self._own else self._strays).append(line)

    def _digests(self, line: str) -> list[str]:
        """Return what a line may be listed as. An editor may have saved it again in another encoding."""
        as_western = line.encode(*self._codec).decode("cp1252", "replace")  # As release 0.1.0 wrote such pages.
        return [_digest(reading) for reading in (line, self._decoded(line), as_western)]

    def _decoded(self, carried: str) -> str:
        if self._codec[0] != "utf-8":
            return carried
        return carried.encode(*self._codec).decode(self._encoding, "replace")

    @property
    def found(self) -> list[FoundLine]:
        return [replace(found, below=list(map(self._decoded, found.below))) for _, found in self._own if found.ref]

    @property
    def theirs(self) -> str:
        """All that the person wrote, in the block too, with plain line breaks."""
        text = self._text
        if self._block:
            inside = [*self._strays, *(line for _, found in self._own for line in found.below)]
            text = text[: self._block.start()] + "".join(inside) + text[self._block.end() :]
        return re.sub(r"\r\n?", "\n", self._decoded(text.removeprefix("\ufeff")))

    def rewritten(self, lines: Sequence[BlockLine]) -> bytes:
        """Return the file with these lines as its block.

        The person's lines stay under the line that they followed. If that is gone, they go to the top.
        """
        newline = "\r\n" if "\r" in self._text else "\n"
        below: dict[str, list[str]] = defaultdict(list)
        for digest, found in self._own:
            below[found.ref.partition(".")[0] or digest] += found.below
        body = []
        own = []
        for line in lines:
            text = self._writable(" ".join(line.text.replace("<!--", "< !--").splitlines()))
            own.append(_digest(text) + (f"={line.ref}" if line.ref else ""))
            body += [text + newline, *below.pop(line.ref.partition(".")[0] or _digest(text), [])]
        strays = [*self._strays, *(line for left in below.values() for line in left)]
        block = "".join(
            [f"<!-- bethink:begin -->{newline}", *strays, *body, " ".join(["<!-- bethink:end", *own, "-->"])]
        )
        if self._block:
            text = self._text[: self._block.end("mark")] + block + self._text[self._block.end() :]
        else:
            is_ended = self._text.endswith("\n") or not self._text.strip("\ufeff")
            text = self._text + (newline if not is_ended else "") + block + newline
        return text.encode(*self._codec)

    def _writable(self, text: str) -> str:
        """Return a line that leaves the page's encoding as it is. Markdown shows `&#233;` as the letter."""
        if self._encoding.startswith("utf") or self._codec[0] != "utf-8":
            return text.encode(errors="replace").decode()
        return text.encode("ascii", "xmlcharrefreplace").decode()


def _carrier(data: bytes) -> tuple[str, str]:
    """Return a codec and error handler in which the markers can be found, and which give the same bytes back."""
    wide = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}
    if data[:2] in wide and len(data) % 2 == 0:
        return wide[data[:2]], "surrogatepass"
    return "utf-8", "surrogateescape"

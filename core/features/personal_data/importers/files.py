"""A file, a zip or a folder, as texts that are read a piece at a time, however they were encoded."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import IO

from core.base.text import encoding_of
from core.features.personal_data.importers import limits
from core.features.personal_data.importers.rows import CUT, Unreadable

_PIECE = 1 << 16
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # Python unpacks the others a whole block at a time.


class Text:
    def __init__(self, name: str, raw: IO[bytes], encoding: str, on_read: Callable[[int], None] | None) -> None:
        self._name = name
        self._text = io.TextIOWrapper(raw, encoding, "replace")
        self._raw = raw
        self._on_read = on_read
        self._reported = 0

    def read(self) -> str:
        """Return the next piece, or nothing at the end."""
        piece = self._text.read(_PIECE)
        if self._on_read and (position := self._raw.tell()) > self._reported:
            self._on_read(position - self._reported)
            self._reported = position
        return piece

    def lines(self) -> Iterator[str]:
        """Yield each line without its ending. One that is past the limit is cut short, and ends in `CUT`."""
        unfinished, count = "", 0
        while piece := self.read():
            first, *others = piece.split("\n")
            if not unfinished.endswith(CUT):
                unfinished += first
                if len(unfinished) > limits.LONGEST_TEXT:
                    unfinished += CUT
            if others:
                count += len(others)
                if count > limits.MOST_LINES:
                    raise Unreadable(self._name, f"it is over the limit of {limits.MOST_LINES:,} lines. Split it")
                yield unfinished
                unfinished = others.pop()
                yield from others
        if unfinished:
            yield unfinished


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    """Within its zip or folder."""
    size: int
    open_bytes: Callable[[], IO[bytes]]
    encoding: Callable[[], str]
    on_read: Callable[[int], None] | None = None

    @contextmanager
    def open(self, *, is_preview: bool = False) -> Iterator[Text]:
        """Open it as text. A preview does not count as progress."""
        try:
            with self.open_bytes() as raw:
                yield Text(str(self.path), raw, self.encoding(), None if is_preview else self.on_read)
        except OSError as error:
            raise Unreadable(str(self.path), error.strerror or str(error)) from None
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise Unreadable(str(self.path), f"it cannot be unpacked ({error}). Download the zip again") from None


@contextmanager
def files_at(path: Path) -> Iterator[list[File]]:
    """Yield the file itself, or the JSON and text files in a zip or folder, in order of name."""
    try:
        archive, files = _list(path)
    except OSError as error:
        raise Unreadable(str(path), error.strerror or str(error)) from None
    except zipfile.BadZipFile:
        raise Unreadable(str(path), "the zip is damaged or incomplete. Download it again") from None
    try:
        _check_size(path, files, is_zip=archive is not None)
        yield sorted(files, key=lambda file: file.path)
    finally:
        if archive:
            archive.close()


def _check_size(path: Path, files: list[File], *, is_zip: bool) -> None:
    size = sum(file.size for file in files)
    if size > limits.MOST_BYTES:
        raise Unreadable(str(path), f"it is over the limit of {limits.MOST_BYTES // 2**30} GB of text. Split it")
    if is_zip and size > max(limits.ALWAYS_UNPACKED, limits.MOST_COMPRESSION * path.stat().st_size):
        limit = f"the limit of {limits.MOST_COMPRESSION} times its size"
        raise Unreadable(str(path), f"it unpacks to {size // 2**20:,} MB, over {limit}. Unpack it, if you trust it")


def _list(path: Path) -> tuple[zipfile.ZipFile | None, list[File]]:
    if path.is_dir():
        top = PurePosixPath(path.resolve().name)
        found = [(top / each.relative_to(path), each) for each in path.rglob("*") if each.is_file()]
        return None, [_on_disk(name, each) for name, each in found if _may_be_history(name)]
    if path.exists() and not path.is_file():
        raise Unreadable(str(path), "a pipe or device cannot be read twice. Save it as a file first")
    with path.open("rb") as raw:
        if raw.read(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
            return None, [_on_disk(PurePosixPath(path.name), path)]
    archive = zipfile.ZipFile(path)
    if any(member.flag_bits & 1 for member in archive.infolist()):
        archive.close()
        raise Unreadable(str(path), "the zip has a password. Unpack it, and import the folder")
    if any(member.compress_type not in _BOUNDED_METHODS for member in archive.infolist()):
        archive.close()
        raise Unreadable(str(path), "the zip is packed in an unusual way. Unpack it, and import the folder")
    members = [(PurePosixPath(member.filename.replace("\\", "/")), member) for member in archive.infolist()]
    return archive, [
        _file(name, member.file_size, partial(archive.open, member))
        for name, member in members
        if _may_be_history(name)
    ]


def _on_disk(name: PurePosixPath, path: Path) -> File:
    return _file(name, path.stat().st_size, lambda: path.open("rb"))


def _file(name: PurePosixPath, size: int, open_bytes: Callable[[], IO[bytes]]) -> File:
    return File(name, size, open_bytes, cache(lambda: encoding_of(_sample(open_bytes))))


def _sample(open_bytes: Callable[[], IO[bytes]]) -> bytes:
    """Return the first part of a file that can tell its encoding, which plain ASCII cannot."""
    with open_bytes() as raw:
        first = piece = raw.read(_PIECE)
        while piece and piece.isascii():
            piece = raw.read(_PIECE)
        return piece + raw.read(_PIECE) if piece else first


def _may_be_history(name: PurePosixPath) -> bool:
    """Return whether a file is worth reading. macOS packs a hidden twin beside each file."""
    return name.suffix.lower() in (".json", ".jsonl", ".txt") and not name.name.startswith(".")

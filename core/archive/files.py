"""A file, a zip or a folder, as texts that are read a piece at a time, however they were encoded."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from core.archive.rows import Unreadable

_PIECE = 1 << 16
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


class Text:
    """Bytes that are not UTF-8 are taken for Windows-1252, so the encoding need not be known in advance."""

    def __init__(self, raw: IO[bytes], on_read: Callable[[int], None] | None) -> None:
        encoding = json.detect_encoding(raw.read(4))
        raw.seek(0)
        errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
        self._text = io.TextIOWrapper(raw, encoding, errors)
        self._raw = raw
        self._on_read = on_read
        self._reported = 0

    def _mend(self, piece: str) -> str:
        if self._on_read and (position := self._raw.tell()) > self._reported:
            self._on_read(position - self._reported)
            self._reported = position
        return _NOT_UTF8.sub(lambda byte: bytes([ord(byte[0]) - 0xDC00]).decode("cp1252", "replace"), piece)

    def lines(self) -> Iterator[str]:
        return map(self._mend, self._text)

    def read(self, size: int = _PIECE) -> str:
        return self._mend(self._text.read(size))


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    """Within its zip or folder."""
    size: int
    open_bytes: Callable[[], IO[bytes]]
    on_read: Callable[[int], None] | None = None

    @contextmanager
    def open(self, *, is_preview: bool = False) -> Iterator[Text]:
        """A preview does not count as progress."""
        try:
            with self.open_bytes() as raw:
                yield Text(raw, None if is_preview else self.on_read)
        except OSError as error:
            raise Unreadable(str(self.path), error.strerror or str(error)) from None
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise Unreadable(str(self.path), f"it cannot be unpacked ({error}). Download the zip again") from None


@contextmanager
def files_at(path: Path) -> Iterator[list[File]]:
    """The file itself, or the JSON files in a zip or folder, in order of name."""
    try:
        archive, files = _list(path)
    except OSError as error:
        raise Unreadable(str(path), error.strerror or str(error)) from None
    except zipfile.BadZipFile:
        raise Unreadable(str(path), "the zip is damaged or incomplete. Download it again") from None
    try:
        yield sorted(files, key=lambda file: file.path)
    finally:
        if archive:
            archive.close()


def _list(path: Path) -> tuple[zipfile.ZipFile | None, list[File]]:
    if path.is_dir():
        top = PurePosixPath(path.resolve().name)
        found = [(top / each.relative_to(path), each) for each in path.rglob("*") if each.is_file()]
        return None, [_on_disk(name, each) for name, each in found if _is_json(name)]
    if path.exists() and not path.is_file():
        raise Unreadable(str(path), "a pipe or device cannot be read twice. Save it as a file first")
    with path.open("rb") as raw:
        if raw.read(2) != b"PK":
            return None, [_on_disk(PurePosixPath(path.name), path)]
    archive = zipfile.ZipFile(path)
    if any(member.flag_bits & 1 for member in archive.infolist()):
        archive.close()
        raise Unreadable(str(path), "the zip has a password. Unpack it, and import the folder")
    members = [(PurePosixPath(member.filename.replace("\\", "/")), member) for member in archive.infolist()]
    return archive, [
        File(name, member.file_size, partial(archive.open, member)) for name, member in members if _is_json(name)
    ]


def _on_disk(name: PurePosixPath, path: Path) -> File:
    return File(name, path.stat().st_size, lambda: path.open("rb"))


def _is_json(name: PurePosixPath) -> bool:
    """macOS packs a hidden twin beside each file."""
    return name.suffix.lower() in (".json", ".jsonl") and not name.name.startswith(".")

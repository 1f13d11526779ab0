"""Moving, copying and zipping that replace nothing, follow no link, and leave no half of a file behind."""

import errno
import os
import stat
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from core.base import atomic
from core.net.deadline import Deadline

_PIECE = 1 << 20

Found = list[tuple[Path, os.stat_result]]


def move(source: Path, target: Path, deadline: Deadline) -> str:
    """Move it, and return a remark if there is one to make.

    Like the others, it raises `OSError` only if it did nothing.
    """
    try:
        atomic.rename_new(source, target)
        return ""
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
    found = _walk(source, deadline)
    if not all(_is_plain(about) or stat.S_ISLNK(about.st_mode) for _, about in found):
        raise OSError(errno.EINVAL, "it holds special files, which cannot go to another disk")
    _duplicate(found, target, deadline)
    for path, about in reversed(found):
        with suppress(OSError):
            if stat.S_ISDIR(about.st_mode):
                path.rmdir()
            elif (path.lstat().st_mtime_ns, path.lstat().st_size) == (about.st_mtime_ns, about.st_size):
                path.unlink()
    return (
        " Some of the original changed meanwhile or could not be removed, and is still there."
        if source.exists()
        else ""
    )


def copy(source: Path, target: Path, deadline: Deadline) -> str:
    found = _walk(source, deadline)
    _duplicate([(path, about) for path, about in found if _is_plain(about)], target, deadline)
    return _left_out(found)


def archive(sources: Sequence[Path], target: Path, deadline: Deadline) -> str:
    trees = {source: _walk(source, deadline) for source in sources}
    with atomic.building(target) as draft, draft.open("xb") as file:
        with zipfile.ZipFile(file, "w") as bundle:
            for source, found in trees.items():
                for path in (path for path, about in found if _is_plain(about)):
                    name = os.fsencode(path.relative_to(source.parent)).decode(errors="backslashreplace")
                    entry = zipfile.ZipInfo.from_file(path, name, strict_timestamps=False)
                    if entry.is_dir():
                        bundle.writestr(entry, b"")
                        continue
                    entry.compress_type = zipfile.ZIP_DEFLATED
                    with bundle.open(entry, "w") as packed:
                        _copy_stream(path, packed, deadline)
        atomic.flush(file)
        draft.chmod(0o600)  # What it holds may have been readable by its owner alone.
    return _left_out([each for found in trees.values() for each in found])


def _walk(top: Path, deadline: Deadline) -> Found:
    """List a tree, each folder before what is in it."""
    found = []
    waiting = [top]
    while waiting:
        deadline.left()
        path = waiting.pop()
        found.append((path, about := path.lstat()))
        if stat.S_ISDIR(about.st_mode):
            waiting += sorted(path.iterdir(), reverse=True)
    return found


def _is_plain(about: os.stat_result) -> bool:
    return stat.S_ISREG(about.st_mode) or stat.S_ISDIR(about.st_mode)


def _left_out(found: Found) -> str:
    number = sum(not _is_plain(about) for _, about in found)
    return f" Links and special files were left out: {number}." if number else ""


def _duplicate(found: Found, target: Path, deadline: Deadline) -> None:
    top = found[0][0]
    with atomic.building(target) as draft:
        for path, about in found:
            twin = draft / path.relative_to(top)
            if stat.S_ISDIR(about.st_mode):
                twin.mkdir()
            elif stat.S_ISLNK(about.st_mode):
                twin.symlink_to(path.readlink())
            else:
                with twin.open("xb") as file:
                    _copy_stream(path, file, deadline)
                    atomic.flush(file)
        for path, about in reversed(found):
            twin = draft / path.relative_to(top)
            if _is_plain(about):
                with suppress(OSError):  # Some disks keep neither.
                    os.utime(twin, ns=(about.st_atime_ns, about.st_mtime_ns))
                    twin.chmod(about.st_mode & 0o777 | 0o700 * stat.S_ISDIR(about.st_mode))


def _copy_stream(path: Path, into: IO[bytes], deadline: Deadline) -> None:
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK)) as file:
        while deadline.left() and (piece := file.read(_PIECE)):
            into.write(piece)

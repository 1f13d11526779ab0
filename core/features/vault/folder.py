"""Reading a vault's folder. No link is followed, so no path leads out of it."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from core.base.text import storable

AGENDA, MIGRATION = "Agenda", "Agenda/Migration"
PAGES = ("Agenda", "Inbox", "Exchange", "Shadow", "Backlog", "Tags", "Conversations")

_NOTES = (".md", ".markdown", ".txt", ".text", ".pdf")
_CODE = (".py", ".sql", ".toml", ".md")
_PACKAGES = ("bots", "cli", "configs", "core", "docs", "jobs", "migrations", "web")
_OWN = {MIGRATION, *(f"{AGENDA}/{page}.md" for page in PAGES)}


class Missing(Exception):
    """The folder is not there, or is as empty as the mount point of a disk that is not."""


@dataclass
class Listing:
    stamps: dict[str, str] = field(default_factory=dict)
    closed: list[str] = field(default_factory=list)
    """Folders that could not be read, whose files are therefore not known to be gone."""
    skipped: dict[str, str] = field(default_factory=dict)


def is_own(path: str) -> bool:
    return path in _OWN or path == AGENDA or path.startswith(f"{MIGRATION}/")


def check_present(root: Path) -> None:
    try:
        with os.scandir(root) as entries:
            # File managers and sync programs leave hidden files in a bare mount point.
            if all(entry.name.startswith(".") or entry.name == "lost+found" for entry in entries):
                raise Missing("it is empty")
    except OSError as error:
        raise Missing(error.strerror) from None


def list_files(root: Path, *, is_source: bool = False, within: str = "") -> Listing:
    """List a vault's files.

    Hidden files and Bethink's own pages are left out. `within` lists every kind of file under one folder.
    """
    check_present(root)
    found = Listing()
    pending = [f"{name}/" for name in _PACKAGES] if is_source else [within and f"{within}/"]
    while pending:
        folder = pending.pop()
        try:
            with opened_folder(root, folder) as handle, os.scandir(handle) as entries:
                for entry in entries:
                    _classify(
                        entry, folder + entry.name, found, pending, ("",) if within else _CODE if is_source else _NOTES
                    )
        except FileNotFoundError:
            continue
        except OSError as error:
            found.closed.append(folder)
            found.skipped[storable(folder)] = _cause(error)
    check_present(root)  # It may have gone meanwhile.
    return found


def _classify(entry: os.DirEntry[str], path: str, found: Listing, pending: list[str], endings: tuple[str, ...]) -> None:
    is_folder = entry.is_dir(follow_symlinks=False)
    if entry.name.startswith(".") or entry.name in ("__pycache__", "node_modules") or path in _OWN:
        return
    if not (is_folder or entry.name.lower().endswith(endings) or (entry.is_symlink() and "." not in entry.name)):
        return
    if storable(path) != path:
        found.skipped[storable(path)] = "its name is not valid UTF-8"
    elif entry.is_symlink():
        found.skipped[path] = "it is a link, and links are not followed"
    elif is_folder:
        pending.append(f"{path}/")
    elif entry.is_file(follow_symlinks=False):
        with suppress(FileNotFoundError):
            facts = entry.stat(follow_symlinks=False)
            found.stamps[path] = f"{facts.st_size} {facts.st_mtime_ns} {facts.st_ctime_ns}"


def _cause(error: OSError) -> str:
    return (
        "it is a link, or no folder" if error.errno in (errno.ELOOP, errno.ENOTDIR) else (error.strerror or "").lower()
    )


@contextmanager
def opened_folder(root: Path, path: str, *, make: bool = False) -> Iterator[int]:
    """Open a folder a step at a time, so that one that is swapped for a link meanwhile is not entered."""
    handle = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
    try:
        for name in PurePosixPath(path).parts:
            if name in ("..", "/"):
                raise OSError(errno.EACCES, "It is outside the vault")
            if make:
                with suppress(FileExistsError):
                    os.mkdir(name, dir_fd=handle)
                    inherit_owner(handle, name)
            outer = handle
            handle = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=handle)
            os.close(outer)
        yield handle
    finally:
        os.close(handle)


def inherit_owner(folder: int, name: str, like: os.stat_result | None = None) -> None:
    """Give a new file its folder's owner. What root makes in someone's vault must still be theirs to edit."""
    like = like or os.fstat(folder)
    with suppress(OSError):
        os.chown(name, like.st_uid, like.st_gid, dir_fd=folder, follow_symlinks=False)


def read(root: Path, path: str, largest: int) -> bytes:
    """Return a file's bytes. Raises OSError, whose `strerror` can be shown."""
    parent, _, name = path.rpartition("/")
    with opened_folder(root, parent) as folder, open_file(folder, name) as file:
        if os.fstat(file.fileno()).st_size > largest:
            raise OSError(errno.EFBIG, f"It is over {largest // 2**20} MB")
        return file.read(largest)


def open_file(folder: int, name: str) -> BinaryIO:
    file = os.fdopen(os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder), "rb")
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        file.close()
        raise OSError(errno.EINVAL, "It is not an ordinary file")
    return file

"""Copies the data folder into a backup, and out of it."""

import io
import os
import shutil
import sqlite3
import stat
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote, unquote_to_bytes
from zipfile import ZipFile

from cli import config
from cli.backups import recovery_key
from cli.backups.archive import SUFFIX, FileEntry, add
from cli.backups.credentials import holds_credentials, login_folders
from core.base.atomic import DRAFT, sync
from core.config.settings import Settings

BACKUPS = "backups"

_OWN_NAMES = ("config.toml", "secret.key", "mcp.json", "tools", "tool-state", "tool-secrets.toml")
_HOST_NAMES = ("postgres", "valkey", "run", "logs", BACKUPS, ".env", recovery_key.FILE_NAME, "lost+found")
_HOST_SETTINGS = ("database_url", "redis_url", "cache", "recovery_key")
_SQLITE_HEADER = b"SQLite format 3\0"


def _own_names(settings: Settings) -> list[str]:
    return [*_OWN_NAMES, *login_folders(settings)]


def _is_backed_up(settings: Settings, name: str) -> bool:
    is_backup = name.startswith(DRAFT) or name.endswith(SUFFIX)
    return not (is_backup or name in _HOST_NAMES or settings.cache.is_relative_to(settings.home / name))


def pack(settings: Settings, archive: ZipFile, leave_out: Path, *, credentials: bool) -> list[FileEntry]:
    """Add the files that hold credentials, or else the others.

    A link is kept as a link, unless it stands for one of Bethink's own files or folders.
    """
    entries: list[FileEntry] = []
    for path in sorted(settings.home.iterdir()):
        if _is_backed_up(settings, path.name) and holds_credentials(settings, path.name) == credentials:
            source = path.resolve() if path.name in _own_names(settings) else path
            entries += _pack(archive, None, str(source), Path(path.name), settings=settings, leave_out=leave_out)
    return entries


def pack_texts(archive: ZipFile, texts: Mapping[str, str]) -> list[FileEntry]:
    entries = [FileEntry(name=name, kind="file", mode=0o600) for name in texts]
    for entry in entries:
        with add(archive, entry.member) as stream:
            stream.write(texts[entry.name].encode())
    return entries


def _pack(
    archive: ZipFile, parent: int | None, name: str, path: Path, *, settings: Settings, leave_out: Path
) -> Iterator[FileEntry]:
    """Add `name`, in the folder that is open as `parent`, and yield an entry for it and for all that is in it.

    It goes by descriptors, so that a running tool cannot swap a link in and have the host's files copied to its state.
    """
    home = settings.home
    if home / path == leave_out or path.name.startswith(DRAFT):
        return
    quoted = quote(os.fsencode(path))
    with suppress(FileNotFoundError), ExitStack() as stack:  # It went meanwhile.
        mode = os.stat(name, dir_fd=parent, follow_symlinks=False).st_mode
        if stat.S_ISLNK(mode):
            yield FileEntry(
                name=quoted, kind="link", mode=0, target=quote(os.fsencode(os.readlink(name, dir_fd=parent)))
            )
        if not (stat.S_ISDIR(mode) or stat.S_ISREG(mode)):
            return
        try:
            descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
        except PermissionError as error:
            raise PermissionError(error.errno, error.strerror, str(home / path)) from None
        stack.callback(os.close, descriptor)
        entry = FileEntry(name=quoted, kind="folder" if stat.S_ISDIR(mode) else "file", mode=mode & 0o777)
        is_login = path.parts[0] in login_folders(settings)
        if entry.kind == "folder":
            yield entry
            for child in sorted(os.listdir(descriptor)):  # noqa: PTH208 - a path would be looked up again
                if not (is_login and child.endswith(("-journal", "-wal", "-shm"))):
                    yield from _pack(archive, descriptor, child, path / child, settings=settings, leave_out=leave_out)
            return
        source: BinaryIO = stack.enter_context(open(descriptor, "rb", closefd=False))
        if is_login and os.pread(descriptor, len(_SQLITE_HEADER), 0) == _SQLITE_HEADER:
            source = stack.enter_context(io.BytesIO(_sqlite_snapshot(home / path)))
        with add(archive, entry.member) as stream:
            shutil.copyfileobj(source, stream)
        yield entry


def _sqlite_snapshot(store: Path) -> bytes:
    """Return the bytes of a platform's SQLite file. A plain copy could be torn by a running gateway."""
    with closing(sqlite3.connect(store, timeout=30)) as source:
        source.execute("BEGIN")
        source.execute("SELECT count(*) FROM sqlite_master")  # Takes the lock that keeps writers out.
        return source.serialize()


def holds_data(settings: Settings, entries: Collection[FileEntry]) -> bool:
    """Return whether a restore would replace anything but a `config.toml` that only names the servers."""
    names = _replaced_names(settings, entries)
    if config.written_in(config.file_in(settings.home)).keys() <= {*_HOST_SETTINGS}:
        names.remove("config.toml")
    paths = (settings.home / name for name in names)
    return any(any(path.iterdir()) if path.is_dir() else os.path.lexists(path) for path in paths)


def _replaced_names(settings: Settings, entries: Collection[FileEntry]) -> list[str]:
    names = {*_own_names(settings), *(entry.path.parts[0] for entry in entries)}
    return sorted(name for name in names if _is_backed_up(settings, name))


def unpack(archive: ZipFile, entries: Collection[FileEntry], stage: Path) -> None:
    for entry in entries:
        path = stage / entry.path
        if entry.kind == "folder":
            path.mkdir()
            path.chmod(entry.mode & 0o777 | 0o700)
        elif entry.kind == "link":
            path.symlink_to(os.fsdecode(unquote_to_bytes(entry.target)))
        else:
            with archive.open(entry.member) as source, path.open("xb") as target:
                shutil.copyfileobj(source, target)
            sync(path)
            path.chmod(entry.mode & 0o777)


def keep_host_settings(settings: Settings, stage: Path) -> None:
    """Copy this host's settings for its servers into the staged `config.toml`."""
    theirs, ours = (config.written_in(config.file_in(folder)) for folder in (stage, settings.home))
    if changes := {name: ours.get(name) for name in _HOST_SETTINGS if ours.get(name) != theirs.get(name)}:
        config.save(stage, changes)


@contextmanager
def swapped(settings: Settings, entries: Collection[FileEntry], stage: Path) -> Iterator[None]:
    """Move what is staged into place. An exception in the block puts back what was there."""
    previous = Path(tempfile.mkdtemp(prefix=DRAFT, dir=stage))
    with ExitStack() as undo:
        for name in _replaced_names(settings, entries):
            for source, target in ((settings.home / name, previous / name), (stage / name, settings.home / name)):
                if os.path.lexists(source):
                    source.rename(target)
                    undo.callback(target.rename, source)
        sync(settings.home)
        yield
        undo.pop_all()

"""Writes files whole or not at all: each is a draft beside its place until it is complete and on the disk."""

import fcntl
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO

DRAFT = ".bethink-draft-"
"""What the name of a draft begins with, if its writer keeps it locked. One that is not locked may be swept away."""

_UNLOCKED_DRAFT = ".bethink-"


def write_text(file: Path, text: str, *, replace: bool = True) -> None:
    """Write a text as `writing` does, in UTF-8."""
    with writing(file, replace=replace) as stream:
        stream.write(text.encode())


@contextmanager
def writing(file: Path, *, replace: bool = True) -> Iterator[BinaryIO]:
    """Write a file that only its owner can read, and that gets its name once it is whole.

    Without `replace`, a file that is there by then stays. On Linux the draft has no name, so a kill leaves nothing.
    """
    draft = file.with_name(draft_name())
    descriptor = _open_nameless(file.parent) or os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        with os.fdopen(descriptor, "wb") as stream, _opened(file.parent) as folder:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield stream
            flush(stream)
            if not draft.exists():
                # Given a folder's descriptor, Python calls linkat, which alone can follow this link.
                os.link(f"/proc/self/fd/{descriptor}", draft.name, dst_dir_fd=folder, follow_symlinks=True)
            if replace:
                draft.replace(file)
            else:
                name_draft(folder, draft.name, file.name)
            os.fsync(folder)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def written_draft(folder: int, content: bytes) -> Iterator[str]:
    """Yield the name of a closed draft in an open folder, for a caller that must choose how to put it in place.

    Its mode is that of any new file. Whatever has the draft's name at the end is removed.
    """
    draft = f"{_UNLOCKED_DRAFT}{secrets.token_hex(16)}"
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666, dir_fd=folder), "wb") as stream:
            stream.write(content)
            flush(stream)
        yield draft
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft, dir_fd=folder)


@contextmanager
def building(target: Path) -> Iterator[Path]:
    """Yield a path at which to build a file or a tree. It then becomes `target`, which must not be there."""
    folder = Path(tempfile.mkdtemp(prefix=_UNLOCKED_DRAFT, dir=target.parent))
    try:
        yield folder / "draft"
        rename_new(folder / "draft", target)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def draft_name() -> str:
    return f"{DRAFT}{secrets.token_hex(8)}"


def name_draft(folder: int, draft: str, name: str) -> bool:
    """Give a draft its name in an open folder. Return False, and change nothing, if the name is taken."""
    try:
        os.link(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
    except OSError:  # It is there, or this file system has no links.
        if name in os.listdir(folder):
            return False
        os.rename(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
    return True


def rename_new(source: Path, target: Path) -> None:
    """Rename a file or a folder, or raise `FileExistsError`. A rename replaces silently, so the name is taken first."""
    is_folder = source.is_dir()
    if is_folder:
        target.mkdir()
    else:
        target.touch(exist_ok=False)
    try:
        source.rename(target)
    except OSError:
        with suppress(OSError):
            if is_folder:
                target.rmdir()
            else:
                target.unlink()
        raise


def flush(stream: IO[bytes]) -> None:
    """Wait until what was written is on the disk."""
    stream.flush()
    os.fsync(stream.fileno())


def sync(path: Path) -> None:
    """Wait until a closed file, or a folder's list of names, is on the disk."""
    with _opened(path) as descriptor:
        os.fsync(descriptor)


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _open_nameless(folder: Path) -> int | None:
    if hasattr(os, "O_TMPFILE") and Path("/proc/self/fd").is_dir():
        with suppress(OSError):  # Not every file system can.
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o600)
    return None

"""Unfinished backups, which must not outlive the process that was writing them."""

import fcntl
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

DRAFT = ".bethink-draft-"
"""What the name of anything unfinished begins with."""


@contextmanager
def drafting(file: Path) -> Iterator[BinaryIO]:
    """Write a file that only its owner can read, and that gets its name once it is whole.

    On Linux it has no name at all until then, so a kill leaves nothing. Elsewhere `sweep` removes what is left.
    """
    draft = file.with_name(f"{DRAFT}{secrets.token_hex(8)}")
    descriptor = _open_nameless(file.parent) or os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield stream
            stream.flush()
            os.fsync(descriptor)
            if not draft.exists():
                # Given a folder's descriptor, Python calls linkat, which alone can follow this link.
                os.link(f"/proc/self/fd/{descriptor}", draft, src_dir_fd=descriptor, follow_symlinks=True)
            draft.replace(file)
        sync(file.parent)
    finally:
        draft.unlink(missing_ok=True)


def _open_nameless(folder: Path) -> int | None:
    if hasattr(os, "O_TMPFILE") and Path("/proc/self/fd").is_dir():
        with suppress(OSError):  # Not every file system can.
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o600)
    return None


@contextmanager
def drafting_folder(parent: Path) -> Iterator[Path]:
    folder = parent / f"{DRAFT}{secrets.token_hex(8)}"
    folder.mkdir(mode=0o700)
    try:
        with _locked(folder):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def sweep(folder: Path) -> None:
    """Remove the drafts that no living process holds."""
    for draft in folder.glob(f"{DRAFT}*"):
        with suppress(OSError), _locked(draft):
            if draft.is_dir():
                shutil.rmtree(draft)
            else:
                draft.unlink()


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

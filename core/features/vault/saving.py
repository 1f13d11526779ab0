"""Replaces a file in one step, and never over an edit that was made meanwhile.

On Linux a lease tells whether anyone has the file open for writing, and holds up whoever tries. The new file is
exchanged with the old, so that what was displaced can be looked at, and put back. Elsewhere, and on file systems
without either, the file is compared just before it is replaced, which leaves a gap of microseconds.
"""

import ctypes
import errno
import fcntl
import os
import signal
import stat
import sys
import time
from pathlib import Path
from typing import BinaryIO

from core.base import atomic
from core.features.vault.folder import inherit_owner, open_file, opened_folder

_RENAME_EXCHANGE = 2
_IN_FLIGHT = 0.02  # An open that found the old file just before the exchange reaches its lease within this time.


def save(root: Path, path: str, before: bytes | None, after: bytes) -> bool:
    """Write the file, or return False if it is no longer `before`. That is None for a file that should not be there."""
    parent, _, name = path.rpartition("/")
    with opened_folder(root, parent, make=True) as folder:
        try:
            with atomic.written_draft(folder, after) as draft:
                if before is not None:
                    return _replace(folder, draft, name, before, after)
                inherit_owner(folder, draft)
                return atomic.name_draft(folder, draft, name)
        except FileNotFoundError:
            return False


def _replace(folder: int, draft: str, name: str, before: bytes, after: bytes) -> bool:
    with open_file(folder, name) as old:
        facts = os.fstat(old.fileno())
        os.chmod(draft, stat.S_IMODE(facts.st_mode), dir_fd=folder)
        inherit_owner(folder, draft, facts)
        try:
            is_leased = _lease(old)
        except BlockingIOError:
            return False

        def is_untouched(under: str) -> bool:
            old.seek(0)
            is_same = os.path.samestat(facts, os.stat(under, dir_fd=folder, follow_symlinks=False))
            return is_same and old.read() == before and not (is_leased and _is_wanted(old))

        if not is_untouched(name):
            return False
        if not _exchange(folder, draft, name):
            os.rename(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
            return True
        deadline = time.monotonic() + _IN_FLIGHT
        is_safe = is_untouched(draft)
        while is_safe and is_leased and time.monotonic() < deadline:
            time.sleep(0.001)
            is_safe = not _is_wanted(old)
        if not is_safe:
            _exchange(folder, draft, name)
            _keep_if_edited(folder, draft, name, after)
        return is_safe


def _keep_if_edited(folder: int, draft: str, name: str, after: bytes) -> None:
    """Keep the withdrawn file as a conflict if it was edited.

    A second editor may have written to the new file in the instant that it stood there.
    """
    with open_file(folder, draft) as withdrawn:
        if withdrawn.read() != after:
            stem, _, ending = name.rpartition(".")
            os.rename(draft, f"{stem} (conflict {draft[-6:]}).{ending}", src_dir_fd=folder, dst_dir_fd=folder)


def _lease(file: BinaryIO) -> bool:
    """Take the kernel's lease, which ends when the file is closed. Raises BlockingIOError if someone is writing."""
    if sys.platform != "linux":
        return False
    try:
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # The usual signal would end the process.
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        raise
    except OSError:
        return False
    return True


def _is_wanted(file: BinaryIO) -> bool:
    return sys.platform == "linux" and fcntl.fcntl(file, fcntl.F_GETLEASE) != fcntl.F_RDLCK


def _exchange(folder: int, one: str, other: str) -> bool:
    if not (renameat2 := getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None)):
        return False
    if renameat2(folder, os.fsencode(one), folder, os.fsencode(other), _RENAME_EXCHANGE) == 0:
        return True
    if ctypes.get_errno() == errno.ENOENT:
        raise FileNotFoundError(other)
    return False

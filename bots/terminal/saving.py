"""Writes a reply's file into the current folder."""

import itertools
import os
from pathlib import Path

from core.chat.parts import Upload


def save(file: Upload) -> Path:
    """Write the file, readable only by its owner, and return its path.

    If the name is taken, even by a link, it gets a number.
    """
    wanted = Path.cwd() / Path(file.name).name
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
    return next(path for path in itertools.chain([wanted], numbered) if _create(path, file.data))


def _create(path: Path, data: bytes) -> bool:
    """Write a new file and return True, or return False if the path exists."""
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except FileExistsError:
        return False
    try:
        with os.fdopen(descriptor, "wb") as output:
            output.write(data)
    except OSError:
        path.unlink()  # Half a file would pass for a whole one.
        raise
    return True

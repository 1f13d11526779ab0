"""Which paths the file tool may touch."""

import os
from pathlib import Path

from core.agent.request import Refused
from core.base.text import literal, one_line, storable
from core.config.settings import Settings


def shown(path: object) -> str:
    return f'"{literal(one_line(storable(str(path)), 300))}"'


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def is_within(path: Path, folder: Path) -> bool:
    """Return whether the path is in the folder.

    Identities are compared too, since a mount or a disk that ignores case gives one folder several names.
    """
    if path.is_relative_to(folder):
        return True
    identity = _identity(folder)
    return identity is not None and identity in map(_identity, (path, *path.parents))


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        about = path.stat()
    except OSError:
        return None
    return about.st_dev, about.st_ino


class Folders:
    def __init__(self, settings: Settings) -> None:
        self._named = settings.folders
        self.roots = [real(folder) for folder in settings.folders]
        # The cache holds programs that Bethink runs.
        self._own = [real(each) for each in (settings.home, settings.cache, Path(".env"))]

    def is_own(self, path: Path) -> bool:
        return any(is_within(path, own) for own in self._own)

    def find(self, written: str) -> Path:
        """Return where it really leads, whether or not anything is there."""
        path = real(self._spelt(written))
        roots = [root for root in self.roots if path.is_relative_to(root) and root.is_dir()]
        if not roots:
            raise Refused(f"{shown(written)} is outside the folders that I may use, or its folder is missing.")
        if self.is_own(path):
            raise Refused(f"{shown(written)} is Bethink's own data, which I never touch.")
        # A new hidden file can be a login key or a start-up script.
        if all(any(part.startswith(".") for part in path.relative_to(root).parts) for root in roots):
            raise Refused(f"{shown(written)} is hidden, and I leave hidden files alone.")
        if any(each.is_symlink() for each in (path, *path.parents)):  # `realpath` gives up at a loop.
            raise Refused(f"{shown(written)} is a link that leads nowhere.")
        return path

    def source(self, written: str, *, is_leaving: bool) -> Path:
        path = self.find(written)
        if not path.exists():
            raise Refused(f"{shown(written)} does not exist.")
        is_link = self._spelt(written).is_symlink() and path not in self.roots
        if is_link or not (path.is_file() or path.is_dir()):
            raise Refused(f"{shown(written)} is a link or a special file, and I handle only files and folders.")
        if any(is_within(own, path) for own in self._own if _identity(own)):
            raise Refused(f"{shown(written)} holds Bethink's own data, which I never touch.")
        if is_leaving and any(is_within(root, path) for root in self.roots):
            raise Refused(f"{shown(written)} is or holds an allowed folder, so it must stay where it is.")
        return path

    def _spelt(self, written: str) -> Path:
        if "\0" in written or not written.strip():
            raise Refused("A path is empty or malformed.")
        path = Path(written).expanduser() if written.startswith("~/") else Path(written)
        if path.is_absolute():
            return path
        named = [folder for folder in self._named if (folder.name,) == path.parts[:1]]
        if len(named) == 1:
            return named[0].joinpath(*path.parts[1:])
        if len(self._named) == 1:
            return self._named[0] / path
        raise Refused(f"Start {shown(written)} with one of {', '.join(map(shown, self._named))}.")

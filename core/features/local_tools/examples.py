"""The tools that come with Bethink, which do nothing until they are copied into the data folder."""

import shutil
from importlib.resources import as_file, files
from pathlib import Path

from core.base import atomic
from core.base.errors import Fault
from core.config.settings import Settings
from core.features.local_tools import registry


def add(settings: Settings, name: str) -> Path:
    """Copy an example tool, and return its new folder, which appears whole or not at all."""
    shipped = {each.name: each for each in (files("configs") / "tools").iterdir() if (each / "tool.toml").is_file()}
    if name not in shipped:
        raise Fault(f"There is no example of that name. Choose from: {', '.join(sorted(shipped))}.")
    folder = registry.folder_of(settings) / name
    if folder.exists():
        raise Fault(f"{folder} exists already. Remove it first, to start again.")
    try:
        folder.parent.mkdir(mode=0o700, exist_ok=True)
        with as_file(shipped[name]) as source, atomic.building(folder) as draft:
            ignore = shutil.ignore_patterns("__*")
            shutil.copytree(source, draft, ignore=ignore, copy_function=shutil.copyfile)
    except OSError as error:
        raise Fault(f"Cannot write to {folder} ({error.strerror}).") from None
    return folder

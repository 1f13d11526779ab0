"""The tools in the data folder, as they are now. Files are read each time, and parsed only when they differ."""

import os
import shutil
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import lru_cache
from pathlib import Path

from core.agent import tool_names
from core.base.text import decode, one_line, storable
from core.config.settings import Settings
from core.features.local_tools import manifest, sandbox, schedules
from core.features.local_tools.manifest import InvalidManifest, Manifest

SECRETS = "tool-secrets.toml"
_WEBHOOK = "webhook"
_SHORTEST_WEBHOOK_SECRET = 16
_LONGEST_TIMEOUT = timedelta(minutes=10)  # that a manifest may ask for


@dataclass(frozen=True)
class LocalTool:
    name: str
    folder: Path
    manifest: Manifest
    secrets: Mapping[str, str] = field(repr=False)
    webhook_secret: str = field(repr=False)


@dataclass(frozen=True)
class Broken:
    name: str
    problem: str


def folder_of(settings: Settings) -> Path:
    return settings.home / "tools"


def everything(settings: Settings) -> list[LocalTool | Broken]:
    try:
        found = sorted(entry.name for entry in os.scandir(folder_of(settings)) if not entry.name.startswith("."))
    except FileNotFoundError:
        return []
    except OSError as error:
        return [Broken("", f"Cannot read {folder_of(settings)} ({error.strerror}).")]
    return [tool for name in found if (tool := _read(settings, name))]


def find(settings: Settings, name: str) -> LocalTool | Broken | None:
    """Return the tool of this name, which anyone may have typed."""
    return _read(settings, name) if tool_names.is_plain(name) else None


def _read(settings: Settings, name: str) -> LocalTool | Broken | None:
    folder = folder_of(settings) / name
    try:
        return _load(settings, folder) if folder.is_dir() else None
    except InvalidManifest as flaw:
        cause = str(flaw)
    except OSError as error:
        cause = f"{Path(error.filename or folder).name} cannot be read ({error.strerror})"
    return Broken(name, storable(f"Local tool {one_line(name, 64)} cannot be used: {cause}. Its folder is {folder}."))


def _load(settings: Settings, folder: Path) -> LocalTool:
    name = folder.name
    if not tool_names.is_plain(name):
        raise InvalidManifest(
            "its folder needs a name of up to 64 letters, digits, hyphens and single inner underscores"
        )
    if name in tool_names.RESERVED:
        raise InvalidManifest("one of Bethink's own tools has that name, so its folder needs another")
    if folder.is_symlink() and settings.home.is_relative_to(folder.resolve()):
        raise InvalidManifest("its folder is a link to one that holds Bethink's data")
    declared = manifest.parse((folder / "tool.toml").read_bytes())
    if (declared.timeout or 0) > _LONGEST_TIMEOUT.total_seconds():
        raise InvalidManifest(f"its timeout can be {_LONGEST_TIMEOUT.total_seconds():g} seconds at most")
    if declared.schedule is not None and (flaw := schedules.problem(declared.schedule)):
        raise InvalidManifest(flaw)
    _find_program(settings, folder, declared.command[0])
    secrets = _secrets(settings, name, [*declared.secrets, *([_WEBHOOK] if declared.webhook else [])])
    if declared.webhook and len(secrets[_WEBHOOK]) < _SHORTEST_WEBHOOK_SECRET:
        raise InvalidManifest(
            f"its webhook secret in {settings.home / SECRETS} needs {_SHORTEST_WEBHOOK_SECRET} characters"
        )
    return LocalTool(name, folder, declared, {key: secrets[key] for key in declared.secrets}, secrets.get(_WEBHOOK, ""))


def _find_program(settings: Settings, folder: Path, program: str) -> None:
    if "/" in program:
        if not shutil.which(folder / program):
            raise InvalidManifest(f"{program} is missing, or needs chmod +x")
    elif program != sandbox.PYTHON and not shutil.which(program, path=sandbox.search_path(settings)):
        raise InvalidManifest(
            f"{program} is not among the system's programs (one in its own folder is written ./{program})"
        )


def _secrets(settings: Settings, name: str, wanted: list[str]) -> dict[str, str]:
    path = settings.home / SECRETS
    table = _parse_secrets(path.read_bytes()).get(name) if wanted and path.exists() else None
    found = {}
    for key in wanted:
        value = table.get(key) if isinstance(table, dict) else None
        if not (value and isinstance(value, str)):
            raise InvalidManifest(f'it needs {key} = "..." under [{name}] in {path}')
        found[key] = value
    return found


@lru_cache(maxsize=1)
def _parse_secrets(raw: bytes) -> dict[str, object]:
    try:
        return tomllib.loads(decode(raw))
    except tomllib.TOMLDecodeError as error:
        raise InvalidManifest(f"{SECRETS} is not valid TOML: {error}") from None

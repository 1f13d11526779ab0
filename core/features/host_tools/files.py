"""Listing, reading, moving, copying and archiving files in the allowed folders."""

import fnmatch
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from core.agent.request import Refused
from core.agent.tools import ToolContext, Unavailable, external_tool
from core.base.i18n import N_
from core.base.text import pluralize, storable
from core.chat import attachments
from core.chat.files import documents
from core.chat.files.errors import Unreadable
from core.features.host_tools import copying
from core.features.host_tools.folders import Folders, is_within, shown
from core.net.deadline import Deadline

_MOST_LISTED = 80
_LONGEST_READ = 400_000  # Characters. The model is shown their start, and can search and open the rest.


@external_tool(
    "acts",
    read_actions=("list", "read"),
    titles={
        "list": N_("List files"),
        "read": N_("Read a file"),
        "move": N_("Move or rename files"),
        "copy": N_("Copy files"),
        "archive": N_("Put files in a zip file"),
    },
    labels={"paths": N_("Files"), "to": N_("Destination"), "pattern": N_("Matching"), "start": N_("From character")},
    triggers=(
        "what's in my downloads folder",
        "move the files to",
        "rename that file",
        "copy the file",
        "zip it up",
        "read the file",
    ),
    guide="List first, and use the exact names that you saw: only `pattern` takes wildcards. `to` is a folder if it is"
    " one, ends in /, or receives several paths; otherwise it is the new name. Missing folders are made. Archiving"
    " makes a zip file and keeps the originals. It cannot overwrite or delete a file.",
)
def files(
    context: ToolContext,
    action: Literal["list", "read", "move", "copy", "archive"],
    paths: Annotated[list[str] | None, Field(max_length=200, description="files or folders")] = None,
    to: Annotated[str, Field(description="a folder, a new name, or the zip file")] = "",
    pattern: Annotated[str, Field(description="to list matches in subfolders too, such as *.pdf")] = "",
    *,
    start: Annotated[int, Field(ge=0, description="the character to read from")] = 0,
) -> str:
    """List, read, move, rename, copy or zip files."""
    deadline = Deadline(context.timeout)
    try:
        folders = Folders(context.settings)
        if action == "list":
            places = [folders.find(each) for each in paths or map(str, context.settings.folders)]
            return storable("\n\n".join(_list(context, folders, place, pattern, deadline) for place in places))
        if action == "read":
            return _read(context, folders, paths or [], start)
        if not paths or not to or pattern:
            raise Refused(f"To {action}, give `paths` and `to`, and no `pattern`.")
        sources = list(dict.fromkeys(folders.source(each, is_leaving=action == "move") for each in paths))
        if nested := [each for each in sources if set(each.parents) & set(sources)]:
            raise Refused(f"{shown(nested[0])} is inside another of the paths.")
        if len({source.name for source in sources}) < len(sources):
            raise Refused("Two of the paths have the same name.")
        if action == "archive":
            return _archive(folders, sources, to, deadline)
        return _move_or_copy(folders, sources, to, deadline, is_move=action == "move")
    except OSError as error:
        raise Unavailable(f"Nothing was changed: {_reason(error)}.") from None


def _read(context: ToolContext, folders: Folders, paths: Sequence[str], start: int) -> str:
    if len(paths) != 1:
        raise Refused("To read, give one path.")
    path = folders.source(paths[0], is_leaving=False)
    tuning = context.settings.attachments
    if not path.is_file():
        raise Refused(f"{shown(path)} is a folder. List it.")
    try:
        if path.stat().st_size > tuning.largest:
            raise Unreadable(attachments.too_large(tuning.largest))
        text = documents.read(path.read_bytes(), path.name, tuning)
    except Unreadable as refusal:
        raise Refused(f"{shown(path)} cannot be read: {refusal}.") from None
    if start >= len(text):
        raise Refused(f"It has only {len(text)} characters.")
    end = start + _LONGEST_READ
    heading = f"[Characters {start} to {end} of {len(text)}. Read on with start={end}.]\n" if end < len(text) else ""
    return heading + text[start:end]


def _list(context: ToolContext, folders: Folders, place: Path, pattern: str, deadline: Deadline) -> str:
    if not place.exists():
        raise Refused(f"{shown(place)} does not exist.")
    if not place.is_dir():
        return _row(context, place, place.stat(), str(place))
    wanted = pattern.casefold().removeprefix("**/") if set(pattern) & set("*?[") else f"*{pattern.casefold()}*"
    found = []
    waiting = [place]
    is_whole = True
    while waiting and not deadline.has_passed:
        folder = waiting.pop()
        try:
            for path in folder.iterdir():
                is_folder = path.is_dir() and not path.is_symlink()
                if path.name.startswith(".") or (is_folder and folders.is_own(path)):
                    continue
                if fnmatch.fnmatchcase(path.name.casefold(), wanted):
                    found.append((path, path.lstat()))
                if pattern and is_folder:
                    waiting.append(path)
        except OSError:
            if folder == place:
                raise
            is_whole = False
    found.sort(key=lambda each: (-each[1].st_mtime, each[0]))
    rows = [_row(context, path, about, str(path.relative_to(place))) for path, about in found[:_MOST_LISTED]]
    heading = f"{place}: {pluralize(len(found), 'item')}"
    if len(rows) < len(found):
        heading += f", of which these are the newest {len(rows)}"
    if waiting or not is_whole:
        heading += " (some folders could not be searched)"
    return "\n".join([heading, *rows])


def _row(context: ToolContext, path: Path, about: os.stat_result, name: str) -> str:
    name = name if name.isprintable() else repr(name)
    if path.is_symlink():
        return f"{name} (link)"
    changed = f"{datetime.fromtimestamp(about.st_mtime, context.zone):%Y-%m-%d %H:%M}"
    return f"{name}/ ({changed})" if path.is_dir() else f"{name} ({pluralize(about.st_size, 'byte')}, {changed})"


def _move_or_copy(folders: Folders, sources: Sequence[Path], to: str, deadline: Deadline, *, is_move: bool) -> str:
    place = folders.find(to)
    is_folder = place.is_dir() or to.endswith("/") or len(sources) > 1
    targets = {source: _free_path(folders, place / source.name if is_folder else place, sources) for source in sources}
    verb, carry = ("Moved", copying.move) if is_move else ("Copied", copying.copy)
    done: list[str] = []
    for source, target in targets.items():
        try:
            with _check_space(target):
                deadline.left()
                remark = carry(source, target, deadline)
        except OSError as error:
            if not done:
                raise
            rest = ", ".join(each.name for each in sources[len(done) :])
            return storable("\n".join([f"Only partly done: {_reason(error)}. Not {verb.lower()}: {rest}.", *done]))
        done.append(f"{verb} {source} to {target}.{remark}")
    return storable("\n".join(done))


def _archive(folders: Folders, sources: Sequence[Path], to: str, deadline: Deadline) -> str:
    place = folders.find(to)
    if place.is_dir() or to.endswith("/"):
        place /= sources[0].name if len(sources) == 1 else "archive"
    target = _free_path(folders, place if place.suffix.lower() == ".zip" else Path(f"{place}.zip"), sources)
    with _check_space(target):
        remark = copying.archive(sources, target, deadline)
    names = ", ".join(source.name for source in sources)
    return storable(f"Made {target} of {names}. The originals are still there.{remark}")


def _free_path(folders: Folders, target: Path, sources: Sequence[Path]) -> Path:
    if os.path.lexists(target):
        raise Refused(f"{shown(target)} exists already, and I overwrite nothing. Choose another name.")
    if files_in_the_way := [each for each in target.parents if each.is_file()]:
        raise Refused(f"{shown(files_in_the_way[0])} is a file, not a folder.")
    if any(is_within(target, source) for source in sources):
        raise Refused("A folder cannot go inside itself.")
    return folders.find(str(target))


@contextmanager
def _check_space(target: Path) -> Iterator[None]:
    missing = [each for each in target.parents if not each.exists()]
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError:
        for folder in missing:
            with suppress(OSError):
                folder.rmdir()
        raise


def _reason(error: OSError) -> str:
    return "it took too long" if isinstance(error, TimeoutError) else (error.strerror or "the disk failed").lower()

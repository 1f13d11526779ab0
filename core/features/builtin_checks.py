"""Whether each built-in tool would work, found out without sending, searching for or changing anything."""

import os
import shlex
from collections.abc import Callable, Iterator

from core.agent.request import Refused
from core.agent.tools import Unavailable
from core.config.settings import Settings
from core.features import builtin_tools
from core.features.calendar import caldav
from core.features.host_tools import run_command
from core.features.host_tools.folders import Folders
from core.features.mail import smtp
from core.features.web import searxng
from core.net.deadline import Deadline

_PATIENCE = 10  # seconds for each server


def check(settings: Settings, only: str | None = None) -> Iterator[tuple[str, str | None]]:
    """For each tool that is switched on, its name, and its problem with the remedy."""
    for tool in builtin_tools.configured(settings):
        if only not in (None, tool.name):
            continue
        try:
            _CHECKS[tool.name](settings)
        except (Refused, Unavailable) as problem:
            yield tool.name, str(problem)
        else:
            yield tool.name, None


def _email(settings: Settings) -> None:
    assert settings.smtp_url
    with smtp.session(settings.smtp_url, _PATIENCE):
        pass


def _calendar(settings: Settings) -> None:
    with Deadline(_PATIENCE) as deadline:
        _ = caldav.Server(settings, deadline).calendar


def _files(settings: Settings) -> None:
    folders = Folders(settings)
    for root in folders.roots:
        if not os.access(root, os.R_OK | os.X_OK) or not root.is_dir():
            raise Unavailable(f"{root} is not a folder that this user can read. Make it, or correct BETHINK_FOLDERS.")
        if folders.is_own(root):
            raise Unavailable(f"{root} is Bethink's own data, which it never touches. Remove it from BETHINK_FOLDERS.")


def _commands(settings: Settings) -> None:
    for entry in settings.commands:
        run_command.program(shlex.split(entry)[0])


_CHECKS: dict[str, Callable[[Settings], None]] = {
    "search_web": lambda settings: searxng.check(settings, _PATIENCE),
    "read_page": lambda settings: None,  # It has no server of its own.
    "send_email": _email,
    "calendar": _calendar,
    "files": _files,
    "run_command": _commands,
}

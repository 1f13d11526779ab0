"""Declares the host tools feature."""

import os
import shlex

from core.agent.toolbox import BuiltinTool
from core.agent.tools import Unavailable
from core.config.settings import Settings
from core.feature import Feature
from core.features.host_tools import run_command
from core.features.host_tools.files import files
from core.features.host_tools.folders import Folders


def _check_folders(settings: Settings) -> None:
    folders = Folders(settings)
    for root in folders.roots:
        if not os.access(root, os.R_OK | os.X_OK) or not root.is_dir():
            raise Unavailable(f"{root} is not a folder that this user can read. Make it, or correct BETHINK_FOLDERS.")
        if folders.is_own(root):
            raise Unavailable(f"{root} is Bethink's own data, which it never touches. Remove it from BETHINK_FOLDERS.")


def _check_programs(settings: Settings) -> None:
    for entry in settings.commands:
        run_command.program(shlex.split(entry)[0])


FEATURE = Feature(
    name="host_tools",
    builtin_tools=[
        BuiltinTool(
            files,
            lambda settings: bool(settings.folders),
            check=_check_folders,
            limits=lambda settings: f"Only inside {', '.join(map(str, settings.folders))}.",
        ),
        BuiltinTool(
            run_command.run_command,
            lambda settings: bool(settings.commands),
            check=_check_programs,
            limits=lambda settings: f"Only these: {run_command.listed(settings.commands)}.",
        ),
    ],
)

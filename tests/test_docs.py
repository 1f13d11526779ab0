"""The docs name what is public, so they must not drift from the code."""

import re
from pathlib import Path

from cli import config
from core.settings import Settings
from core.skills.catalogue import COMMANDS
from core.tuning import Table

DOCS = Path(__file__).parents[1] / "docs"


def test_the_commands_page_is_the_command_table():
    rows = [line for line in (DOCS / "commands.md").read_text().splitlines() if line.startswith("| `/")]
    assert rows == [f"| `{command.usage.replace('|', chr(92) + '|')}` | {command.summary} |" for command in COMMANDS]


def test_the_settings_page_names_every_setting_and_no_other(settings):
    public = {
        config.variable(name) for name in Settings.model_fields if not isinstance(getattr(settings, name), Table | dict)
    }
    public.remove("BETHINK_LEFT_OUT")
    first_cells = "".join(re.findall(r"^\| (`.*?) \|", (DOCS / "settings.md").read_text(), re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", first_cells)) == public

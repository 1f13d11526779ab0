"""Which built-in tools the settings switch on."""

from dataclasses import replace

from core.act.tools import OutsideTool
from core.settings import Settings
from core.tools.builtin import commands
from core.tools.builtin.calendar import calendar
from core.tools.builtin.files import files
from core.tools.builtin.mail import send_email
from core.tools.builtin.page import read_page
from core.tools.builtin.search import search_web


def configured(settings: Settings) -> list[OutsideTool]:
    switches = [
        (search_web, settings.searxng_url),
        (read_page, settings.read_pages),
        (send_email, settings.smtp_url),
        (calendar, settings.caldav_url),
        (_adding(files, f"Only inside {', '.join(map(str, settings.folders))}."), settings.folders),
        (_adding(commands.run_command, f"Only these: {commands.listed(settings.commands)}."), settings.commands),
    ]
    return [tool for tool, is_on in switches if is_on]


def _adding(tool: OutsideTool, sentence: str) -> OutsideTool:
    return replace(tool, schema=replace(tool.schema, description=f"{tool.schema.description} {sentence}"))

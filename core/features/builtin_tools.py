"""Which built-in tools the settings switch on."""

from dataclasses import replace

from core.agent.tools import ExternalTool
from core.config.settings import Settings
from core.features.calendar.tools import calendar
from core.features.host_tools import run_command
from core.features.host_tools.files import files
from core.features.mail.tools import send_email
from core.features.web.page import read_page
from core.features.web.search import search_web


def configured(settings: Settings) -> list[ExternalTool]:
    switches = [
        (search_web, settings.searxng_url),
        (read_page, settings.read_pages),
        (send_email, settings.smtp_url),
        (calendar, settings.caldav_url),
        (_adding(files, f"Only inside {', '.join(map(str, settings.folders))}."), settings.folders),
        (_adding(run_command.run_command, f"Only these: {run_command.listed(settings.commands)}."), settings.commands),
    ]
    return [tool for tool, is_on in switches if is_on]


def _adding(tool: ExternalTool, sentence: str) -> ExternalTool:
    return replace(tool, schema=replace(tool.schema, description=f"{tool.schema.description} {sentence}"))

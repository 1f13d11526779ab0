"""Declares the calendar feature."""

from core.agent.toolbox import CHECK_TIMEOUT, BuiltinTool
from core.config.settings import Settings
from core.feature import Feature
from core.features.calendar.tools import calendar
from core.net.deadline import Deadline


def _find_calendar(settings: Settings) -> None:
    from core.features.calendar import caldav  # Loaded only where a calendar is set up.

    with Deadline(CHECK_TIMEOUT) as deadline:
        _ = caldav.Server(settings, deadline).calendar


FEATURE = Feature(
    name="calendar",
    builtin_tools=[BuiltinTool(calendar, lambda settings: bool(settings.caldav_url), check=_find_calendar)],
)

"""Declares the calendar feature."""

from core.agent.toolbox import CHECK_TIMEOUT, BuiltinTool
from core.config.settings import Settings
from core.db.tables import UNDER_WAY, ByParent, Table
from core.feature import Feature, Job
from core.features.calendar import undoing
from core.features.calendar.tools import calendar
from core.net.deadline import Deadline


def _find_calendar(settings: Settings) -> None:
    from core.features.calendar import caldav  # Loaded only where a calendar is set up.

    with Deadline(CHECK_TIMEOUT) as deadline:
        _ = caldav.Server(settings, deadline).calendar


FEATURE = Feature(
    name="calendar",
    buttons={"calendar.undo": undoing.press},
    jobs=[Job(undoing.JOB_KIND, undoing.run, is_timed=True)],
    tables=[Table("calendar_undos", ByParent("conversations"), UNDER_WAY)],
    builtin_tools=[BuiltinTool(calendar, lambda settings: bool(settings.caldav_url), check=_find_calendar)],
)

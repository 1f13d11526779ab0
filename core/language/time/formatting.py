"""Times as Bethink writes them, by the habit of the present locale."""

import re
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from babel import dates

from core.base.i18n import ENGLISH, current_locale

_FIXED_OFFSET = re.compile(r"Etc/GMT([+-])([1-9]\d?)")
_UTC = re.compile(r"Etc/.*|UTC|UCT|GMT.*|Universal|Zulu|Greenwich")


def format_time(instant: datetime, zone: ZoneInfo) -> str:
    """Format an instant as "Fri 15 Jan 2027, 08:00"."""
    local = instant.astimezone(zone)
    pattern: str = current_locale().datetime_formats["medium"]
    return pattern.replace("'", "").format(format_clock(local.time()), format_date(local.date()))


def format_time_with_zone(instant: datetime, zone: ZoneInfo) -> str:
    return f"{format_time(instant, zone)} ({format_zone(zone)})"


def format_date(day: date, *, weekday: bool = True, year: bool = True) -> str:
    """Format a day as "Fri 15 Jan 2027"."""
    if _is_plain_english():
        pattern = " ".join(filter(None, ["EEE" if weekday else "", "d MMM", "y" if year else ""]))
        return dates.format_date(day, pattern, ENGLISH)
    skeleton = "".join(["y" if year else "", "MMM", "E" if weekday else "", "d"])
    return _with_plain_spaces(dates.format_skeleton(skeleton, datetime.combine(day, time()), locale=current_locale()))


def format_local_date(instant: datetime, zone: ZoneInfo) -> str:
    """Return the date that an instant has in a zone, without its weekday."""
    return format_date(instant.astimezone(zone).date(), weekday=False)


def format_day_in_full(day: date) -> str:
    """Format a day as "Friday, 15 January"."""
    if _is_plain_english():
        return dates.format_date(day, "EEEE, d MMMM", ENGLISH)
    locale = current_locale()
    named_day = dates.format_skeleton("MMMMd", datetime.combine(day, time()), locale=locale)
    return f"{dates.format_date(day, 'EEEE', locale)}, {named_day}"


def format_day_and_month(day: date) -> str:
    """Format a day as "15 January"."""
    if _is_plain_english():
        return dates.format_date(day, "d MMMM", ENGLISH)
    return _with_plain_spaces(dates.format_skeleton("MMMMd", datetime.combine(day, time()), locale=current_locale()))


def format_clock(clock: time) -> str:
    """Format a time of day as "08:00" or "8:00 AM"."""
    if _is_plain_english():
        return f"{clock:%H:%M}"
    return _with_plain_spaces(dates.format_time(clock.replace(tzinfo=None), "short", locale=current_locale()))


def format_weekday(weekday: int) -> str:
    """Return a weekday's name as it stands alone. Monday is 0."""
    return str(dates.get_day_names("wide", "stand-alone", current_locale())[weekday])


def format_month(month: int) -> str:
    return str(dates.get_month_names("wide", "stand-alone", current_locale())[month])


def format_zone(zone: ZoneInfo) -> str:
    """Return a zone's name. Those under Etc are shown as offsets, which their names give with the sign reversed."""
    if offset := _FIXED_OFFSET.fullmatch(zone.key):
        return f"UTC{'-' if offset[1] == '+' else '+'}{offset[2]}"
    return "UTC" if _UTC.fullmatch(zone.key) else zone.key


def _is_plain_english() -> bool:
    """Return whether it is English of no country, or of one with a 24-hour clock. CLDR takes the first for American."""
    locale = current_locale()
    return locale.language == ENGLISH and (not locale.territory or "H" in locale.time_formats["short"].pattern)


def _with_plain_spaces(text: str) -> str:
    """Replace CLDR's narrow spaces, so that a time can be searched for as it would be typed."""
    return " ".join(text.split())

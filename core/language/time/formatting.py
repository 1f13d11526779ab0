"""Times as Bethink writes them."""

from datetime import datetime
from zoneinfo import ZoneInfo


def format_time(instant: datetime, zone: ZoneInfo, *, seconds: bool = False) -> str:
    """Format an instant as "Fri 15 Jan 2027, 08:00"."""
    local = instant.astimezone(zone)
    text = f"{local:%a} {local.day} {local:%b %Y, %H:%M}"
    if seconds and local.second:
        text += f":{local:%S}"
    return text


def format_time_with_zone(instant: datetime, zone: ZoneInfo, *, seconds: bool = False) -> str:
    return f"{format_time(instant, zone, seconds=seconds)} ({zone.key})"

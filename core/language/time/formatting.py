"""Times as Bethink writes them."""

from datetime import datetime
from zoneinfo import ZoneInfo


def spell(instant: datetime, zone: ZoneInfo, *, seconds: bool = False) -> str:
    """Format an instant as "Fri 15 Jan 2027, 08:00"."""
    local = instant.astimezone(zone)
    text = f"{local:%a} {local.day} {local:%b %Y, %H:%M}"
    if seconds and local.second:
        text += f":{local:%S}"
    return text


def spell_with_zone(instant: datetime, zone: ZoneInfo, *, seconds: bool = False) -> str:
    return f"{spell(instant, zone, seconds=seconds)} ({zone.key})"

"""Times as Bethink writes them."""

from datetime import datetime
from zoneinfo import ZoneInfo


def spell(instant: datetime, zone: ZoneInfo, *, seconds: bool = False) -> str:
    """Such as "Fri 15 Jan 2027, 08:00"."""
    local = instant.astimezone(zone)
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M}" + (f":{local:%S}" if seconds and local.second else "")


def spell_with_zone(instant: datetime, zone: ZoneInfo, *, seconds: bool = False) -> str:
    return f"{spell(instant, zone, seconds=seconds)} ({zone.key})"

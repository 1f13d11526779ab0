"""Time zones by the names that people give them."""

from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones


@cache
def _by_name() -> dict[str, str]:
    keys = sorted(available_timezones() - {"localtime", "Factory"})
    cities = {key.rpartition("/")[2].lower(): key for key in reversed(keys) if not key.startswith("Etc/")}
    return cities | {key.lower(): key for key in keys}


def find_zone(name: str) -> ZoneInfo | None:
    """An IANA zone, or the city that one is named after."""
    key = _by_name().get("_".join(name.lower().split()))
    return ZoneInfo(key) if key else None


def instant(wall: datetime, zone: ZoneInfo) -> datetime:
    """A time in a gap moves forward by the gap; in a fold, it is the first of the two."""
    return wall.replace(tzinfo=zone, fold=0).astimezone(UTC)

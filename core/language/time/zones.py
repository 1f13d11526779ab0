"""Time zones by the names that people give them."""

import re
import unicodedata
import zlib
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from babel import Locale

from core.base import geohash
from core.base.i18n import LANGUAGES
from core.language.time.places import FOREIGN_NAMES, PLACES

# People write EST all year round, so an abbreviation stands for a region and follows its clock changes.
_REGIONS = {
    "UTC": "utc gmt z zulu",
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cst cdt central",
    "America/Denver": "mt mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific",
    "America/Anchorage": "akst akdt",
    "America/Halifax": "ast adt",
    "America/Sao_Paulo": "brt",
    "Pacific/Honolulu": "hst",
    "Europe/London": "bst",
    "Europe/Berlin": "cet cest",
    "Europe/Athens": "eet eest",
    "Europe/Moscow": "msk",
    "Africa/Johannesburg": "sast",
    "Asia/Karachi": "pkt",
    "Asia/Kolkata": "ist",
    "Asia/Jakarta": "wib",
    "Asia/Singapore": "sgt",
    "Asia/Hong_Kong": "hkt",
    "Asia/Tokyo": "jst",
    "Asia/Seoul": "kst",
    "Australia/Perth": "awst",
    "Australia/Adelaide": "acst acdt",
    "Australia/Sydney": "aest aedt aet",
    "Pacific/Auckland": "nzst nzdt nzt",
}
ABBREVIATIONS = {name: key for key, names in _REGIONS.items() for name in names.split()}

_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]) ?([0-9]{1,2})(?::?([0-9]{2}))?")
# The database has fixed offsets for whole hours only. These places keep theirs all year.
_ODD_OFFSETS = {
    "+3:30": "Asia/Tehran",
    "+4:30": "Asia/Kabul",
    "+5:30": "Asia/Kolkata",
    "+5:45": "Asia/Kathmandu",
    "+6:30": "Asia/Yangon",
    "+9:30": "Australia/Darwin",
    "-9:30": "Pacific/Marquesas",
}


def find_zone(name: str) -> ZoneInfo | None:
    """Find a zone by its IANA name, a large city, a country that has one, an abbreviation, or an offset like UTC+2."""
    plain = _normalised(name[:100])
    offset = _OFFSET.fullmatch(name.strip().lower())
    key = _by_offset(*offset.groups("00")) if offset else _by_name().get(plain.removesuffix(" time"))
    return ZoneInfo(key) if key else None


def find_zone_in_any_language(name: str) -> ZoneInfo | None:
    """Find a zone as `find_zone` does, or by a city's or a country's name in another of Bethink's languages."""
    return find_zone(name) or find_zone(_english_names().get(_normalised(name[:100]), ""))


def zones_near(place: tuple[float, float], now: datetime, most: int = 3) -> list[ZoneInfo]:
    """Return the zones of the nearest cities that the database names, one for each time that it could be there now."""

    def degrees(sign: str, digits: str, whole: int) -> float:
        value = int(digits[:whole]) + int(digits[whole : whole + 2]) / 60
        return -value if sign == "-" else value

    distances = {}
    for _, written, key, *_ in _table("zoneinfo/zone.tab"):
        north, east = re.findall(r"([+-])(\d+)", written)
        distances[key] = geohash.kilometres(place, (degrees(north[0], north[1], 2), degrees(east[0], east[1], 3)))
    farthest = 3 * min(distances.values())
    near = [key for key, distance in distances.items() if distance <= farthest]
    by_offset: dict[timedelta | None, ZoneInfo] = {}
    for key in sorted(near, key=lambda key: distances[key]):
        by_offset.setdefault(now.astimezone(ZoneInfo(key)).utcoffset(), ZoneInfo(key))
    return list(by_offset.values())[:most]


def number_of(key: str) -> int:
    """Return the number that names a zone on a button, which holds only numbers."""
    return zlib.crc32(key.encode())


def from_number(number: int) -> ZoneInfo | None:
    return next((ZoneInfo(key) for (key,) in _table("zones") if number_of(key) == number), None)


def from_wall_clock(wall: datetime, zone: ZoneInfo) -> datetime:
    """Return the instant of a time on the wall clock.

    One in a gap moves forward by the gap; in a fold, it is the first of the two.
    """
    return wall.replace(tzinfo=zone, fold=0).astimezone(UTC)


def wall_clock(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment.astimezone(zone).replace(tzinfo=None)


def _by_offset(sign: str, hours: str, minutes: str) -> str | None:
    if minutes != "00":
        return _ODD_OFFSETS.get(f"{sign}{int(hours)}:{minutes}")
    # The signs of the Etc zones are the other way round.
    return _by_name().get(_normalised(f"Etc/GMT{-int(sign + hours):+}")) if int(hours) else "UTC"


def _normalised(name: str) -> str:
    letters = (letter for letter in unicodedata.normalize("NFKD", name.lower()) if not unicodedata.combining(letter))
    return " ".join(re.sub(r"_|-(?!\d)", " ", "".join(letters).replace(".", "").replace("&", "and")).split())


def _table(name: str) -> list[list[str]]:
    lines = files("tzdata").joinpath(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


@cache
def _by_name() -> dict[str, str]:
    keys = sorted(key for (key,) in _table("zones") if key != "Factory")
    of_country = defaultdict(list)
    for code, _, key, *_ in _table("zoneinfo/zone.tab"):
        of_country[code].append(key)
    current = [key for country in of_country.values() for key in country]
    names = {key.rpartition("/")[2]: key for key in [*reversed(keys), *current] if not key.startswith("Etc/")}
    names |= {name: of_country[code][0] for code, name in _table("zoneinfo/iso3166.tab") if len(of_country[code]) == 1}
    names |= {key: key for key in keys if "/" in key}
    names |= {name: key for key, places in PLACES.items() for name in places.split(", ")} | ABBREVIATIONS
    return {
        _normalised(name): key
        for name, key in names.items()
        if name not in ("Georgia", "East", "West", "North", "South")
    }


@cache
def _english_names() -> dict[str, str]:
    """Return what `find_zone` knows a place as, by its names in CLDR."""
    countries = Locale("en").territories
    names = dict(FOREIGN_NAMES)
    for locale in map(Locale.parse, LANGUAGES):
        names |= {name: countries[code] for code, name in locale.territories.items() if code in countries}
        names |= {zone["city"]: key for key, zone in locale.time_zones.items() if "city" in zone}
    return {_normalised(name): english for name, english in names.items()}

"""The weather, from Open-Meteo."""

from typing import Annotated

from pydantic import BaseModel, Field

from core.agent.request import Refused
from core.agent.tools import ToolContext, external_tool
from core.base.i18n import N_
from core.base.text import fold, one_line
from core.features.web import consent, towns
from core.features.web.json_api import Service
from core.language.detection import guess_language

_DAILY = (
    "weather_code,temperature_2m_min,temperature_2m_max,precipitation_sum,precipitation_probability_max"
    ",wind_speed_10m_max"
)
_HOURLY = "weather_code,temperature_2m,precipitation_probability"
_HOURS = 48
_HOURS_APART = 3
_MOST_PLACES = 20
_MOST_OTHERS = 3
_COUNTRY_CODES = {"uk": "gb", "usa": "us", "uae": "ae"}
_REMEDY = "Try again later."
# The WMO's codes, by the first of each group.
_SKIES = {
    0: "clear", 1: "mainly clear", 2: "partly cloudy", 3: "overcast", 45: "fog", 51: "drizzle", 56: "freezing drizzle",
    61: "light rain", 63: "rain", 65: "heavy rain", 66: "freezing rain", 71: "light snow", 73: "snow",
    75: "heavy snow", 77: "snow grains", 80: "showers", 82: "violent showers", 85: "snow showers", 95: "thunderstorm",
    96: "thunderstorm with hail",
}  # fmt: skip

Series = dict[str, list[str | float | None]]


class _Place(BaseModel):
    name: str
    latitude: float
    longitude: float
    admin1: str = ""
    admin2: str = ""
    country: str = ""
    country_code: str = ""

    def fit(self, regions: str) -> int:
        """Return how many of these regions and countries it lies in."""
        own = {fold(name) for name in (self.admin1, self.admin2, self.country, self.country_code) if name}
        wanted = (fold(name).replace(".", "").strip() for name in regions.split(","))
        return sum(_COUNTRY_CODES.get(name, name) in own for name in wanted)

    @property
    def label(self) -> str:
        return one_line(", ".join(dict.fromkeys(filter(None, [self.name, self.admin1, self.country]))), 100)


class _Places(BaseModel):
    results: list[_Place] = []


class _Forecast(BaseModel):
    current: dict[str, str | float | None]
    hourly: Series
    daily: Series


@external_tool(
    "fetches",
    is_private=False,
    is_common=True,
    labels={"place": N_("Place"), "days": N_("Days")},
    reason_to_ask=consent.reason_to_ask_about_place,
    is_harmless=consent.is_named_place,
    triggers=("weather", "forecast", "will it rain", "need an umbrella", "how cold is it", "temperature outside"),
    guide="Use a town that the person has named, now or earlier. If you know of none, ask them.",
)
def weather(
    context: ToolContext,
    place: Annotated[str, Field(max_length=80, description="as the person wrote it; a country may follow a comma")],
    days: Annotated[int, Field(ge=1, le=16)] = 7,
) -> str:
    """Get the weather and the forecast for a town."""
    addresses = context.settings.services
    seconds = context.timeout / 2
    town, regions = towns.split(place)
    if not town:
        raise Refused("Give the town's name first.")
    guess = guess_language(town)
    language = guess.language if guess and not town.isascii() else "en"  # Names are matched in that language.
    wanted: dict[str, str | float] = {"name": towns.as_sent(town), "count": _MOST_PLACES, "language": language}
    places = Service("Open-Meteo", addresses.places, _REMEDY).get(_Places, wanted, seconds).results
    if not places:
        raise Refused("Open-Meteo knows no such place. Give the town's name alone, in its dictionary form.")
    found, *others = sorted(places, key=lambda each: -each.fit(regions))
    wanted = {"latitude": found.latitude, "longitude": found.longitude, "timezone": "auto", "forecast_days": days}
    wanted |= {"current": "weather_code,temperature_2m", "daily": _DAILY, "hourly": _HOURLY, "forecast_hours": _HOURS}
    forecast = Service("Open-Meteo", addresses.forecast, _REMEDY).get(_Forecast, wanted, seconds)
    lines = [found.label, "Times are on its own clock.", *_describe(forecast)]
    if regions.strip() and not found.fit(regions):
        lines.append("No place matched what follows the comma. If this one is wrong, give a two-letter country code.")
    if others:
        lines.append(f"Other places of that name: {'; '.join(each.label for each in others[:_MOST_OTHERS])}.")
    return "\n".join(lines)


def _describe(forecast: _Forecast) -> list[str]:
    now = forecast.current
    lines = [f"Now ({now['time']}): {_sky(now['weather_code'])}, {now['temperature_2m']} °C"]
    for time, code, degrees, chance in _rows(forecast.hourly, _HOURLY)[::_HOURS_APART]:
        lines.append(f"{time}: {_sky(code)}, {degrees} °C{_chance(chance)}")
    for day, code, low, high, rain, chance, wind in _rows(forecast.daily, _DAILY):
        lines.append(f"{day}: {_sky(code)}, {low} to {high} °C, {rain} mm{_chance(chance)}, wind up to {wind} km/h")
    return lines


def _rows(series: Series, names: str) -> list[tuple[str | float | None, ...]]:
    """Return a row for each time that has a forecast. The last days may have none."""
    rows = zip(*(series[name] for name in ("time", *names.split(","))), strict=False)
    return [row for row in rows if row[2] is not None]


def _sky(code: str | float | None) -> str:
    return _SKIES[max(first for first in _SKIES if first <= code)] if isinstance(code, float) else "unknown sky"


def _chance(percent: str | float | None) -> str:
    return f", {percent:.0f}% chance of rain or snow" if isinstance(percent, float) else ""

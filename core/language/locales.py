"""Locales: the names that people and platforms give them, and which one Bethink can serve."""

import re
from collections.abc import Iterable
from functools import cache
from zoneinfo import ZoneInfo

from babel import Locale, localedata
from babel.core import get_global

from core.base.i18n import ENGLISH, LANGUAGES, current_locale
from core.base.text import fold

_TAG = re.compile(r"(?P<language>[a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_](?P<territory>[a-z]{2}))?", re.IGNORECASE)
_WIDELY_SPOKEN = "ar bg ca cs da el fa fi he hi hr hu id it ja ko nb nl pl ro sk sr sv th tr uk vi".split()  # noqa: SIM905
_OTHER_NAMES = {"mandarin": "zh", "汉语": "zh", "普通话": "zh", "英文": "en", "castellano": "es"}


def normalize(tag: str) -> str | None:
    """Return a tag such as "pt-br" as "pt_BR", or None if it names no language."""
    match = _TAG.fullmatch(tag.strip())
    if match is None or not localedata.exists(language := match["language"].lower()):
        return None
    return f"{language}_{match['territory'].upper()}" if match["territory"] else language


def language_of(locale: str) -> str:
    return locale.partition("_")[0]


def find(name: str) -> str | None:
    """Return the locale that a person means by "German", "Deutsch", "alemán" or "en-GB"."""
    return find_by_name(name) or normalize(name)


def find_by_name(name: str) -> str | None:
    return _by_name().get(fold(name).strip(" .!"))


def display_name(locale: str, in_locale: str | None = None) -> str:
    """Return a language's name, in the present locale unless another is given."""
    reader = Locale.parse(in_locale) if in_locale else current_locale()
    language, _, territory = locale.partition("_")
    name: str = reader.languages.get(language, language)
    return f"{name} ({reader.territories.get(territory, territory)})" if territory else name


def best_served(wanted: Iterable[str], zone: ZoneInfo) -> str:
    """Return the first of the locales that Bethink has words for, or else English.

    Its country, which decides how times are written, is the first that is named with that language, or the zone's.
    """
    wanted = [*wanted, ENGLISH]
    language = next(language_of(each) for each in wanted if language_of(each) in LANGUAGES)
    of_zone = f"{language}_{get_global('zone_territories').get(zone.key)}"
    regional = (each for each in [*wanted, of_zone] if each.startswith(f"{language}_"))
    return next(filter(_exists, regional), language)


_exists = cache(localedata.exists)


@cache
def _by_name() -> dict[str, str]:
    """Return the languages by their names in each of Bethink's own, and the widely spoken ones by their own."""
    names = {fold(display_name(code, code)): code for code in _WIDELY_SPOKEN}
    for reader in map(Locale.parse, reversed(LANGUAGES)):
        for code, name in reader.languages.items():
            if locale := normalize(code):
                names[fold(name)] = locale
    return names | _OTHER_NAMES

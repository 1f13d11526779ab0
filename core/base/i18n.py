"""Bethink's own words, in the language of the chat that is being served.

Whoever starts work for a chat enters `speaking`. The catalogs are in configs/locales.
"""

import gettext
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from typing import Literal

from babel import Locale, lists, numbers
from babel.messages import mofile, pofile

ENGLISH = "en"
LANGUAGES = (ENGLISH, "de", "es", "fr", "pt", "ru", "zh")
"""Those that Bethink has its own words in."""

_ENDS_A_SENTENCE = re.compile(r"\{(?P<name>\w+)\}\.(?!\.)")
_locale: ContextVar[str] = ContextVar("locale", default=ENGLISH)


@contextmanager
def speaking(locale: str) -> Iterator[None]:
    """Use a locale of one of `LANGUAGES`, such as "de" or "en_US", while the block lasts."""
    token = _locale.set(locale)
    try:
        yield
    finally:
        _locale.reset(token)


def current_locale() -> Locale:
    return _parse(_locale.get())


def _(message: str, /, **values: object) -> str:
    """Translate a message, and fill in its `{names}`."""
    translated = _catalog(current_locale().language).gettext(message) if message else ""
    return _fill(translated, values) if values else translated


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Translate the form that goes with a count, and fill in `{count}` and its other names."""
    message = _catalog(current_locale().language).ngettext(singular, plural, count)
    return _fill(message, {"count": format_number(count), **values})


def pgettext(context: str, message: str, /, **values: object) -> str:
    """Translate a word that has several meanings, such as "Open". The context tells the translator which."""
    return _fill(_catalog(current_locale().language).pgettext(context, message), values)


def N_(message: str) -> str:  # noqa: N802 (gettext's name)
    """Mark a constant for the catalogs. It is passed to `_` where it is used."""
    return message


def format_number(number: float) -> str:
    return numbers.format_decimal(number, locale=current_locale())


def format_list(items: Sequence[str], style: Literal["standard", "or"] = "standard") -> str:
    """Join items as "a, b and c"."""
    locale = current_locale()
    return lists.format_list(items, style, "en_GB" if str(locale) == ENGLISH else locale)


def _fill(message: str, values: dict[str, object]) -> str:
    """Fill in a message's names. The dot of a last value such as "10:35 p.m." also ends its sentence."""

    def with_one_stop(ending: re.Match[str]) -> str:
        value = str(values.get(ending["name"]))
        return ending[0].removesuffix(".") if value.endswith(".") and value[-2:-1].isalpha() else ending[0]

    return _ENDS_A_SENTENCE.sub(with_one_stop, message).format(**values)


@cache
def _parse(locale: str) -> Locale:
    return Locale.parse(locale)


@cache
def _catalog(language: str) -> gettext.NullTranslations:
    if language == ENGLISH:
        return gettext.NullTranslations()
    compiled = io.BytesIO()
    with (files("configs") / "locales" / f"{language}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)

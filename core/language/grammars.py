"""The languages in which times and reminders are read with no model: those whose folder has a `grammar.py`."""

from core.base.i18n import format_list
from core.language.locales import display_name
from core.language.wording import Language

LANGUAGES = Language.by_language()


def starting_with(code: str) -> list[Language]:
    """Return them all, with this one first."""
    return sorted(LANGUAGES.values(), key=lambda language: language.code != code)


def format_languages() -> str:
    return format_list([display_name(code) for code in LANGUAGES])

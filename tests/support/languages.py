"""Bethink's own words, as a chat of some language gets them."""

from core.base import i18n


def in_language(language, message, **values):
    with i18n.speaking(language):
        return i18n._(message, **values)

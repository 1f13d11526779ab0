"""Why a file was not read."""

from core.base.i18n import _, format_number


class Unreadable(Exception):
    """A file could not be read. Its text says why, for the person."""


class Empty(Unreadable):
    pass


class Scanned(Unreadable):
    """A PDF has only pictures of its pages."""


def too_much_text(limit: int) -> str:
    return _("it has more than {limit} characters of text", limit=format_number(limit))

"""Why a file was not read."""


class Unreadable(Exception):
    """Says why, for the person."""

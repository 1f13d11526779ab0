"""Why a file was not read."""


class Unreadable(Exception):
    """A file could not be read. Its text says why, for the person."""

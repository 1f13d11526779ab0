"""Faults that whoever runs Bethink can fix."""


class Fault(Exception):
    """An error that is shown as one line with no traceback, so it names its cause and its remedy."""


def first_line(error: Exception) -> str:
    """Return as much of another library's error as fits in a fault."""
    return str(error).partition("\n")[0]

"""Faults that whoever runs Bethink can mend."""


class Fault(Exception):
    """Shown as one line with no traceback, so it names its cause and its remedy."""


def first_line(error: Exception) -> str:
    """As much of another library's error as fits in a fault."""
    return str(error).partition("\n")[0]

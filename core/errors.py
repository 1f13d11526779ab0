"""Faults that whoever runs Bethink can mend."""


class Fault(Exception):
    """Shown as one line with no traceback, so it names its cause and its remedy."""

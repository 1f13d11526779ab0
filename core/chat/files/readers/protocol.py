"""A reader takes a file on standard input, and writes its result or the reason for refusing it."""

import resource
import signal
import sys
from collections.abc import Callable

from core.base.i18n import speaking
from core.chat.files.errors import Scanned, Unreadable

REFUSALS = {3: Unreadable, 4: Scanned}
"""By the exit status that tells of each."""
_GRACE = 10  # seconds


def serve(read: Callable[[bytes, int], bytes]) -> None:
    size, seconds, locale = sys.argv[1:]
    signal.alarm(int(seconds) + _GRACE)  # Ends a reader whose parent was killed.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold the person's file.
    try:
        with speaking(locale):
            sys.stdout.buffer.write(read(sys.stdin.buffer.read(), int(size)))
    except Unreadable as refusal:
        sys.stdout.buffer.write(str(refusal).encode())
        sys.exit(next(status for status, kind in REFUSALS.items() if type(refusal) is kind))

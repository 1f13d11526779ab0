"""Logging to standard error, with every secret redacted."""

import logging
import re
import sys
import threading
from collections.abc import Iterable
from types import TracebackType

from core.config.settings import Settings

log = logging.getLogger("bethink")

# Whatever looks like a secret goes too: a bot token, even inside a URL, and the password in an address.
_SECRET_PATTERNS = r"\d{5,}(?::|%3A)[\w-]{20,}|(?<=/bot)\d+(?::|%3A)[\w-]+|(?<=://)[^/\s:@]*:[^/\s]+(?=@)"
_MIN_SECRET_LENGTH = 4
_OWN_LOGGERS = ("bethink", "bots", "cli", "core", "jobs", "web")


def redact(text: str, secrets: Iterable[str] = ()) -> str:
    known = sorted((secret for secret in secrets if len(secret) >= _MIN_SECRET_LENGTH), key=len, reverse=True)
    return re.sub("|".join([*map(re.escape, known), _SECRET_PATTERNS]), "[secret]", text)


class _RedactingHandler(logging.Handler):
    def __init__(self, secrets: set[str]) -> None:
        super().__init__()
        self.secrets = secrets
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))

    def emit(self, record: logging.LogRecord) -> None:
        try:
            # Looked up each time, because the terminal chat swaps it to keep its prompt whole.
            sys.stderr.write(redact(self.format(record), self.secrets) + "\n")
            sys.stderr.flush()
        except (OSError, ValueError, TypeError):
            return


def configure(settings: Settings, *, quiet: bool = False) -> None:
    """Set up logging. Libraries log only their warnings at any level, as their debug lines quote messages."""
    logging.basicConfig(level=logging.WARNING, handlers=[_RedactingHandler(settings.secrets())], force=True)
    logging.captureWarnings(capture=True)
    level = "ERROR" if quiet and settings.log_level == "info" else settings.log_level.upper()
    for name in _OWN_LOGGERS:
        logging.getLogger(name).setLevel(level)
    # It repeats, several times a second, an outage that Bethink reports itself.
    logging.getLogger("psycopg").setLevel(logging.ERROR)
    sys.excepthook = _log_crash
    threading.excepthook = lambda crash: _log_crash(crash.exc_type, crash.exc_value, crash.exc_traceback)


def add_secrets(secrets: set[str]) -> None:
    """Redact these too from now on. Earlier ones stay, since work that uses them may still be running."""
    for handler in logging.getLogger().handlers:
        if isinstance(handler, _RedactingHandler):
            handler.secrets = handler.secrets | secrets


def _log_crash(kind: type[BaseException], error: BaseException | None, traceback: TracebackType | None) -> None:
    log.critical("crashed", exc_info=(kind, error or kind(), traceback))

"""What every format is read into, and how a row that cannot be read is reported."""

import hashlib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel, ConfigDict, ValidationError

from core.base.audience import Origin
from core.base.errors import Fault

KEY_SQL = "coalesce(m.import_key, sha256(convert_to(m.id || '/' || extract(epoch FROM m.at), 'UTF8')))"
"""The key of the stored message `m`. One that was said here has a key too, so that it is known in an export."""

CUT = "\ufdd0cut\ufdd1"
"""Stands where a text that is past the limit was cut short. Unicode keeps these characters for such uses."""


@dataclass(frozen=True)
class Row:
    key: bytes
    """The same whenever this message is imported, and different for every other."""
    conversation: str
    id: str | None
    speaker: str | None
    origin: Origin
    text: str
    at: datetime
    quote: str = ""
    attachments: tuple[str, ...] = ()
    searchable: bool = True
    rests_on_forgotten: bool = False
    bare_text: str = ""
    """The text as release 0.1.0 read it, and so as it may have been forgotten."""
    corrects_time: bool = False
    """If it is already there with another date, this one is right."""

    @property
    def size(self) -> int:
        """Its characters, apart from `bare_text`."""
        return sum(
            map(len, (self.conversation, self.id or "", self.speaker or "", self.text, self.quote, *self.attachments))
        )


class Lenient(BaseModel):
    """Part of a file. Programs disagree on whether an id is a number or a string."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


def keyword(value: object) -> object:
    """Return a name or keyword without the differences of case, width and punctuation that typing brings."""
    return unicodedata.normalize("NFKC", value).casefold().strip(".: ") if isinstance(value, str) else value


class Unreadable(Fault):
    def __init__(self, place: str, problem: str) -> None:
        self.place = place
        self.problem = problem.rstrip(".")
        super().__init__(f"{self.place}: {self.problem}. Nothing was imported.")


def key_of(*parts: object) -> bytes:
    return hashlib.sha256("\0".join(map(str, parts)).encode(errors="replace")).digest()


@contextmanager
def located(place: str) -> Iterator[None]:
    """Blame `place` for a value that is refused inside."""
    try:
        yield
    except ValidationError as error:
        issue = error.errors()[0]
        field = ".".join(map(str, issue["loc"]))
        if issue["type"] == "missing":
            raise Unreadable(place, f'"{field}" is missing') from None
        problem = "it should be a JSON object" if issue["type"] == "model_type" else issue["msg"]
        raise Unreadable(place, f'"{field}": {problem}' if field else problem) from None
    except (ValueError, OverflowError, RecursionError) as error:
        raise Unreadable(place, str(error)) from None

"""WhatsApp's exported chat. A message opens with its time and sender, and runs on until the next one does.

Android writes `02/03/2026, 09:15 - Ada: Hi`, and iOS `[02/03/2026, 09:15:07] Ada: Hi`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC

from core.features.personal_data.importers import limits, whatsapp_times
from core.features.personal_data.importers.dates import DateOrder
from core.features.personal_data.importers.files import File
from core.features.personal_data.importers.importer import Importer
from core.features.personal_data.importers.left_out import Reason
from core.features.personal_data.importers.rows import Row, Unreadable, key_of, located
from core.features.personal_data.importers.whatsapp_times import Stamp

_MARK = "\u200e"  # iOS puts it before whatever the app wrote, in every language.
_INVISIBLE = re.compile("[\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069\ufeff]")
_OPENINGS = {
    "ios": re.compile(r"\W{0,4}?\[([^\]]{10,60})\]:?\s"),
    "android": re.compile(r"(?=\D{0,8}+\d)(.{10,60}?)\s[-–]\s"),
    "early ios": re.compile(r"(?=\D{0,8}+\d)(.{10,60}?):\s"),
}
_SENDER = re.compile(r"([^\n]{1,100}?):(?:[ \u00a0]|$)")
_QUOTED_TITLE = re.compile(r"\s[\"“„«][^\"“”»]*$|\s(from|to|group) [\"“]")  # A group's name may hold a colon.
_PLACEHOLDER = re.compile(r"<(?=[^<>]*[ \x80-\uffff])[^\W\d][^<>=/]{1,120}>|null")
_ATTACHED = re.compile(
    rf"([A-Z]{{3}}-\d{{8}}-WA\d+\S*|{_MARK}.{{1,250}}\.\w{{2,5}}) \([^()]{{2,40}}\)|.{{1,250}} \(file attached\)"
)
_OMITTED = re.compile(r"(image|video|audio|sticker|GIF|document|Contact card|video note) omitted")
_APPS_ENDING = re.compile(rf"{_MARK}(<[^<>]{{1,300}}>|[^{_MARK}\n]{{1,40}})\Z")
_EDITED = re.compile(
    rf"{_MARK}<[^<>]{{1,300}}>\Z|<[^<>]{{0,40}}(edit|bearbeitet|modifi|bewerkt|измен|düzenlen)[^<>]{{0,40}}>\Z"
)
_DELETED = {
    *("this message was deleted", "you deleted this message", "diese nachricht wurde gelöscht"),
    *("du hast diese nachricht gelöscht", "se eliminó este mensaje", "eliminaste este mensaje"),
    *("ce message a été supprimé", "vous avez supprimé ce message", "mensagem apagada"),
    *("questo messaggio è stato eliminato", "dit bericht is verwijderd", "данное сообщение удалено"),
}
_LINES_BEFORE_THE_FIRST = 10


@dataclass
class _Entry:
    line_number: int
    style: str
    stamp: Stamp
    is_marked: bool
    """On iOS, that it has a file."""
    lines: list[str] = field(default_factory=list)
    size: int = 0


def is_chat(file: File) -> bool:
    with file.open(is_preview=True) as text:
        lines = [line for line in text.read().split("\n") if line.strip()]
    for style in _OPENINGS:
        if any(_opening(line, style) for line in lines[:_LINES_BEFORE_THE_FIRST]):
            return any(_SENDER.match(opening[1]) for line in lines if (opening := _opening(line, style)))
    return False


def read(file: File, importer: Importer) -> Iterator[Row]:
    order = importer.date_order or _find_order(file, importer)
    seen: Counter[bytes] = Counter()
    conversation = ""
    for entry in _entries(file):
        if isinstance(entry, int):
            fault = Unreadable(f"{file.path}, line {entry}", "it comes before the first message")
            importer.left_out.add(Reason.UNREADABLE, fault)
            continue
        said = _said(entry)
        if isinstance(said, Reason):
            importer.left_out.add(said)
            continue
        with importer.left_out.attempt(f"{file.path}, line {entry.line_number}"):
            speaker, text = said
            local = entry.stamp.local_time(order, importer.now)
            # The same in any date order and zone, and from a phone that writes no seconds.
            when = (*sorted((local.year % 100, local.month, local.day)), local.hour, local.minute)
            content = key_of("whatsapp", speaker, *when, " ".join(text.split()))
            seen[content] += 1
            conversation = conversation or f"whatsapp/{content.hex()[:16]}"
            yield Row(
                key=key_of(content.hex(), seen[content]),
                conversation=conversation,
                id=None,
                speaker=speaker,
                origin="member" if speaker == "You" or importer.is_called(speaker) else "outside",
                text=text,
                at=local.replace(tzinfo=importer.zone).astimezone(UTC),
                corrects_time=importer.date_order is not None or not importer.assumptions,
            )


def _find_order(file: File, importer: Importer) -> DateOrder:
    stamps = (entry.stamp for entry in _entries(replace(file, on_read=None)) if isinstance(entry, _Entry))
    with located(str(file.path)):
        order, assumption = whatsapp_times.date_order(stamps, importer.now)
    if assumption:
        importer.assumptions.append(assumption)
    return order


def _visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def _opening(line: str, style: str) -> tuple[Stamp, str] | None:
    """Return the time that opens a line, and the rest of the line."""
    if not (found := _OPENINGS[style].match(line)):
        return None
    stamp = whatsapp_times.parse(" ".join(_visible(found[1]).split()))
    return (stamp, line[found.end() :]) if stamp else None


def _entries(file: File) -> Iterator[_Entry | int]:
    """Yield each message, and the number of each line before the first.

    A file keeps to one style, so a line in another is text that somebody pasted.
    """
    entry = None
    with file.open() as text:
        for number, line in enumerate(text.lines(), 1):
            line = line.rstrip("\x1a")
            for style in [entry.style] if entry else _OPENINGS:
                if opening := _opening(line, style):
                    if entry:
                        yield entry
                    entry = _Entry(number, style, opening[0], is_marked=line.startswith(_MARK))
                    line = opening[1]
                    break
            if entry is None:
                if line.strip():
                    yield number
            elif entry.size <= 2 * limits.LONGEST_TEXT:  # Enough to be found too long.
                entry.lines.append(line)
                entry.size += len(line) + 1
    if entry:
        yield entry


def _said(entry: _Entry) -> tuple[str, str] | Reason:
    """Return the sender and their words, or why there are none."""
    sender = _SENDER.match(entry.lines[0])
    if not sender or (entry.style == "android" and _QUOTED_TITLE.search(sender[1])):
        return Reason.NOTICE
    lines = [entry.lines[0][sender.end() :], *entry.lines[1:]]
    first = _visible(lines[0]).strip()
    if first.rstrip(".").casefold() in _DELETED:
        return Reason.DELETED
    if _PLACEHOLDER.fullmatch(first) or _OMITTED.fullmatch(first) or _ATTACHED.fullmatch(lines[0].strip()):
        lines[0] = ""
    text = "\n".join(line.rstrip() for line in lines).strip()
    if entry.style != "android" and entry.is_marked and "://" not in text[-300:].rpartition(_MARK)[2]:
        text = text if "\n" in text and text.startswith(_MARK) else _APPS_ENDING.sub("", text)
    # A poll has more lines, and a location has a link.
    is_by_app = text.startswith(_MARK) and not first.startswith("@") and "\n" not in text and "://" not in text
    if entry.style != "android" and is_by_app:
        return Reason.NOTICE
    if not (text := _visible(_EDITED.sub("", text)).strip()):
        return Reason.NO_TEXT
    return " ".join(_visible(sender[1]).split()).removeprefix("~ "), text

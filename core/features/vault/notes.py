"""What a note holds: front matter, tags, wiki links, tasks and dates. Pure."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time
from pathlib import PurePosixPath

import yaml

from core.base.text import one_line, storable
from core.features.vault import dates
from core.features.vault.dates import DATE

_FRONT = re.compile(r"---[ \t]*\n(.{0,20000}?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"^([\w-]+):[ \t]*(.*(?:\n[ \t]*- .*)*)", re.MULTILINE)
_FENCE = re.compile(r"[ \t>]*(`{3,}|~{3,})")
_CODE = re.compile(r"`[^`\n]*`")
COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->|%%.*?%%", re.DOTALL)
_TAG = re.compile(r"(?<![^\s(])#([\w/-]*[^\W\d][\w/-]*)")
_LINK = re.compile(r"\[\[([^\[\]|#^\n]{1,200})[^\[\]\n]{0,300}\]\]")
_WIKI_LINK = re.compile(r"\[\[[^\[\]\n]{0,500}\]\]")
# What a reader does not see, and where a # or a date means something else: HTML's attributes and styles, and addresses.
_UNREAD = re.compile(
    r"<(style|script)\b[^<>]*>[^<]*</\1>|<[a-z][\w-]*\s[^<>=]{0,200}=[^<>]{0,2000}>"
    r"|(?<=\])\([^()\n]*\)|^ {0,3}\[[^\]^\n]{1,200}\]: *\S+ *$|\bhttps?://\S+",
    re.IGNORECASE | re.MULTILINE,
)
_STYLING = re.compile(r"</?(?:mark|span|font|u|b|i|s|em|strong|small|sub|sup|kbd)(?:\s[^<>=]*=[^<>]*)?>", re.IGNORECASE)
_HEADING = re.compile(r"# +(.+)")
BULLET = re.compile(r"[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+(?:\[(?P<box>.)\](?:[ \t]+|$))?)?")
_NOT_DUE = re.compile(
    r"(?:➕|✅|❌|\b(?:created|completion|modified|updated)\**::?\**) ?(?:\d\d? \w+ \d{4}|\w+ \d\d?, \d{4}|\S+)",
    re.IGNORECASE,
)
_STEP = re.compile(r"\b(?:prev(?:ious)?|next|yesterday|today|tomorrow|date)\b", re.IGNORECASE)
_PRIORITIES = (
    (2, re.compile(r"[🔺⏫]|!!|#urgent\b|priority::? ?(high|urgent)|^\(A\)", re.IGNORECASE)),
    (1, re.compile(r"🔼|priority::? ?medium|^\(B\)", re.IGNORECASE)),
    (-1, re.compile(r"[🔽⏬]|#someday\b|priority::? ?low", re.IGNORECASE)),
)
_DATED_FIELDS = ("due", "deadline", "scheduled", "start", "when")
_MOST = 500  # tags, links or entries in one note


@dataclass(frozen=True)
class NoteTask:
    text: str
    day: date | None
    time: time | None
    is_task: bool
    priority: int


@dataclass(frozen=True)
class Note:
    title: str
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    entries: tuple[NoteTask, ...] = ()


def read(path: str, text: str, *, is_template: bool = False) -> Note:
    """Return what a note holds. A template's tasks and dates are nobody's, so it has no entries."""
    stem = PurePosixPath(path).stem
    if not path.lower().endswith((".md", ".markdown", ".txt", ".text")):
        return Note(stem)
    front = _FRONT.match(text)
    fields = _fields(front[1]) if front else {}
    lines = _lines(text)
    body = _WIKI_LINK.sub(" ", _UNREAD.sub(" ", _CODE.sub(" ", "\n".join(lines))))
    heading = next((found[1] for line in lines[:5] if (found := _HEADING.match(line))), stem)
    title = one_line(" ".join(fields.get("title", [])) or heading, 200)
    written = (tag for name in ("tags", "tag") for value in fields.get(name, []) for tag in re.split(r"[\s,]+", value))
    tags = (tag.strip("#/").casefold()[:100] for tag in (*written, *_TAG.findall(body)))
    links = (link.strip().rpartition("/")[2].removesuffix(".md").casefold() for link in _LINK.findall(text))
    entries = [*_of_fields(title, fields), *(entry for line in lines if (entry := _entry(line, dates.day_in(stem))))]
    aliases = tuple(fields.get("aliases", []) + fields.get("alias", []))[:20]
    return Note(title, aliases, _distinct(tags), _distinct(links), () if is_template else tuple(entries[:_MOST]))


def _lines(text: str) -> list[str]:
    """Return what a reader sees of it, with plain spaces."""
    shown = COMMENT.sub("", "\n".join(prose(text)))
    return [line[:2000] for line in re.sub("[\u00a0\u202f]", " ", shown).split("\n")]


def _distinct(values: Iterator[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, values)))[:_MOST]


def prose(text: str) -> Iterator[str]:
    """Yield its lines, less the front matter and fenced code."""
    front = _FRONT.match(text)
    fence = ""
    for line in text[front.end() if front else 0 :].split("\n"):
        mark = _FENCE.match(line)
        if mark and (not fence or mark[1].startswith(fence)):
            fence = "" if fence else mark[1]
        elif not fence:
            yield line


def _fields(written: str) -> dict[str, list[str]]:
    """Read front matter, with every value as text. What is not valid YAML is read line by line instead."""
    parsed: object = None
    if sum(map(written.count, ("[", "{", "- ", "? "))) < 300:  # The C parser recurses on each level.
        with suppress(yaml.YAMLError, RecursionError):
            parsed = yaml.load(written, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    if not isinstance(parsed, dict):
        parsed = {name: _loosely(value) for name, value in _FIELD.findall(written)}
    values = {str(name).lower(): value if isinstance(value, list) else [value] for name, value in parsed.items()}
    return {
        name: [storable(each) for each in value if isinstance(each, str) and each] for name, value in values.items()
    }


def _loosely(value: str) -> list[str]:
    parts = re.split(r",|\n[ \t]*- ", value) if value.startswith(("[", "\n")) else [value]
    return [part.strip(" \t[]\"'") for part in parts]


def _of_fields(title: str, fields: dict[str, list[str]]) -> Iterator[NoteTask]:
    is_over = {"done", "completed", "cancelled"} & {value.lower() for value in fields.get("status", [])}
    for name in () if is_over else _DATED_FIELDS:
        day, at = dates.when(" ".join(fields.get(name, [])))
        if day:
            priority = _priority(f"priority: {''.join(fields.get('priority', []))}")
            yield NoteTask(f"{title} ({name})", day, at, is_task=False, priority=priority)


def _entry(line: str, day_of_note: date | None) -> NoteTask | None:
    """Read a line as a task or an event. In a daily note, tasks and lines that begin with a time belong to its day."""
    bullet = BULLET.match(line)
    assert bullet
    text = _STYLING.sub("", line[bullet.end() :]).strip()
    is_task = bullet["box"] in (" ", "/")
    if not text or (bullet["box"] and not is_task) or text.startswith("# "):
        return None
    dated = _NOT_DUE.sub("", _UNREAD.sub(" ", _CODE.sub("", text)))
    if not is_task and not re.search(r"[^\W\d_]", _STEP.sub("", DATE.sub("", _LINK.sub(_unless_dated, dated)))):
        return None  # A date alone, or a daily note's links to its neighbours.
    day, at = dates.when(dated, day_of_note if is_task or dates.begins_with_time(text) else None)
    return NoteTask(one_line(text, 300), day, at, is_task, _priority(text)) if day or is_task else None


def _unless_dated(link: re.Match[str]) -> str:
    return "" if DATE.fullmatch(link[1].rpartition("/")[2]) else link[1]


def _priority(text: str) -> int:
    return next((priority for priority, mark in _PRIORITIES if mark.search(text)), 0)

"""The lines that a person jots in Inbox.md. English only, and pure."""

import calendar
import re
from difflib import SequenceMatcher

from core.base.text import storable
from core.features.vault import notes

HOW = "Write one thing a line, below this block. Each becomes a reminder, a list item or a memory."

_NOT_A_THING = re.compile(r"#+ |[\W_]*$|!\[|\|")
_PLUGIN_MARKS = re.compile(r"(?:➕|✅) ?\d{4}-\d\d-\d\d|[📅⏳🛫⏰🔺⏫🔼🔽⏬]\ufe0f?")
_COMMAND = re.compile(r"[/!](remind|remember)\b ?(?:me )?", re.IGNORECASE)
_ERRAND = re.compile(
    r"(?:ask|book|bring|buy|call|cancel|check|clean|collect|email|feed|finish|fix|order|pack|pay|phone|pick up|post"
    r"|print|renew|reply to|return|ring|send|submit|text|water) (?!(?:with|from|of|number|no|club)\b)",
    re.IGNORECASE,
)
_STATEMENT = re.compile(r"\b(?:is|are|has)\b|: ", re.IGNORECASE)
_PAST = re.compile(r"\b(?:was|were|had|went|met|saw|did|got|took|woke|last|yesterday|\w{3,}ed)\b", re.IGNORECASE)
_OF_TIME = {
    *(name.lower() for name in (*calendar.day_name, *calendar.day_abbr, *calendar.month_name, *calendar.month_abbr)),
    *("today", "tonight", "tomorrow", "at", "on", "am", "pm"),
}
_MISSPELT = 0.7


def split(line: str) -> tuple[str | None, str]:
    """Return a line's box, if it has one, and its words."""
    bullet = notes.BULLET.match(line)
    assert bullet
    return bullet["box"], " ".join(re.sub(r"✅ \S+\s*$", "", storable(line[bullet.end() :])).split())


def has_content(text: str) -> bool:
    return not _NOT_A_THING.match(text)


def as_said(text: str) -> str:
    """Return it as it would be said in the chat: without a task plugin's marks, and with a command spelt out."""
    text = " ".join(_PLUGIN_MARKS.sub(" ", text).split()) or text
    if command := _COMMAND.match(text):
        return ("remind me " if command[1].lower() == "remind" else "remember that ") + text[command.end() :]
    return text


def is_past(text: str) -> bool:
    return bool(_PAST.search(text))


def is_errand(text: str) -> bool:
    """Return whether it is something to do, as "call the bank" is and "Call with Anna went well" is not."""
    return bool(_ERRAND.match(text)) and not (is_past(text) or _STATEMENT.search(text))


def rewords(before: str, after: str, likeness: float) -> bool:
    """Return whether `after` goes on from `before`, or corrects a spelling, a number or a time.

    With another name, it is another thing.
    """
    if after.startswith(before):
        return True
    if SequenceMatcher(None, before[:300], after[:300]).ratio() < likeness:
        return False
    old, new = (re.findall(r"\w+", text[:300].casefold()) for text in (before, after))
    return all(
        _corrects(old[a:b], new[c:d])
        for verb, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes()
        if verb == "replace"
    )


def _corrects(old: list[str], new: list[str]) -> bool:
    is_of_time = all(word in _OF_TIME or word[0].isdigit() for word in (*old, *new))
    return is_of_time or SequenceMatcher(None, "".join(old), "".join(new)).ratio() >= _MISSPELT

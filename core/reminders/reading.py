"""Reads "remind me ..." with no model. Whatever it cannot wholly account for, it leaves alone."""

import re
from dataclasses import dataclass

from core.when import grammar
from core.when.grammar import Phrase

_POLITE = r"(?:(?:hey|hi|ok|okay|thanks|and|also|now|please|pls|(?:can|could|would|will) you)\b[,!.]? ?)*"
_REQUEST = re.compile(
    rf"{_POLITE}(?P<before>.*?),? ?{_POLITE}\b(?:remind me|set (?:me )?a reminder(?: for)?)\b[,:]? ?"
    r"(?P<after>.*?)(?:,? (?:please|pls|thanks))?[.!?]*",
    re.IGNORECASE,
)
_QUERY = re.compile(
    rf"{_POLITE}(?:(?:what are|show|show me|list) )?(?:(?:all )?my )?reminders[.?]?"
    r"|(?:what|which) reminders do i have\??|do i have any reminders\??",
    re.IGNORECASE,
)
_CONNECTORS = ("to", "about", "that", "of")
_SECOND_REQUEST = re.compile(r"[?;]|\w{4}[.!] |\b(and|also|then),? (remind|tell me|what|how|who|can you)\b", re.I)
_POINTER = re.compile(r"(do )?(this|that|it)", re.IGNORECASE)
_BINDS_WHAT_FOLLOWS = ("for", "about", "of", "by", "from", "before", "after", "the", "this", "last")
_LONGEST_PHRASE = 10  # words


@dataclass(frozen=True)
class Wish:
    subject: str
    when: Phrase | None


def asks_for_list(text: str) -> bool:
    return len(text) < 100 and bool(_QUERY.fullmatch(" ".join(text.split())))


def read_time(text: str) -> Phrase | None:
    """A message that is a time and nothing else."""
    text = text.strip().rstrip(".!")
    return grammar.parse(text) or grammar.parse(f"at {text}") if len(text) < 100 else None


def read(text: str) -> Wish | None:
    request = _REQUEST.fullmatch(" ".join(text.split())) if len(text) < 2000 and "remind" in text.lower() else None
    if request is None or (request["before"] and not grammar.parse(request["before"])):
        return None
    words = request["after"].split()
    for cut in range(min(len(words), _LONGEST_PHRASE), -1, -1):
        head = [*request["before"].split(), *words[:cut]]
        if not head or grammar.parse(" ".join(head).rstrip(",:")):
            return _with_subject(" ".join(head).rstrip(",:"), words[cut:])
    return None


def _with_subject(head: str, words: list[str]) -> Wish | None:
    phrase = grammar.parse(head)
    if words and words[0].lower() not in _CONNECTORS:
        return None
    is_task, words = bool(words) and words[0].lower() == "to", words[1:]
    if not (phrase and phrase.span):  # After "in 5 minutes", any other time belongs to the subject.
        for cut in range(max(len(words) - _LONGEST_PHRASE, 1), len(words)):
            whole = grammar.parse(" ".join([head, *words[cut:]]))
            if whole and words[cut - 1].lower() not in _BINDS_WHAT_FOLLOWS:
                phrase, words = whole, words[:cut]
                break
        if grammar.TIME_WORD.search(" ".join(word for word in words if "://" not in word)):
            return None
    subject = " ".join(words).rstrip(",")
    prose = " ".join(word for word in words if "://" not in word)
    if _SECOND_REQUEST.search(prose) or _POINTER.fullmatch(subject) or re.search(r"\b(every|daily)\b", prose, re.I):
        return None
    if phrase is None and not (is_task and subject):  # "Remind me about Rome" asks to be told, not reminded.
        return None
    return Wish(subject, phrase)

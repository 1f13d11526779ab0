"""Reads what people say about memory itself, with no model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from core.language import patterns
from core.language.memory_requests import MemoryRequests

Verb = Literal["remember", "forget", "show", "rule"]

_QUESTION_MARK = re.compile(r"\?(\s|$)|？")


@dataclass(frozen=True)
class MemoryRequest:
    verb: Verb
    text: str = ""

    @property
    def is_explicit(self) -> bool:
        """ "Forget about dinner" may be only a figure of speech."""
        return self.verb != "forget"


def read(text: str) -> MemoryRequest | None:
    text = text.strip()
    plain = patterns.plain(text)
    for words in MemoryRequests.all():
        for verb, match in _matches(words, plain):
            if verb == "show":
                return MemoryRequest(verb)
            meant = text[slice(*match.span("text"))].strip()
            if verb == "remember" and patterns.match(words.polite_question, text) and len(meant.split()) > 3:
                meant = meant.removesuffix("?").rstrip()
            is_dictated = verb == "remember" and plain[: match.start("text")].rstrip().endswith(":")
            if not _is_all_of_it(words, verb, meant, is_dictated=is_dictated):
                return None
            return MemoryRequest(verb, words.as_sentence(meant) if verb == "remember" else meant)
    return None


def _matches(words: MemoryRequests, plain: str) -> Iterator[tuple[Verb, re.Match[str]]]:
    wordings: tuple[tuple[Verb, tuple[str, ...], str], ...] = (
        ("remember", words.remember, plain),
        ("forget", words.forget, plain.rstrip(".! ")),
        ("show", (words.show,), plain.rstrip(".!? ")),
        ("rule", words.rule, plain),
    )
    for verb, shapes, said in wordings:
        for shape in shapes:
            if match := patterns.compiled(f"(?:{words.lead}){{0,8}}(?:{shape})").fullmatch(said):
                yield verb, match


def _is_all_of_it(words: MemoryRequests, verb: Verb, meant: str, *, is_dictated: bool) -> bool:
    """ "Remember that bean recipe?" asks, and "note that I'm vegan and suggest a dinner" wants an answer too."""
    if _QUESTION_MARK.search(meant):
        return False
    if verb == "forget":
        return not patterns.search(words.not_to_forget, meant)
    if is_dictated:
        return True
    is_vague = patterns.fullmatch(words.pointing, meant.rstrip(".!。！")) or not any(map(str.isalnum, meant))
    return not (is_vague or patterns.search(words.also_asks, meant) or patterns.match(words.reminisces, meant))


def subject_of(text: str) -> str:
    """Return what is to be forgotten: "everything about my ex" gives "my ex"."""
    leads = (patterns.match(words.all_about, text) for words in MemoryRequests.for_text(text))
    return text[next((lead.end() for lead in leads if lead), 0) :]


def means_last_message(text: str) -> bool:
    return any(patterns.fullmatch(words.last_message, text) for words in MemoryRequests.all())


def means_everything(text: str) -> bool:
    return any(patterns.fullmatch(words.everything, text) for words in MemoryRequests.for_text(text))


def only_points(text: str) -> bool:
    return any(patterns.fullmatch(words.pointing, text) for words in MemoryRequests.all())


def after_for_everyone(text: str) -> str | None:
    """Return the rest of a text that opens with "for everyone:"."""
    for words in MemoryRequests.all():
        if mark := patterns.match(words.for_everyone, text):
            return words.as_sentence(text[mark.end() :])
    return None


def subject_of_rule(text: str) -> Literal["language", "name"] | None:
    """Return the one thing that a rule settles, if that is all it does. A later rule on it takes its place."""
    text = text.rstrip(".!。！ ")
    for words in MemoryRequests.all():
        if patterns.fullmatch(words.language_rule, text):
            return "language"
        if patterns.fullmatch(words.name_rule, text):
            return "name"
    return None

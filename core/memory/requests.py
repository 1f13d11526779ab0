"""Reads what people say about memory itself, with no model."""

import re
from dataclasses import dataclass
from typing import Literal

Verb = Literal["remember", "forget", "show", "rule"]

_LEAD = r"(?:(?:hey|ok|okay|oh|also|and|please|pls|(?:can|could|will) you)\b[,!.]? )*"
_PATTERNS: dict[Verb, str] = {
    "remember": r"(?:remember|note|keep in mind)(?: that\b|(?: this)?:| (?=(?:my|our|i|i'm|we) ))\s*(?P<text>.+)",
    "forget": r"forget (?:(?:everything|all|what) (?:i (?:said|told you) |you know )?about |about |that |(?=my |our ))"
    r"(?P<text>.+?)[.!]*",
    "show": r"(?:tell me )?what (?:do )?you (?:know|remember) about (?:me|us)[.?!]*",
    "rule": r"(?:from now on,? |(?=always |never ))(?P<text>(?:please |always |never |only )*"
    r"(?:answer|reply|respond|speak|write|use|call me|address me|keep (?:your )?(?:answers|replies))\b.{1,150})",
}
_GRAMMAR = {verb: re.compile(_LEAD + pattern, re.IGNORECASE | re.DOTALL) for verb, pattern in _PATTERNS.items()}
_POLITE_QUESTION = re.compile(r"(can|could|will) you remember that\b", re.IGNORECASE)


@dataclass(frozen=True)
class MemoryRequest:
    verb: Verb
    text: str = ""

    @property
    def is_explicit(self) -> bool:
        """ "Forget about dinner" may be only a figure of speech."""
        return self.verb != "forget"


def read(text: str) -> MemoryRequest | None:
    for verb, pattern in _GRAMMAR.items():
        if match := pattern.fullmatch(text.strip()):
            words = (match.groupdict().get("text") or "").strip()
            if verb == "remember" and _POLITE_QUESTION.match(text) and len(words.split()) > 3:
                words = words.removesuffix("?")
            # "Remember that bean recipe?" asks, and "forget about it" means never mind.
            if re.search(r"\?(\s|$)", words) or words.lower() in ("it", "that", "this"):
                return None
            return MemoryRequest(verb, words)
    return None

"""Reads what people say about memory itself, with no model."""

import re
from dataclasses import dataclass
from typing import Literal

Verb = Literal["remember", "forget", "show", "rule"]

_LEAD = r"(?:(?:hey|ok|okay|oh|also|and|please|pls|(?:can|could|will) you)\b[,!.]? ){0,8}"
_LAST = r"(?:what i (?:just )?(?:said|told you|wrote)|(?:my|the|that) (?:last|previous) message|i (?:just )?said that)"
_ALL_ABOUT = r"(?:(?:everything|all|what) (?:i (?:said|told you) |you know )?about |about )"
_SPEAKING = r"(?:answer|reply|respond|speak|write|talk)(?: to (?:me|us))?"
_LANGUAGE = (
    r"(?:arabic|bengali|catalan|chinese|czech|danish|dutch|english|finnish|french|german|greek|hebrew|hindi|hungarian"
    r"|indonesian|italian|japanese|korean|norwegian|persian|polish|portuguese|romanian|russian|spanish|swedish|thai"
    r"|turkish|ukrainian|urdu|vietnamese)"
)
_NAMING = r"(?:call me|address me|refer to me)"
_PATTERNS: dict[Verb, str] = {
    "remember": r"(?:remember|note|keep in mind|(?:don't|do not) forget(?= that\b))"
    r"(?: that\b|(?: this)?:| (?=(?:my|our|i|i'm|we) |for every(?:one|body)[:,]))\s*(?P<text>.+)",
    "forget": rf"(?:forget|(?:delete|erase)(?= \w+ (?:you know|i told you) about)) (?:{_ALL_ABOUT}|that (?!last )"
    rf"|(?=my |our |{_LAST}|(?:this|that)[.!]*$))(?P<text>.+?)(?<![.!])[.!]*",
    "show": r"(?:tell me )?what (?:do )?you (?:know|remember) about (?:me|us)[.?!]*",
    "rule": r"(?:from now on|going forward),? (?P<text>(?:(?:please|always|never|only|don't|do not|stop) )*"
    rf"(?:{_SPEAKING}|{_NAMING}|us(?:e|ing)|be|keep (?:it|your|answers|replies)|give|show|include|explain|apologi[sz]e"
    r"|(?:mak(?:e|ing) |tell(?:ing)? )?jok(?:es?|ing)|ask(?:ing)? (?:me|questions))\b.{0,150})",
}
# With no "from now on" it may be a proverb or advice, so it must be about how Bethink talks.
_BARE_RULE = re.compile(
    rf"{_LEAD}(?P<text>(?:always|never) (?:{_NAMING}|(?:answer|reply|respond)(?! (?:the|a|an|to (?!me|us)))"
    rf"|{_SPEAKING} (?:in |(?={_LANGUAGE}))|keep (?:your )?(?:answers|replies)"
    r"|use (?:\w+ )?(?:emojis?|markdown|metric|imperial|celsius|fahrenheit|bullet|24.hour))\b.{0,150})",
    re.IGNORECASE,
)
_ALSO_ASKS = re.compile(
    r"(?:[.!;,:\n]|\b(?:and|so|then)\b)[^\S\n]*(?:(?:and|so|then|now|please|also)\b,? ){0,4}"
    r"(?:(?:can|could|would|will) you|(?:tell|show|give|help|find|remind) (?:me|us)"
    r"|(?:suggest|recommend|write|rewrite|draft|explain|summari[sz]e|translate|convert|calculate|fix|plan|list|make)"
    r" (?:a|an|the|it|me|us|my|this|that|these|some|something|\d+))\b",
    re.IGNORECASE,
)
_REMINISCES = re.compile(
    r"(?:time|day|night|summer|trip|thing|place|guy|song|film|movie|book|recipe|restaurant) (?:when|where|we|you|i)\b"
    r"|(?:my|our) \w+(?: (?:to|in|from|with) \w+)?[.!]*$",
    re.IGNORECASE,
)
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
    text = text.strip()
    plain = text.replace("’", "'")  # As phones type it. The length is the same, so the words can be cut from `text`.
    for verb, pattern in (*_GRAMMAR.items(), ("rule", _BARE_RULE)):
        if match := pattern.fullmatch(plain):
            words = text[slice(*match.span("text"))].strip() if verb != "show" else ""
            if verb == "remember" and _POLITE_QUESTION.match(text) and len(words.split()) > 3:
                words = words.removesuffix("?")
            is_dictated = verb == "remember" and plain[: match.start("text")].rstrip().endswith(":")
            return MemoryRequest(verb, words) if _is_all_of_it(verb, words, is_dictated=is_dictated) else None
    return None


def _is_all_of_it(verb: Verb, words: str, *, is_dictated: bool) -> bool:
    """ "Remember that bean recipe?" asks, and "note that I'm vegan and suggest a dinner" wants an answer too."""
    if re.search(r"\?(\s|$)", words):
        return False
    if verb == "forget":
        return words.lower() != "it"
    if is_dictated:
        return True
    is_vague = words.lower().rstrip(".!") in ("it", "that", "this") or not any(map(str.isalnum, words))
    return verb == "show" or not (is_vague or _ALSO_ASKS.search(words) or _REMINISCES.match(words))


def subject_of(words: str) -> str:
    """Return what is to be forgotten: "everything about my ex" gives "my ex"."""
    return re.sub(f"^{_ALL_ABOUT}", "", words, flags=re.IGNORECASE)


def means_last_message(words: str) -> bool:
    return bool(re.fullmatch(_LAST, words, re.IGNORECASE))


def subject_of_rule(text: str) -> Literal["language", "name"] | None:
    """Return the one thing that a rule settles, if that is all it does. A later rule on it takes its place."""
    subjects: dict[Literal["language", "name"], str] = {
        "language": rf"{_SPEAKING} (?:only )?(?:in )?{_LANGUAGE}(?: only| again)?",
        "name": rf"{_NAMING} (?:as )?\w+(?: \w+)?",
    }
    for subject, pattern in subjects.items():
        if re.fullmatch(rf"(?:(?:please|always|only) )*{pattern}(?:,? please)?[.!]*", text, re.IGNORECASE):
            return subject
    return None

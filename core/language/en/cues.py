"""What a message's wording shows about its place in the conversation. These are English only."""

import re

_REMINDING = re.compile(
    r"\b(remind(ers?|ing)?|(don'?t|do not) (let me )?forget|(ping|nudge|wake|alert|nag) me)\b", re.I
)
_BARE_REFERENCE = re.compile(r"(?:do|fix|change|explain|what about|and) (?:it|that|this|them)[\s.!?]*", re.IGNORECASE)
_ABOUT_SELF = re.compile(
    r"\b(what|when|where|who|which|remember|recall|tell me|know)\b.{0,80}\b(my|mine|about me|(did|do|am|was|have) i"
    r"|i (told|said|mentioned))\b",
    re.IGNORECASE | re.DOTALL,
)
_REFERS_BACK = re.compile(
    r"^(and|but|so|why|what about|how about)\b"
    r"|\b(it|that|this|these|those|they|them|he|she|him|her|above|earlier|before|again|instead|more|else|same"
    r"|you said|so far|go on|continue|summari[sz]e|recap|the (first|second|third|last|other))\b",
    re.IGNORECASE,
)
_CORRECTION = re.compile(
    r"\W*(no\W+)?(that'?s|that is|this is|you'?re|you are) (not (right|correct|true|what i)|wrong|incorrect)"
    r"|\W*(no\W+)?(i meant|i didn'?t (mean|ask|say|want)|you (misunderstood|forgot|got (it|that) wrong)|wrong\W*$)"
    r"|\W*no\W+i (said|asked|wanted|told you)",
    re.IGNORECASE,
)
_ASKING = re.compile(r"(what|who|when|where|which|how|define|explain|convert|translate)\b", re.IGNORECASE)
_ORDINALS = (("1", "first", "former"), ("2", "second", "latter"), ("3", "third"))
_UNDO = re.compile(r"\W*(please )?undo( that| it)?( please)?\W*", re.IGNORECASE)
_LONGEST_READ = 2000


def mentions_reminding(text: str) -> bool:
    return bool(_REMINDING.search(text[:_LONGEST_READ]))


def is_dangling(text: str) -> bool:
    """Return whether the message is only a reference to something unnamed, such as "fix it"."""
    return bool(_BARE_REFERENCE.fullmatch(text))


def asks_about_self(text: str) -> bool:
    return bool(_ABOUT_SELF.search(text[:_LONGEST_READ]))


def refers_to_history(text: str) -> bool:
    """Return whether the message may refer to earlier ones. One in another language may, for all that can be told."""
    is_other_language = any(letter.isalpha() and not letter.isascii() for letter in text[:200])
    return is_other_language or bool(_REFERS_BACK.search(text[:_LONGEST_READ]))


def is_question(text: str) -> bool:
    return text.rstrip().endswith("?") or bool(_ASKING.match(text))


def is_correction(text: str) -> bool:
    return bool(_CORRECTION.match(text[:200].replace("’", "'")))


def option_chosen(text: str) -> int | None:
    """Return the option that "the second one" or "2" chooses, counted from 0."""
    choice = re.fullmatch(r"(?:the |option |number )?(\w+)(?: one| option)?(?: please)?[.!]?", text[:40].lower())
    if choice is None:
        return None
    return next((index for index, words in enumerate(_ORDINALS) if choice[1] in words), None)


def is_undo(text: str) -> bool:
    return len(text) < 40 and bool(_UNDO.fullmatch(text))

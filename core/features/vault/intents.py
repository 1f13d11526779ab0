"""Questions about a vault that need no model. English only, and pure."""

import re
from dataclasses import dataclass
from typing import Literal

_KINDS = {"note": "note", "pdf": "pdf", "text file": "text file", "file": "file", "document": "file", "doc": "file"}
_KIND = rf"(?P<kind>{'|'.join(_KINDS)})s?"
_HERE = r"(?: (?:do i have|have i got|are there))?(?: in (?:my|the) (?:vault|notes))?"
_TAGGED = r"(?:(?:are |is )?tagged(?: with| as)?|(?:have|has|with) the tag) #?(?P<tag>[\w/-]+)"
_ABOUT = r"(?:about|on|for|of|called|named|mentioning|mention|that mentions?|(?:are|is) about) (?P<words>.{1,100}?)"
_FOLDER = r"in (?:my |the )?(?P<folder>[\w/ -]{1,60}?)(?: folder)?"
_FILTER = rf"(?: {_TAGGED}| {_ABOUT})?"

Verb = Literal["count", "list", "tags"]
_SHAPES: tuple[tuple[Verb, str], ...] = (
    ("tags", r"(?:what|which|list(?: my)?|show(?: me)?(?: my)?) tags(?: do i (?:have|use)| are there)?"),
    ("count", rf"how many {_KIND}{_HERE}{_FILTER}{_HERE}"),
    ("count", rf"how many {_KIND}{_HERE} {_FOLDER}"),
    ("list", rf"(?:my )?{_KIND} {_TAGGED}"),
    (
        "list",
        rf"(?:do i have|have i got) (?P<kind>any)thing (?:about|on(?= [^?]* in my )) (?P<words>.{{1,100}}?){_HERE}",
    ),
    ("list", rf"(?:which|what|(?:list|show|find)(?: me)?(?: all)?(?: my| the)?) {_KIND}{_HERE}{_FILTER}{_HERE}"),
    ("list", rf"(?:do i have|have i got|is there|are there) (?:an? |any |the )?{_KIND}{_FILTER}{_HERE}"),
    ("list", rf"where(?: is|'s| are| did i (?:put|save)) (?:my |the |that )?{_KIND} {_ABOUT}"),
    (
        "list",
        r"(?:where(?: is|'s| are| did i (?:put|save))|do i have|have i got) (?P<which>my |the |that |an? |any )?"
        rf"(?P<words>.{{1,100}}?)(?: {_KIND})?{_HERE}",
    ),
)
_GRAMMAR = [(verb, re.compile(rf"{shape}[?.!]*", re.IGNORECASE)) for verb, shape in _SHAPES]
_GOES_ON = re.compile(r"[,;?]|\b(and|then|to)\b .*\b(it|me|them|you)\b|^to\b", re.IGNORECASE)
_POINTS_BACK = re.compile(r"it|this|that|them|these|those|him|her", re.IGNORECASE)
_OF_THE_DAY = re.compile(r"\b(meetings?|appointments?|plans|reminders?|tasks?|today|tonight|tomorrow)$", re.IGNORECASE)
_THEIRS = re.compile(r"\b(i|my|vault|notes?)\b", re.IGNORECASE)
_ENDING = re.compile(r"\.(md|pdf|txt)$", re.IGNORECASE)


@dataclass(frozen=True)
class VaultQuestion:
    verb: Verb
    kind: str = ""
    """Empty if it names none. Then it is about the vault only if a file goes by that name."""
    tag: str = ""
    words: str = ""
    folder: str = ""
    is_sure: bool = True
    """Otherwise, finding nothing says nothing: "the docs for pandas" are not in a vault."""
    is_of_a_thing: bool = True
    """Not so in "where is Paris" or "do I have time"."""


def read(text: str) -> VaultQuestion | None:
    text = " ".join(text[:300].replace("’", "'").split())
    for verb, shape in _GRAMMAR:
        if match := shape.fullmatch(text):
            parts = {name: value for name, value in match.groupdict().items() if value}
            words = parts.get("words", "")
            named = parts.get("kind", "").lower()
            kind = "file" if named == "any" or (not named and _ENDING.search(words)) else _KINDS.get(named, "")
            if _GOES_ON.search(words) or _POINTS_BACK.fullmatch(words) or (not kind and _OF_THE_DAY.search(words)):
                return None
            is_plain = named not in ("", "any") and "folder" not in parts and " and " not in words
            return VaultQuestion(
                verb,
                kind,
                parts.get("tag", ""),
                _ENDING.sub("", words),
                parts.get("folder", ""),
                is_sure=is_plain and (not words or bool(_THEIRS.search(text))),
                is_of_a_thing="which" in parts or "did i" in text.lower(),
            )
    return None

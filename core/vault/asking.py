"""Questions about a vault that need no model. English only, and pure."""

import re
from dataclasses import dataclass
from typing import Literal

_KINDS = {"note": "note", "pdf": "pdf", "text file": "text file", "file": "file", "document": "file", "doc": "file"}
_KIND = rf"(?P<kind>{'|'.join(_KINDS)})s?"
_HERE = r"(?: (?:do i have|have i got|are there))?(?: in (?:my|the) (?:vault|notes))?"
_TAGGED = r"(?:(?:are |is )?tagged(?: with| as)?|(?:have|has|with) the tag) #?(?P<tag>[\w/-]+)"
_ABOUT = r"(?:about|on|for|of|called|named|mentioning|mention|that mentions?|(?:are|is) about) (?P<words>.{1,100}?)"
_FILTER = rf"(?: {_TAGGED}| {_ABOUT})?"

Verb = Literal["count", "list", "tags"]
_SHAPES: tuple[tuple[Verb, str], ...] = (
    ("tags", r"(?:what|which|list(?: my)?|show(?: me)?(?: my)?) tags(?: do i (?:have|use)| are there)?"),
    ("count", rf"how many {_KIND}{_HERE}{_FILTER}{_HERE}"),
    ("list", rf"(?:which|what|(?:list|show|find)(?: me)?(?: all)?(?: my| the)?) {_KIND}{_HERE}{_FILTER}{_HERE}"),
    ("list", rf"(?:do i have|have i got|is there|are there) (?:an? |any |the )?{_KIND}{_FILTER}{_HERE}"),
    ("list", rf"where(?: is|'s| are| did i (?:put|save)) (?:my |the |that )?{_KIND} {_ABOUT}"),
    (
        "list",
        r"(?:where(?: is|'s| are| did i (?:put|save))|do i have|have i got) (?:my |the |that |an? |any )?"
        rf"(?P<words>.{{1,100}}?)(?: {_KIND})?{_HERE}",
    ),
)
_GRAMMAR = [(verb, re.compile(rf"{shape}[?.!]*", re.IGNORECASE)) for verb, shape in _SHAPES]
_GOES_ON = re.compile(r"[,;?]|\b(and|then|to)\b .*\b(it|me|them|you)\b|^to\b", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    verb: Verb
    kind: str = ""
    """Empty if it names none. Then it is about the vault only if a file goes by that name."""
    tag: str = ""
    words: str = ""


def read(text: str) -> Question | None:
    text = " ".join(text[:300].replace("’", "'").split())
    for verb, shape in _GRAMMAR:
        if match := shape.fullmatch(text):
            parts = {name: value for name, value in match.groupdict().items() if value}
            if _GOES_ON.search(parts.get("words", "")):
                return None
            return Question(
                verb, _KINDS.get(parts.get("kind", "").lower(), ""), parts.get("tag", ""), parts.get("words", "")
            )
    return None

"""Reads requests about lists with no model. Whatever it cannot wholly account for, it leaves alone."""

import re
from dataclasses import dataclass
from typing import Literal

from core.features.lists import names

Verb = Literal[
    "create", "add", "tick", "untick", "remove", "clear", "clear_ticked", "rename", "delete", "undo",
    "show", "all", "has", "last", "history",
]  # fmt: skip
QUESTIONS = ("show", "all", "has", "last", "history")


@dataclass(frozen=True)
class ListRequest:
    verb: Verb
    name: str = ""
    """Empty for "the list"."""
    items: tuple[str, ...] = ()
    new_name: str = ""
    whose: Literal["my", "our", ""] = ""
    is_explicit: bool = True
    """Otherwise it is about a list only if it fits one that exists."""
    names_a_list: bool = False
    outside: tuple[str, ...] = ()
    """Those of its name and items that are outside text."""


_LEAD = re.compile(
    r"(?:(?:hey|hi|ok|okay|thanks|and|also|now|oh|just|please|pls|kindly|go ahead and|let'?s|make sure to"
    r"|(?:can|could|would|will) you|i(?: want| need|'d like| would like)(?: you)? to)\b[,!.]? )*",
    re.IGNORECASE,
)
_TAIL = re.compile(r"(?:,? (?:please|pls|thanks|thank you|for me|too|as well|again|now)){0,6}$", re.IGNORECASE)
_PLEASE = re.compile(r"(?:,? (?:please|pls|too|as well)|, (?:thanks|thank you)){0,3}$", re.IGNORECASE)
_NAME = r'[^\s,.;:!?()"“”]+(?: [^\s,.;:!?()"“”]+){0,3}?'
_LIST = (
    rf"(?:(?P<whose>my|our|the|a new|a) )?(?:current )?(?:(?:(?!(?:my|our|the|do)\b)(?P<name>{_NAME}) )??list"
    rf"|list (?:of|for|called|named) (?P<after>{_NAME})|(?P<bare>to-? ?do'?s|to-?do|groceries))"
)
_OFF = r"(?:from|off|off of|on|in)"
_TICKED = r"(?:all )?(?:the )?(?:ticked|checked|done|completed)(?: (?:items|ones|things))?"
_EVERYTHING = r"(?:everything|all(?: the)?(?: items)?)"
_WHAT_IS_ON = r"(?:tell me |show me )?(?:what(?:'?s| is| else is)|what do (?:i|we) have)(?: left)? (?:on|in)"
_AFTER_A_COLON = rf"(?:add (?:to|on) |on |to )?{_LIST}(?:[:,] add|:) (?P<items>.+)"
_PATTERNS: tuple[tuple[Verb, str], ...] = (
    ("all", r"(?:(?:show|tell|give)(?: me)? |list |what are )?(?:all )?(?:my|our) lists"),
    ("all", r"(?:tell me )?(?:what|which) lists do (?:i|we) have"),
    ("history", rf"(?:show(?: me)? )?(?:the )?history of {_LIST}"),
    ("clear_ticked", rf"(?:clear|remove|delete) {_TICKED}(?: {_OFF} {_LIST})?"),
    ("clear", rf"(?:(?:clear|empty|wipe)(?: out)?|(?:remove|delete|erase|clear|take) {_EVERYTHING} {_OFF}) {_LIST}"),
    ("rename", rf"rename {_LIST} (?:to|as) (?P<new>{_NAME})(?: list)?"),
    ("create", rf"(?:create|make|start)(?: me)? (?=a ){_LIST}"),
    ("add", rf"(?:add|put|stick|include|write|throw|pop) (?P<items>.+) (?:to|on|onto|in) {_LIST}"),
    ("add", _AFTER_A_COLON),
    ("untick", rf"(?:untick|uncheck|unmark) (?P<items>.+?)(?: {_OFF} {_LIST})?"),
    ("tick", rf"(?:tick|(?:tick|check|cross|mark) off) (?!off\b)(?P<items>.+?)(?: off)?(?: {_OFF} {_LIST})?"),
    ("tick", rf"(?:check|cross|mark) (?P<items>.+?) (?:off|out|as done|done)(?:(?: {_OFF}| of)? {_LIST})?"),
    ("remove", rf"(?:remove|delete|erase|drop|take|scratch|strike|get rid of) (?P<items>.+?) {_OFF} {_LIST}"),
    ("delete", rf"(?:delete|remove|get rid of) {_LIST}"),
    ("has", rf"(?:is|are|do (?:i|we) have|did (?:i|we) (?:put|add)) (?P<items>.+?)(?: still)? (?:on|in|to) {_LIST}"),
    ("show", rf"(?:{_WHAT_IS_ON} |(?:show|read|open|see|view|check|display)(?: me| out)? )?{_LIST}"),
    ("last", r"when did (?:i|we) last (?:buy|get|tick off|add) (?P<items>.+)"),
    ("add", rf"add (?P<items>.+) to (?:(?:the|my|our) )?(?P<named>{_NAME})"),
    ("add", r"add (?!(?:some )?more\b|[\d\W]+(?:and [\d\W]+)?$)(?P<items>.+)"),
    ("tick", r"(?:(?:i|we)(?:'ve| have)? )?(?:just )?(?:got|bought|picked up) (?P<items>.+)"),
    ("remove", r"(?:remove|delete) (?P<items>.+)"),
)  # fmt: skip
_GRAMMAR = [(verb, re.compile(pattern, re.IGNORECASE)) for verb, pattern in _PATTERNS]
_OTHER_KINDS = re.compile(r"\b(contacts?|play|reminders?|e?mail(ing)?|ingredients?|linked|python|this|that|it)\b", re.I)
_NOT_AN_ITEM = re.compile(
    r"(this|that|it|them|these|those|there|an?y?thing|something|everything|all|me|us)\b.{0,8}|(an?|the) item"
)
_SECOND_REQUEST = re.compile(
    r"\?|\w{4}\. |\blist\b|\b(and|then|also),? (add|put|remove|delete|remind|tell|what)\b", re.I
)
_QUALIFIED = re.compile(
    r"\b(but not|instead of|rather than|except|unless|if (?:it|they|there|we|i|not)|ingredients? (?:for|of|from))\b",
    re.I,
)
_MORE_THAN_A_NAME = re.compile(r" (and|or|then|but|my|our|the) ", re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^\s,;])["“„«]([^"“”„«»]+)["”“»](?!\w)')
_BRACKETED = re.compile(r"\([^()]*\)")
_AND = re.compile(r"(?:^|\s)(?:and|&|\+)\s", re.IGNORECASE)
_BETWEEN_QUOTES = re.compile(r"(?<=\0) (?:(?:and|&|\+) )?(?=\0)")
_PAIRS = re.compile(
    r"\b(mac(?:aroni)? and cheese|salt and vinegar|fish and chips|half and half|sweet and sour|cheese and onion)\b",
    re.I,
)
_LONGEST = 4000


def read(text: str, *, is_command: bool = False) -> ListRequest | None:
    """Read a request about a list.

    After /list there is no model to ask, so there an item that is hard to read is kept as it was written.
    """
    if len(text) > _LONGEST:
        return None
    text = " ".join(re.sub(r"(?<![:,\s])[ \t]*\n\s*(?:[-*•] )?", ", ", text.strip()).replace("’", "'").split())
    whole = _LEAD.sub("", text, count=1).rstrip(" .!?")
    text = _TAIL.sub("", whole, count=1)
    for verb, pattern in _GRAMMAR:
        if match := pattern.fullmatch(text):
            if pattern.pattern == _AFTER_A_COLON:  # "To-do: call the bank again" ends with a word of its item.
                match = pattern.fullmatch(_PLEASE.sub("", whole, count=1)) or match
            found = match.groupdict()
            if not is_command and _says_more_than_items(found.get("items") or ""):
                return None
            return _to_request(
                verb, found, names_a_list=bool(re.search(r"\b(list|to-? ?do'?s?|groceries)\b", text, re.I))
            )
    return None


def is_ticked_ones(text: str) -> bool:
    return bool(re.fullmatch(_TICKED, text, re.IGNORECASE))


def _says_more_than_items(written: str) -> bool:
    """Return whether there is a condition, or words beside a quotation that may or may not belong to its item."""
    has_remark = any(
        _QUOTED.search(piece) and not _QUOTED.fullmatch(piece) for piece in _pieces(written, is_task=False)
    )
    return has_remark or bool(_QUALIFIED.search(_QUOTED.sub("", written)))


def _to_request(verb: Verb, found: dict[str, str | None], *, names_a_list: bool) -> ListRequest | None:
    name = found.get("name") or found.get("after") or found.get("bare") or found.get("named") or ""
    if name.lower() == "new":
        name = ""
    elif names.key(name.removeprefix("new ")) in (names.SHOPPING, names.TO_DO):
        name = name.removeprefix("new ")
    whose = (found.get("whose") or "").lower()
    written = found.get("items") or ""
    new_name = found.get("new") or ""
    items = split(written, name)
    if _OTHER_KINDS.search(name) or _SECOND_REQUEST.search(_QUOTED.sub("", written)) or (written and not items):
        return None
    if _MORE_THAN_A_NAME.search(new_name):
        return None
    if any(_NOT_AN_ITEM.fullmatch(item.lower()) for item in split(_QUOTED.sub("", written), name)):
        return None
    is_well_known = names.key(name) in (names.SHOPPING, names.TO_DO)
    if verb == "create":  # "Make a list of French rivers" asks for an answer.
        if not name or (found.get("after") and not is_well_known and " " in name):
            return None
        is_explicit = is_well_known or not found.get("after") or whose == "a new"
    elif verb == "add" and names_a_list:
        is_explicit = whose in ("my", "our") or is_well_known or (bool(name) and not found.get("after") and whose != "")
    else:
        is_explicit = verb == "all" or whose in ("my", "our") or is_well_known
    if name.startswith("new ") or _MORE_THAN_A_NAME.search(name):  # Only a list that has the name can settle it.
        is_explicit = False
    owner: Literal["my", "our", ""] = "my" if whose == "my" else "our" if whose == "our" else ""
    return ListRequest(verb, name, items, new_name, owner, is_explicit, names_a_list)


def split(written: str, name: str = "") -> tuple[str, ...]:
    """Split items at commas. "And" parts them too, except inside a task: "call mum and dad"."""
    pieces = _pieces(written, is_task=names.key(name) == names.TO_DO)
    return tuple(quoted[1] if (quoted := _QUOTED.fullmatch(piece)) else piece for piece in pieces)


def _pieces(written: str, *, is_task: bool) -> list[str]:
    """Cut at the separators that stand outside quotes, brackets and well-known pairs."""
    masked = written
    for pattern, filler in ((_QUOTED, "\0"), (_BRACKETED, "x"), (_PAIRS, "x")):
        for match in pattern.finditer(masked):
            masked = masked[: match.start()] + filler * len(match[0]) + masked[match.end() :]
    cuts = [match.span() for match in re.finditer(r";|,(?!\d)", masked)]
    last_piece = cuts[-1][1] if cuts else 0
    cuts += [match.span() for match in _BETWEEN_QUOTES.finditer(masked)]
    if last_piece or not is_task:
        cuts += [match.span() for match in _AND.finditer(masked, last_piece)]
    pieces = []
    start = 0
    for end, next_start in [*sorted(set(cuts)), (len(written), len(written))]:
        pieces.append(re.sub(r"^(?:[-*•]|some|and) ", "", written[start:end].strip()))
        start = max(start, next_start)
    return list(filter(None, pieces))

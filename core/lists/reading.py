"""Reads requests about lists with no model. Whatever it cannot wholly account for, it leaves alone."""

import re
from dataclasses import dataclass
from typing import Literal

from core.lists import names

Verb = Literal[
    "create", "add", "tick", "untick", "remove", "clear", "clear_ticked", "rename", "delete", "undo",
    "show", "all", "has", "last", "history",
]  # fmt: skip
QUESTIONS = ("show", "all", "has", "last", "history")


@dataclass(frozen=True)
class Order:
    verb: Verb
    name: str = ""
    """Empty for "the list"."""
    items: tuple[str, ...] = ()
    new_name: str = ""
    whose: Literal["my", "our", ""] = ""
    is_explicit: bool = True
    """Otherwise it is about a list only if it fits one that exists."""
    names_a_list: bool = False


_LEAD = re.compile(
    r"(?:(?:hey|hi|ok|okay|thanks|and|also|now|oh|just|please|pls|kindly|go ahead and|let'?s|make sure to"
    r"|(?:can|could|would|will) you|i(?: want| need|'d like| would like)(?: you)? to)\b[,!.]? )*",
    re.IGNORECASE,
)
_TAIL = re.compile(r"(?:,? (?:please|pls|thanks|thank you|for me|too|as well|again|now)){0,6}$", re.IGNORECASE)
_NAME = r"[\w'’&-]+(?: [\w'’&-]+){0,3}?"
_LIST = (
    rf"(?:(?P<whose>my|our|the|a new|a) )?(?:current )?(?:(?:(?!(?:my|our|the|do)\b)(?P<name>{_NAME}) )??list"
    rf"|list (?:of|for|called|named) (?P<after>{_NAME})|(?P<bare>to-? ?do'?s|todo|groceries))"
)
_OFF = r"(?:from|off|off of|on|in)"
_TICKED = r"(?:all )?(?:the )?(?:ticked|checked|done|completed)(?: (?:items|ones|things))?"
_EVERYTHING = r"(?:everything|all(?: the)?(?: items)?)"
_WHAT_IS_ON = r"(?:tell me |show me )?(?:what(?:'?s| is| else is)|what do (?:i|we) have)(?: left)? (?:on|in)"
_PATTERNS: tuple[tuple[Verb, str], ...] = (
    ("all", r"(?:(?:show|tell|give)(?: me)? |list |what are )?(?:all )?(?:my|our) lists"),
    ("all", r"(?:tell me )?(?:what|which) lists do (?:i|we) have"),
    ("history", rf"(?:show(?: me)? )?(?:the )?history of {_LIST}"),
    ("clear_ticked", rf"(?:clear|remove|delete) {_TICKED}(?: {_OFF} {_LIST})?"),
    ("clear", rf"(?:(?:clear|empty|wipe)(?: out)?|(?:remove|delete|erase|clear|take) {_EVERYTHING} {_OFF}) {_LIST}"),
    ("rename", rf"rename {_LIST} (?:to|as) (?P<new>{_NAME})(?: list)?"),
    ("create", rf"(?:create|make|start)(?: me)? (?=a ){_LIST}"),
    ("add", rf"(?:add|put|stick|include|write|throw|pop) (?P<items>.+) (?:to|on|onto|in) {_LIST}"),
    ("add", rf"(?:add (?:to|on) |on |to )?{_LIST}(?:[:,] add|:) (?P<items>.+)"),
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
_PAIRS = re.compile(
    r"\b(mac(?:aroni)? and cheese|salt and vinegar|fish and chips|half and half|sweet and sour|cheese and onion)\b",
    re.I,
)
_LONGEST = 4000


def read(text: str) -> Order | None:
    if len(text) > _LONGEST:
        return None
    text = " ".join(re.sub(r"(?<![:,\s])[ \t]*\n\s*(?:[-*•] )?", ", ", text.strip()).replace("’", "'").split())
    text = _TAIL.sub("", _LEAD.sub("", text, count=1).rstrip(" .!?"), count=1)
    for verb, pattern in _GRAMMAR:
        if match := pattern.fullmatch(text):
            return _order(
                verb, match.groupdict(), names_a_list=bool(re.search(r"\b(list|to-? ?do'?s?|groceries)\b", text, re.I))
            )
    return None


def _order(verb: Verb, found: dict[str, str | None], *, names_a_list: bool) -> Order | None:
    name = found.get("name") or found.get("after") or found.get("bare") or found.get("named") or ""
    name = "" if name.lower() == "new" else name.removeprefix("new ")
    whose, written = (found.get("whose") or "").lower(), found.get("items") or ""
    items = split(written, name)
    if _OTHER_KINDS.search(name) or _SECOND_REQUEST.search(written) or (written and not items):
        return None
    if any(_NOT_AN_ITEM.fullmatch(item.lower()) for item in items):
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
    owner: Literal["my", "our", ""] = "my" if whose == "my" else "our" if whose == "our" else ""
    return Order(verb, name, items, found.get("new") or "", owner, is_explicit, names_a_list)


def split(written: str, name: str = "") -> tuple[str, ...]:
    """Items are parted by commas. "And" parts them too, except inside a task: "call mum and dad"."""
    if quoted := re.findall(r'["“]([^"“”]+)["”]', written):
        return tuple(quoted)
    paired = _PAIRS.sub(lambda pair: pair[0].replace(" ", "\0"), written)
    pieces = [piece.strip() for piece in re.split(r";|,(?!\d)", paired)]
    if len(pieces) > 1 or names.key(name) != names.TO_DO:
        pieces[-1:] = re.split(r"(?:^|\s)(?:and|&|\+)\s", pieces[-1], flags=re.IGNORECASE)
    items = (re.sub(r"^(?:[-*•]|some|and) ", "", piece.replace("\0", " ").strip()) for piece in pieces)
    return tuple(filter(None, items))

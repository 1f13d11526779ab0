"""Standing rules: for every turn, or for one skill."""

import re

from core.agent.request import Refused, Request
from core.base.i18n import N_, _
from core.base.replies import Action, Card, Reply
from core.base.text import literal
from core.features.knowledge import intents
from core.features.knowledge.remembering import knowledge
from core.memory.knowledge import MemoryRow

_TOOLS = {"reminders": "schedule", "lists": "list", "recall": "recall"}
_FOR_TOOL = re.compile(rf"(?:for )?({'|'.join(_TOOLS)}):\s*", re.IGNORECASE)
_EDIT = re.compile(r"edit (?P<numbers>\d{1,3})\b:?\s*(?P<text>.*)", re.IGNORECASE | re.DOTALL)
_CHANGE = re.compile(r"(?P<verb>remove|delete|accept) (?P<numbers>\d{1,3}(?:(?:,| |and)+\d{1,3})*)\.?", re.IGNORECASE)
_HOW = N_("/rules add TEXT, /rules add lists: TEXT, /rules edit 1 TEXT and /rules remove 1 change them.")

_LONGEST_RULE = 200
_MOST_RULES = 10


def _all(request: Request) -> list[MemoryRow]:
    return sorted(knowledge(request).current("rule", "proposal"), key=lambda rule: rule.at)


def _numbered(request: Request, numbers: str) -> list[MemoryRow]:
    standing = dict(enumerate(_all(request), 1))
    wanted = [int(number) for number in re.findall(r"\d+", numbers)]
    if missing := [number for number in wanted if number not in standing]:
        raise Refused(_("There is no rule {number}. /rules lists them.", number=missing[0]))
    return [standing[number] for number in wanted]


def rules(request: Request, words: str) -> Reply:
    if edit := _EDIT.fullmatch(words):
        return add(request, edit["text"], *_numbered(request, edit["numbers"]))
    if change := _CHANGE.fullmatch(words):
        for rule in _numbered(request, change["numbers"]):
            _decide(request, rule, accepts=change["verb"].lower() == "accept")
        return _listing(request)
    if match := re.match(r"add\b\s*", words, re.IGNORECASE):
        return add(request, words[match.end() :])
    return Reply(_(_HOW)) if words else _listing(request)


def add(request: Request, text: str, in_place_of: MemoryRow | None = None) -> Reply:
    """Add a rule, or replace one. An edited rule keeps its number and its tool."""
    store = knowledge(request)
    named = _FOR_TOOL.match(text)
    text = text[named.end() if named else 0 :].strip()
    tool = _TOOLS[named[1].lower()] if named else in_place_of.category if in_place_of else ""
    if not 0 < len(text) <= _LONGEST_RULE:
        raise Refused(_("A rule takes 1 to {most} characters, as in /rules add answer in German.", most=_LONGEST_RULE))
    if in_place_of:
        store.archive(in_place_of.id)
    same = store.same_as(text, "rule")
    if same and same.category == tool:
        return _listing(request)
    for rule in store.current("rule"):
        if rule.category == tool and _overrules(request, text, rule):
            store.archive(rule.id)
    _check_limit(request)
    at = in_place_of.at if in_place_of else None
    store.add("rule", text, request.sources, author_id=request.asker.id, category=tool, at=at)
    return _listing(request)


def _overrules(request: Request, text: str, rule: MemoryRow) -> bool:
    """Return whether the text takes the rule's place.

    There is one language for a chat, and one name for each person in it.
    """
    subject = intents.subject_of_rule(text)
    is_theirs = subject != "name" or not request.conversation.is_room or rule.author_id == request.asker.id
    return subject is not None and subject == intents.subject_of_rule(rule.text) and is_theirs


def _check_limit(request: Request) -> None:
    if len(knowledge(request).current("rule")) >= _MOST_RULES:
        raise Refused(_("There are {most} rules, which is the limit. /rules lists them.", most=_MOST_RULES))


def _decide(request: Request, rule: MemoryRow, *, accepts: bool) -> None:
    """Accept a rule, or remove it. A rule that is removed is archived, so that it is not proposed again."""
    if not accepts:
        knowledge(request).archive(rule.id)
    elif rule.kind == "proposal":
        _check_limit(request)
        knowledge(request).accept(rule.id)


def _listing(request: Request) -> Reply:
    standing = list(enumerate(_all(request), 1))
    if not standing:
        return Reply(_("No rules yet. Try /rules add answer in German."))
    skills = {"schedule": _("(for reminders)"), "list": _("(for lists)"), "recall": _("(for recall)")}
    rows = []
    actions = []
    for number, rule in standing:
        is_proposed = rule.kind == "proposal"
        notes = [skills.get(rule.category), _("(my suggestion, not in force)") if is_proposed else None]
        rows.append(" ".join([f"{number}.", literal(rule.text), *filter(None, notes)]))
        if is_proposed:
            actions.append(Action(_("Accept {number}", number=number), f"rule.accept:{rule.id}"))
        actions.append(Action(_("Remove {number}", number=number), f"rule.remove:{rule.id}"))
    about = tuple(rule.item for _number, rule in standing)
    title = _("Rules")
    return Reply("\n".join([f"**{title}**\n", *rows, "", _(_HOW)]), Card(actions=tuple(actions)), about=about)


def press(request: Request, rule_id: int, *, accepts: bool) -> Reply:
    for rule in _all(request):
        if rule.id == rule_id:
            _decide(request, rule, accepts=accepts)
    return _listing(request).in_its_place()

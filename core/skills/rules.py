"""Standing rules: for every turn, or for one skill."""

import re

from core.act.request import Refused, Request
from core.memory.knowledge import Known
from core.replies import Action, Card, Reply
from core.skills.memory import knowledge
from core.text import literal

_SKILLS = {"reminders": "schedule", "lists": "list", "recall": "recall"}
_FOR_SKILL = re.compile(rf"(?:for )?({'|'.join(_SKILLS)}):\s*", re.IGNORECASE)
_CHANGE = re.compile(
    r"(?P<verb>remove|delete|edit|accept) (?P<number>\d{1,3})\b\s*(?P<text>.*)", re.IGNORECASE | re.DOTALL
)
_HOW = "/rules add TEXT, /rules add lists: TEXT, /rules edit 1 TEXT and /rules remove 1 change them."


def _all(request: Request) -> list[Known]:
    return knowledge(request).current("rule", "proposal")


def rules(request: Request, words: str) -> Reply:
    if change := _CHANGE.fullmatch(words):
        standing, number, verb = _all(request), int(change["number"]), change["verb"].lower()
        if not 0 < number <= len(standing):
            raise Refused(f"There is no rule {number}. /rules lists them.")
        if verb == "accept":
            knowledge(request).accept(standing[number - 1].id)
            return _listing(request)
        knowledge(request).archive(standing[number - 1].id)
        return add(request, change["text"], standing[number - 1].category) if verb == "edit" else _listing(request)
    if match := re.match(r"add\b\s*", words, re.IGNORECASE):
        return add(request, words[match.end() :])
    return Reply(_HOW) if words else _listing(request)


def add(request: Request, text: str, skill_so_far: str = "") -> Reply:
    store, tuning = knowledge(request), request.settings.learning
    skill = _FOR_SKILL.match(text)
    text = text[skill.end() if skill else 0 :].strip()
    if not 0 < len(text) <= tuning.longest_rule:
        raise Refused(f"A rule takes 1 to {tuning.longest_rule} characters, as in /rules add answer in German.")
    if not store.same_as(text, "rule"):
        if len(store.current("rule")) >= tuning.rules:
            raise Refused(f"There are {tuning.rules} rules, which is the limit. /rules lists them.")
        store.add(
            "rule",
            text,
            request.sources,
            author_id=request.asker.id,
            category=_SKILLS[skill[1].lower()] if skill else skill_so_far,
        )
    return _listing(request)


def _listing(request: Request) -> Reply:
    standing = list(enumerate(_all(request), 1))
    if not standing:
        return Reply("No rules yet. Try /rules add answer in German.")
    skills = {tool: f" (for {name})" for name, tool in _SKILLS.items()}
    rows, actions = [], []
    for number, rule in standing:
        is_proposed = rule.kind == "proposal"
        note = skills.get(rule.category, "") + " (my suggestion, not in force)" * is_proposed
        rows.append(f"{number}. {literal(rule.text)}{note}")
        actions += [Action(f"Accept {number}", f"rule.accept:{rule.id}")] * is_proposed
        actions.append(Action(f"Remove {number}", f"rule.remove:{rule.id}"))
    about = tuple(rule.item for _, rule in standing)
    return Reply("\n".join(["**Rules**\n", *rows, f"\n{_HOW}"]), Card(actions=tuple(actions)), about=about)


def press(request: Request, rule_id: int, *, accepts: bool) -> Reply:
    """A rule that is removed is archived, so that it is not proposed again."""
    if any(rule.id == rule_id for rule in _all(request)):
        (knowledge(request).accept if accepts else knowledge(request).archive)(rule_id)
    return _listing(request).in_its_place()

"""Notices a reply that says that a reminder or a list was changed, when the journal has no such change. Pure."""

import re
from typing import Literal

from core.agent.journal import Journal
from core.base.i18n import N_

Claim = Literal["schedule", "list"]

RETRACTIONS: dict[Claim, str] = {
    "schedule": N_(
        "I haven't actually set or changed a reminder."
        ' Tell me again with the time, such as "remind me at 17:00 to leave".'
    ),
    "list": N_('I haven\'t actually changed a list. Tell me again, such as "add milk to the shopping list".'),
}


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_I = r"\bi(?:'ve| have|'ll| will)? (?:just |now |also |gone ahead and )?"
_WILL = r"\bi(?:'ll| will|'m going to| am going to) (?:\w+ sure to |also )?"
_SENTENCE_START = r"^\W*(?:(?:ok|okay|done|sure|got it|all set|of course)\W+)?"
_NEAR = r"[^.!?\n]{0,80}?"
_RETIMED = "(?:scheduled|created|added|saved|moved|changed|updated|rescheduled|snoozed|cancell?ed|deleted|removed)"
_TIMED = f"(?:set(?! off)|{_RETIMED})"
_LISTED = "(?:added|removed|deleted|cleared|ticked|checked|crossed|updated|renamed|created)"
_A_REMINDER = r"(?:reminder|alarm)s?\b"
_A_LIST = r"(?:your|our|the)\b[\w -]{0,30}\blist\b"

# German, Spanish, French, Italian, Portuguese and Dutch are here because the grammar leaves them to the model.
_PROMISES_TO_REMIND = _any_of(
    rf"{_WILL}(?:remind you|(?:send|give) you a (?:reminder|nudge))\b|\byou(?:'ll| will) (?:get|receive) a reminder\b",
    rf"\bich (?:erinnere dich|werde dich{_NEAR}erinnern)|\bte (?:lo )?recordaré|\bje (?:te|vous) (?:le )?rappellerai",
    r"\bt[ie] (?:lo )?ricorderò|\bvou (?:te )?lembrar",
)
_PROMISES_TO_SPEAK = _any_of(rf"{_WILL}(?:ping|nudge|alert|wake) you\b")
_REPORTS_A_REMINDER = _any_of(
    rf"(?:{_I}{_TIMED}|{_SENTENCE_START}{_RETIMED}) {_NEAR}\b{_A_REMINDER}",  # A bare "set an alarm" is advice.
    rf"{_SENTENCE_START}(?:\w+ )?(?<!\ban )(?<!\ba ){_A_REMINDER} {_TIMED}\b",
    rf"(?:\b(?:your|our|the|that|both|a|an) [\w -]{{0,30}}{_A_REMINDER}|{_SENTENCE_START}(?:reminder|alarm)\b)"
    rf"{_NEAR} (?:is|are|has been|have been)(?: now| all)? {_TIMED}\b",
    rf"\berinnerung{_NEAR}(?:gesetzt|eingerichtet|erstellt|gestellt)|\brappel (?:créé|programmé|défini)",
    r"\brecordatorio (?:creado|programado|establecido|configurado)|\bpromemoria (?:impostato|creato)",
    r"\blembrete (?:criado|definido|agendado)|\bherinnering (?:is )?ingesteld",
)
_REPORTS_A_LIST = _any_of(
    rf"(?:{_I}|{_SENTENCE_START}){_LISTED} {_NEAR}\b{_A_LIST}",
    rf"\b(?:is|are|has been|have been) (?:now )?{_LISTED} (?:to|from|off|on) [\w -]{{0,30}}\blist\b",
    rf"\b(?:i(?:'ve| have)? put {_NEAR}|(?:is|are) now )on {_A_LIST}",
    rf"\blist (?:is |has been )(?:now )?{_LISTED}\b|\badded to (?:your|our)\b[\w -]{{0,30}}\blist\b",
    rf"liste{_NEAR}(?:hinzugefügt|gesetzt)\b|\b(?:he añadido|he agregado|j'ai ajouté|ho aggiunto|adicionei){_NEAR}list",
)

_QUOTED = re.compile(r"```.*?```|`[^`\n]*`|^>[^\n]*|\"[^\"\n]*\"|“[^“”\n]*”", re.DOTALL | re.MULTILINE)
_FILLER = _any_of(r"\*+|__|\b(?:no (?:problem|worries)|not a problem|don't worry|not to worry)\b")
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")
_HEDGE = _any_of(r"\b(?:not|no|if|once|can|could|would|already|earlier|tell me|let me know|nicht)\b|n't\b")
# After a claim, only a condition or a date takes it back: "so you don't forget" and "to see if it fits" do not.
_AFTERTHOUGHT = _any_of(
    r"^(?:(?![,;—–]| - | (?:to|so|that|about|and) ).)*(?:\?|\b(?:if|once|already|earlier|yesterday|nicht)\b)",
    r", (?:once|as soon as|if you (?:like|want|give|tell))\b",
)

# The answer to these may truly speak of an earlier change, or of none of Bethink's, unless they go on to ask for one.
_NO_REQUEST = _any_of(
    r"\W*(?:did|have (?:you|i|we)|has|is|are|was|were|do|does|what|when|which|who|where|why|how|any|show|will you still"
    r"|thank|thx|translate|write|draft|rewrite|rephrase|explain|summari[sz]e)s?\b"
)
_REQUEST = _any_of(
    r"\b(?:remind|ping|nudge|wake|alert) (?:me|us)\b|\bhow about\b|\bwrite down\b",
    r"(?:^|[,.!?;] |\b(?:and|also|please|now|then|you|possible to) )"
    r"(?:add|put|remove|tick|cross|move|push|cancel|delete|drop|snooze|change|(?<!you )set)\b",
)
_ABOUT: dict[Claim, re.Pattern[str]] = {
    "schedule": _any_of(r"remind|alarm|\b(?:ping|nudge|wake)\b"),
    "list": _any_of(r"list|\b(?:add|put|remove|tick|cross|buy|bought|need|yes|also|too)\b"),
}
_KEPT_LIST = _any_of(r"\b(?:(?:your|our)\b[\w -]{0,30}|(?:shopping|grocery|to-?do) )list\b")
_SHOWS_TEXT = re.compile(r"```|^[ \t]*([-*]|\d+\.) ", re.MULTILINE)
_AS_IT_STANDS = _any_of(r"\b(?:is|are) (?:set|scheduled)\b")
_UNRELATED_TOOLS = ("send_email", "files")


def claims_for_step(step: str) -> list[Claim]:
    """Return the claims that a task's step is held to. Any other step may be telling of what an earlier one did."""
    return [claim for claim, about in _ABOUT.items() if about.search(step)]


def is_premature(preview: str, request_text: str, journal: Journal) -> bool:
    """Return whether an unfinished answer may speak of a change that is not made, if only by a bare "Done"."""
    awaits_change = bool(_REQUEST.search(request_text)) and not journal.may_have_changed
    return awaits_change or unsupported_claim(preview, request_text, journal) is not None


def unsupported_claim(answer: str, request_text: str, journal: Journal) -> Claim | None:
    """Return the kind of change that the answer claims and the journal lacks, if any."""
    is_request = bool(_REQUEST.search(request_text))
    if _NO_REQUEST.match(request_text) and not is_request:
        return None
    changed = {result.call.name for result in journal.results if result.may_have_changed}
    used = {result.call.name for result in journal.results if result.ending == "done"}
    if "schedule" in used and not is_request:  # What it has looked up, it may describe.
        answer = _AS_IT_STANDS.sub("", answer)
    # A calendar or an MCP server has reminders and lists of its own, and the journal's account names the call.
    changed_elsewhere = any(
        result.effect == "acts" and result.may_have_changed and result.call.name not in _UNRELATED_TOOLS
        for result in journal.results
    )
    if "schedule" not in changed:
        if _claiming_sentences(_PROMISES_TO_REMIND, answer):
            return "schedule"
        if _claiming_sentences(_PROMISES_TO_SPEAK, answer) and not used & {"task", "focus"}:
            return "schedule"
        if _claiming_sentences(_REPORTS_A_REMINDER, answer) and not changed_elsewhere:
            return "schedule"
    if "list" in changed or changed_elsewhere:
        return None
    # "The list" may be one that the answer itself holds.
    may_be_prose = _SHOWS_TEXT.search(answer) or not _ABOUT["list"].search(request_text)
    claimed = _claiming_sentences(_REPORTS_A_LIST, answer)
    return "list" if any(_KEPT_LIST.search(words) or not may_be_prose for words in claimed) else None


def _claiming_sentences(claim: re.Pattern[str], answer: str) -> list[str]:
    """Return the sentences that make the claim as a plain fact."""
    plain = _FILLER.sub("", _QUOTED.sub("…", answer[:5000].replace("’", "'")))
    sentences = []
    for sentence in map(str.strip, _SENTENCE.findall(plain)):
        found = claim.search(sentence)
        if found and not _HEDGE.search(sentence[: found.end()]) and not _AFTERTHOUGHT.search(sentence[found.end() :]):
            sentences.append(sentence)
    return sentences

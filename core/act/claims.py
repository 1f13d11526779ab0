"""Notices a reply that says that a reminder or a list was changed, when the journal has no such change. Pure."""

import re
from typing import Literal

from core.act.journal import Journal

Claim = Literal["schedule", "list"]

RETRACTIONS: dict[Claim, str] = {
    "schedule": "I haven't actually set or changed a reminder."
    ' Tell me again with the time, such as "remind me at 17:00 to leave".',
    "list": 'I haven\'t actually changed a list. Tell me again, such as "add milk to the shopping list".',
}

_I = r"\bi(?:'ve| have|'ll| will)? (?:just |now |also |gone ahead and )?"
_CURT = r"^\W*(?:(?:ok|okay|done|sure|got it)\W+)?"
_NEAR = r"[^.!?\n]{0,80}?"
_RETIMED = "(?:scheduled|created|added|saved|moved|changed|updated|rescheduled|snoozed|cancell?ed|deleted|removed)"
_TIMED = f"(?:set|{_RETIMED})"
_LISTED = "(?:added|removed|deleted|cleared|ticked|checked|crossed|updated|renamed|created)"
_CLAIMS: dict[Claim, re.Pattern[str]] = {
    "schedule": re.compile(
        r"\bi(?:'ll| will|'m going to| am going to) (?:\w+ sure to )?(?:remind|ping|nudge|alert|wake) you\b"
        r"|\byou(?:'ll| will) (?:get|receive) a reminder\b"
        rf"|(?:{_I}{_TIMED}|{_CURT}{_RETIMED}) {_NEAR}\b(?:reminder|alarm)s?\b"  # A bare "set an alarm" is advice.
        rf"|\b(?:reminder|alarm)s?(?:{_NEAR} (?:is|are|has been|have been)(?: now| all)?)? {_TIMED}\b"
        # German, Spanish, French, Italian, Portuguese and Dutch, which the grammar leaves to the model.
        rf"|\bich (?:erinnere dich|werde dich{_NEAR}erinnern)"
        rf"|\berinnerung{_NEAR}(?:gesetzt|eingerichtet|erstellt|gestellt)"
        r"|\bte (?:lo )?recordaré|\brecordatorio (?:creado|programado|establecido|configurado)"
        r"|\bje (?:te|vous) (?:le )?rappellerai|\brappel (?:créé|programmé|défini)"
        r"|\bt[ie] (?:lo )?ricorderò|\bpromemoria (?:impostato|creato)"
        r"|\bvou (?:te )?lembrar|\blembrete (?:criado|definido|agendado)|\bherinnering (?:is )?ingesteld",
        re.IGNORECASE,
    ),
    "list": re.compile(
        rf"(?:{_I}|{_CURT}){_LISTED} {_NEAR}\b(?:your|our|the)\b[\w -]{{0,30}}\blist\b"
        rf"|\b(?:is|are|has been|have been) (?:now )?{_LISTED} (?:to|from|off|on) [\w -]{{0,30}}\blist\b"
        rf"|\b(?:i(?:'ve| have)? put {_NEAR}|(?:is|are) now )on (?:your|our|the)\b[\w -]{{0,30}}\blist\b"
        rf"|\blist (?:is |has been )(?:now )?{_LISTED}\b|^\W*{_NEAR} added to (?:your|our)\b[\w -]{{0,30}}\blist\b"
        rf"|liste{_NEAR}(?:hinzugefügt|gesetzt)\b"
        rf"|\b(?:he añadido|he agregado|j'ai ajouté|ho aggiunto|adicionei){_NEAR}list",
        re.IGNORECASE,
    ),
}
_QUOTED = re.compile(r"```.*?```|`[^`\n]*`|^>[^\n]*|\"[^\"\n]*\"|“[^”\n]*”", re.DOTALL | re.MULTILINE)
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")
_HEDGED = re.compile(r"\b(not|no|if|once|can|could|would|already|earlier|tell me|let me know|nicht)\b|n't\b|\?", re.I)
# The answer to these may truly speak of an earlier change, or of none of Bethink's.
_NO_REQUEST = re.compile(
    r"\W*(did|have|has|is|are|was|were|do|does|what|when|which|where|why|how|will you still|thank|thx"
    r"|translate|write|draft|rewrite|rephrase|explain)s?\b",
    re.IGNORECASE,
)
_ABOUT_LISTS = re.compile(r"list|\b(add|put|remove|tick|cross|buy|bought|need|yes|also|too)\b", re.IGNORECASE)
_ABOUT_TEXT = re.compile(r"```|^\s*([-*]|\d+\.) ", re.MULTILINE)


def unbacked(answer: str, wish: str, journal: Journal) -> Claim | None:
    if _NO_REQUEST.match(wish) and not re.search(r"\bremind me\b", wish, re.I):
        return None
    backed = {result.call.name for result in journal.results if result.may_have_changed}
    # An answer that shows a list of its own, or code, has changed that.
    backed |= {"list"} if _ABOUT_TEXT.search(answer) or not _ABOUT_LISTS.search(wish) else set()
    sentences = _SENTENCE.findall(_QUOTED.sub("…", answer[:5000].replace("’", "'")))
    stated = [sentence.strip() for sentence in sentences if not _HEDGED.search(sentence)]
    return next((of for of, claim in _CLAIMS.items() if of not in backed and any(map(claim.search, stated))), None)

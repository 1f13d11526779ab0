"""How a model says in English that it has changed a reminder or a list."""

from core.language.claims import Claims

_I = r"\bi('ve| have|'ll| will)? (just |now |also |gone ahead and )?"
_WILL = r"\bi('ll| will|'m going to| am going to) (\w+ sure to |also )?"
_START = r"^\W*((ok|okay|done|sure|got it|all set|of course)\W+)?"
_NEAR = r"[^.!?\n]{0,80}?"
_RETIMED = "(scheduled|created|added|saved|moved|changed|updated|rescheduled|snoozed|cancell?ed|deleted|removed)"
_TIMED = f"(set(?! off)|{_RETIMED})"
_LISTED = "(added|removed|deleted|cleared|ticked|checked|crossed|updated|renamed|created)"
_A_REMINDER = r"(reminder|alarm)s?\b"
_A_LIST = r"(your|our|the)\b[\w -]{0,30}\blist\b"

WORDS = Claims(
    promises_to_remind=rf"{_WILL}(remind you|(send|give) you a (reminder|nudge))\b"
    r"|\byou('ll| will) (get|receive) a reminder\b",
    promises_to_speak=rf"{_WILL}(ping|nudge|alert|wake) you\b",
    reports_a_reminder=rf"({_I}{_TIMED}|{_START}{_RETIMED}) {_NEAR}\b{_A_REMINDER}"
    rf"|{_START}(\w+ )?(?<!\ban )(?<!\ba ){_A_REMINDER} {_TIMED}\b"
    rf"|(\b(your|our|the|that|both|a|an) [\w -]{{0,30}}{_A_REMINDER}"
    rf"|{_START}(reminder|alarm)\b){_NEAR} (is|are|has been|have been)( now| all)? {_TIMED}\b",
    reports_a_list=rf"({_I}|{_START}){_LISTED} {_NEAR}\b{_A_LIST}"
    rf"|\b(is|are|has been|have been) (now )?{_LISTED} (to|from|off|on) [\w -]{{0,30}}\blist\b"
    rf"|\b(i('ve| have)? put {_NEAR}|(is|are) now )on {_A_LIST}"
    rf"|\blist (is |has been )(now )?{_LISTED}\b|\badded to (your|our)\b[\w -]{{0,30}}\blist\b",
    filler=r"\b(no (problem|worries)|not a problem|don't worry|not to worry)\b",
    hedge=r"\b(not|no|if|once|can|could|would|already|earlier|tell me|let me know)\b|n't\b",
    afterthought=r"^((?![,;—–]| - | (to|so|that|about|and) ).)*(\?|\b(if|once|already|earlier|yesterday)\b)"
    r"|, (once|as soon as|if you (like|want|give|tell))\b",
    kept_list=r"\b((your|our)\b[\w -]{0,30}|(shopping|grocery|to-?do) )list\b",
    as_it_stands=r"\b(is|are) (set|scheduled)\b",
    request=r"\b(remind|ping|nudge|wake|alert) (me|us)\b|\bhow about\b|\bwrite down\b"
    r"|(^|[,.!?;] |\b(and|also|please|now|then|you|possible to) )(add|put|remove|tick|cross|move|push"
    r"|cancel|delete|drop|snooze|change|(?<!you )set)\b",
    no_request=r"\W*(did|have (you|i|we)|has|is|are|was|were|do|does|what|when|which|who|where|why|how|any|show"
    r"|will you still|thank|thx|translate|write|draft|rewrite|rephrase|explain|summari[sz]e)s?\b",
    about_reminders=r"remind|alarm|\b(ping|nudge|wake)\b",
    about_lists=r"list|\b(add|put|remove|tick|cross|buy|bought|need|yes|also|too)\b",
)

"""How a model says in English that it has done something, and how people ask for it."""

from core.language.claims import Claims, Deed

_I = r"\bi('ve| have|'ll| will)? (just |now |also |gone ahead and )?"
_WILL = r"\bi('ll| will|'m going to| am going to) (\w+ sure to |also )?"
_START = r"^\W*((ok|okay|done|sure|got it|all set|of course)\W+)?"
_NEAR = r"[^.!?\n]{0,80}?"
_RETIMED = "(scheduled|created|added|saved|moved|changed|updated|rescheduled|snoozed|cancell?ed|deleted|removed)"
_TIMED = f"(set(?! off)|{_RETIMED})"
_LISTED = "(added|removed|deleted|cleared|ticked|checked|crossed|updated|renamed|created)"
_A_REMINDER = r"(reminder|alarm)s?\b"
_A_LIST = r"(your|our|the)\b[\w -]{0,30}\blist\b"
_SETTING = r"\b(time ?zone|quiet hours|daily brief(ing)?|home chat|(your|chat's) language)\b"
_RESET = "(set|changed|updated|switched|moved|turned (on|off))"
_MAIL = r"\be-?mail\b"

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
    remind_me=r"(?<!n't )(?<!not )(?<!never )\b((remind|ping|nudge|wake) (me|us)\b(?!,? (again,? )?(what|who|where"
    r"|why|how"
    r"|which|when (is|was|i)|of (?!(it|this|that)\b)))|(set|create|add|make|schedule|need|want)( up| me)? (an?|another)"
    r" (reminder|alarm)\b)",
    when=r"\b((me|us|reminder)( not)? to|(at|in|on|by|for) (the )?\d|\d[:.]\d\d|\d ?[ap]m|in (an?|half|\w+ (minute"
    r"|hour|day))"
    r"|(tomorrow|tonight|later|noon|every|next|morning|afternoon|evening|(mon|tues|wednes|thurs|fri|satur|sun)day)\b)",
    done=r"done|all set|noted",
    setting=Deed(
        asks=r"\b(set|change|switch|update|turn|move|put)\b.{0,30}" + _SETTING,
        reports=rf"({_I}|{_START}){_RESET} {_NEAR}{_SETTING}|{_START}(your )?{_SETTING} {_RESET}\b"
        rf"|{_SETTING} ((is|are) now|ha(s|ve) (now )?been) {_RESET}\b",
    ),
    forgetting=Deed(
        asks=r"(?<!n't )(?<!not )(?<!\bi )\b(forget(?! it\b)|erase|wipe|delete)\b",
        reports=r"\bi('ve| have) (now |just |completely )?forgotten (everything|all|that|it|about|your ex)\b"
        r"|^\W*forgotten[.!]"
        rf"|{_I}(erased|deleted|removed|wiped) {_NEAR}(from (my )?memory|(everything|all) (i (know|knew|had) )?about)"
        r"|\b(is|are|has been|have been) (now )?(erased|deleted|removed|wiped) from my memory",
    ),
    email=Deed(
        asks=r"\b(send|write|forward)\b.{0,40}mail\b|(^|[,.] |\b(please|you|and) )e-?mail \w",
        reports=rf"\bi('ve| have)? (just |now |also |gone ahead and )?(emailed|sent {_NEAR}{_MAIL})"
        rf"|{_START}((the|your) )?{_MAIL}( to \w+)? ((has been|was|is) )?(sent|on its way)\b",
    ),
    no_request=r"\W*(did|have (you|i|we)|has|is|are|was|were|do|does|what|when|which|who|where|why|how|any|show"
    r"|will you still|thank|thx|translate|write|draft|rewrite|rephrase|explain|summari[sz]e)s?\b",
    about_reminders=r"remind|alarm|\b(ping|nudge|wake)\b",
    about_lists=r"list|\b(add|put|remove|tick|cross|buy|bought|need|yes|also|too)\b",
)

"""Finds words that are left in a request's subject although they bear on its time."""

import re

from core.language.time.phrase import Phrase
from core.language.time.pieces.terms import MONTH, PART, UNIT, WEEKDAY

# The patterns match the words of `tokenise`, each followed by a space. A mark stands where time words were.
TAKEN, KEPT = "<time>", "<other>"
"""Time words that were read as the reminder's time, and those that stay in the subject."""


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{source}) ")


_A_TIME = rf"(?:{TAKEN}|{KEPT}|(?:at |on |in |the |this |next )*(?:\d\S*|now|then|{PART}|{WEEKDAY}|{MONTH}|{UNIT}))"
_CORRECTION = _pattern(
    rf"(?:instead of|rather than|in place of|as opposed to|not|no|nope|actually|sorry|oops|rather|maybe|or)"
    rf"(?: ,)? {_A_TIME}"
    rf"|{TAKEN} (?:, )?(?:not|instead|rather)(?! to )|instead(?! of )|i meant?|no (?:, )?wait|wait (?:, )?no"
    rf"|(?:make|change) (?:it|that)(?: to)? {_A_TIME}|(?:scratch|cancel|forget) that|never mind|nevermind"
)
_EXCEPTION = _pattern(
    r"except|excepting|excluding|unless|(?:apart|aside) from|other than|but (?:not|only|never|skip|no)"
    r"|only (?:if|when|on|in|during|while|after|before)|not (?:if|when|on|during|while|until|after|before)"
    r"|(?:as|so) long as|(?:provided|providing) (?:that|it|i|we|the|there)|assuming|depending"
    rf"|(?:weather|time) permitting|in case|(?:besides|without|minus|barring|save for|omitting|than) {_A_TIME}"
)
_CONDITION = _pattern(r"if|should (?:i|it|we)")
_ASKS = re.compile(
    r"(?<!\S)(?:ask|check|see|know|find out|figure out|confirm|decide|wonder|tell|look|test|verify)(?: \S+){0,4} $"
)
_DISTANCE = _pattern(
    rf"(?:(?:{UNIT})(?<! [a-z])|\d+ [mhdw]|{PART}|{WEEKDAY}|weekend|weekdays?|half|bit|while)(?: or \w+| and a half)?"
    r" (?:before|beforehand|after|afterwards?|prior|early|earlier|sooner|ahead|later|in advance|notice|warning"
    r"|leading up|into (?:my|the|our))"
    rf"|the (?:day|week|eve|{PART}) of|(?:the )?same (?:time|day)|in advance|beforehand|ahead of time|in (?:good )?time"
)
_EVENT = _pattern(
    r"(?<!look )(?<!looking )(?<!named )after|afterwards?|before|prior to|ahead of|leading up to|until|when|whenever"
    r"|while|during|as soon as|by the time|upon|(?:every|any|next) time"
    r"|once (?:i|i'm|i've|we|you|he|she|it|they|the|my)"
    r"|on (?:my|the|our) way|at (?:the )?(?:start|starting|end|half ?time)"
    r"|(?<!the )following (?:my|the|our)|around (?:breakfast|dinner|supper|bed|bedtime|dinnertime)"
)
_LOOSE_WORD = _pattern(
    rf"twice|thrice|times (?:a|an|per)|(?:per|once a) {UNIT}"
    rf"|(?:bi|semi|tri) ?(?:{TAKEN}|monthly|yearly|annual\w*|weekly)"
    rf"|again {_A_TIME}|repeat(?:ed|edly|ing)? (?:it|this|that|{KEPT})|recurring(?= $)|at the (?:latest|earliest)"
    r"|onwards?|from (?:now|then) on|at (?:bed|dinner|tea|nap|closing) ?time"
    r"|for the next \S+ (?:day|week|month|nights)|(?:all|most) (?:week|month|day(?= $)|mornings|evenings|nights)"
    rf"|{TAKEN} (?:too|also|as well)|regularly|periodically|occasionally|on and off|now and (?:then|again)|each time"
)
# Days that only the person's own calendar knows: "on payday", "on her birthday", "over the holidays", "next term".
_OWN_DAY = _pattern(
    r"(?:on|next|(?:from|till|by) (?:my|our|her|his))(?: \S+){0,3} (?:days?|nights?|dates?|eve|anniversary"
    r"|(?:birth|pay|work)days?)|(?:on|next|by|till) (?:birth|pay|work)days?"
    r"|(?:in|over|next|mid)(?: \S+){0,2} (?:holidays|season|term|semester|quarter|year|month)"
    r"|(?:next|mid) ?(?:term|semester|season|quarter|month)|in (?:q ?[1-4]|week \d+)"
)
_MANY_DAYS = _pattern(
    r"for (?:the (?:rest|remainder|duration) of|the (?:whole|entire) (?:week|month|year)"
    r"|\S+ (?:days|weeks?|months?|fortnight))"
)
# People mix languages, and the grammar reads only English.
_IN_ANOTHER_LANGUAGE = _pattern(
    r"heute|morgen|übermorgen|täglich|jeden|außer|hoy|mañana|excepto|demain|aujourd'hui|chaque|sauf|domani|oggi|ogni"
    r"|tranne|amanhã|hoje|exceto|vandaag|elke|behalve|jutro|codziennie|yarın|сегодня|(?:после)?завтра|кажд\w+|кроме"
    r"|\S*(?:明天|今天|后天|每天|明日|毎日|내일|매일)\S*"
)
_LIMITS_A_REPEAT = _pattern(
    r"until|through|throughout|starting|ending|stop(?:ping)? (?:on|in|at|after)|skip|skipping|but|only|the rest of"
    r"|for now|between|holidays?|vacations?|term|semester"
    r"|(?:school|work|gym|office|odd|even|other) (?:day|night|week)s?"
    rf"|(?:in|for|over|all) (?:the )?(?:spring|summer|autumn|fall|winter|lent|{MONTH})|all (?:week|month|year)"
    rf"|(?:bar|save|sans|less) {TAKEN}|outside of|up to|paus(?:e|ing)|suspended"
    rf"|for (?:the next |a )?(?:few|several|some) {UNIT}|(?:day|week)s? (?:that )?(?:i|i'm|we|we're)"
)


def is_measured_from_an_event(words: str) -> bool:
    """Return whether the words hold a distance such as "a day before", which needs something to count from."""
    return bool(_DISTANCE.search(words))


def affect_the_time(words: str, when: Phrase) -> bool:
    """Return whether the words correct, limit or shift `when`.

    A leading mark stands for a time said ahead of the request.
    """
    if f"{TAKEN} than " in words or any(pattern.search(words) for pattern in (_CORRECTION, _EXCEPTION, _LOOSE_WORD)):
        return True
    if _IN_ANOTHER_LANGUAGE.search(words) or (when.repeats and _LIMITS_A_REPEAT.search(words)):
        return True
    is_day_open = when.repeats or not (when.has_day or when.span)
    if is_day_open and (_OWN_DAY.search(words) or _MANY_DAYS.search(words)):
        return True
    if any(not _ASKS.search(words[: found.start()]) for found in _CONDITION.finditer(words)):
        return True
    return any(_is_timed_by(event, words, when) for event in _EVENT.finditer(words))


def _is_timed_by(event: re.Match[str], words: str, when: Phrase) -> bool:
    """Return whether an event sets the time.

    In "at 5 to stretch before dinner" it does not: an exact time came first.
    """
    if event[0] == "when " and _ASKS.search(words[: event.start()]):
        return False
    if when.repeats and event[0] not in ("before ", "after "):
        return True
    is_exact = bool(when.clocks or (when.span and when.span.seconds))
    return not is_exact or TAKEN in words[event.end() :] or words[: event.start()].endswith(f"{TAKEN} ")

"""The English wordings in which people tell of what is ahead of them, as patterns."""

import re
from typing import Literal

Kind = Literal["event", "commitment", "birthday"]

WHEN = "\x00"
"""Stands in a clause for the time that was found in it."""

PLAIN_EVENTS = (
    r"interviews?|exams?|viva|presentation|audition|recital|appraisal|appointment|appt|check-?up|mri|biopsy|surgery"
    r"|wedding|graduation|funeral|marathon|triathlon|driving test"
)
"""These name an occasion wherever they stand. The others have other meanings too."""
AMBIGUOUS_EVENTS = (
    r"test|defen[cs]e|pitch|talk|speech|demo|concert|gig|performance|review|meeting|hearing"
    r"|(?<!free )trial|scan|operation|date|party|first day|last day|launch|deadline|viewing|move|flight|trip|race"
    r"|match|game|final|tournament|competition"
)
_EVENTS = rf"{PLAIN_EVENTS}|{AMBIGUOUS_EVENTS}"
_MODIFIERS = r"(?:(?!(?:a|an|the|my|to|of|and|is|no|had|been)\b)[\w'-]+ ){0,3}"
_WHERE = r"(?: (?:with|at|for|in|to) (?!\d)[^,;]{1,40}?)?"
_NAMED = rf"(?P<subject>{_MODIFIERS}(?:{_EVENTS})\b{_WHERE})"
_PLAINLY = rf"(?P<subject>(?:(?:big|job|final|first|second|dentist|doctor'?s) )?(?:{PLAIN_EVENTS})\b{_WHERE})"
_ON = rf"(?:on )?{WHEN}"
_AT = rf"(?:on |for |to |until )?{WHEN}"
_BY = rf"(?:on |by |before )?{WHEN}"
_WILL_BE = r"(?:is|are|will be|starts|is (?:scheduled|set|booked|coming up|happening|due|now))"
MOVED = r"(?:moved|postponed|pushed(?: back)?|rescheduled|brought forward)"
_I_AM = r"(?:i'?m|i am|we're|we are)"
_HAVE = rf"(?:(?:i|we)(?: have(?: got)?|'?ve got|'ve| got)|^got|{_I_AM} (?:having|giving|running|taking|sitting))"
_I_WILL = (
    r"i(?:'ll| will| must| need to| have to|'?ve got to| gotta| promised (?:\w+ )?(?:to|i'd|i would)| told \w+ i'd)"
)
_GOING = (
    r"(?P<subject>(?:flying|travell?ing|getting married|graduating|presenting|interviewing|moving (?:house|to|in|out)"
    r"|(?:seeing|going to) (?:the|my|a) (?:dentist|doctor|surgeon|vet)|starting (?:my|a) new job"
    r"|moving(?= (?:on )?\x00))\b[^,;]{0,30}?)"
)
_SET_FOR = r"(?P<subject>(?:fly to|start (?:my|a) new job)\b[^,;]{0,30}?)"
# What is no task, is said to Bethink, or names nothing that a nudge could be about.
_IDLE = (
    r"(?:be|see|talk|try|have|get back|know|think|go to (?:bed|sleep|work|school)|sleep|wake|get up|work|stay|wait|need"
    r"|\w+ (?:you|it|that|this|them)(?= (?:\w+ )?\x00))\b|\w+ you\b"
)
_TO_DO = r"(?P<subject>\w+ (?:(?!(?:for|until|till|about|of|from) \x00)[^,;\x00]){2,60}?)"
_WHOSE = r"(?P<subject>(?:(?:my|our) (?:\w+ ){0,2}?\w+'?s|\w+'s|my) (?:\d+\w\w )?(?:birthday|b-?day))"

_WORDINGS: dict[Kind, tuple[str, ...]] = {
    "birthday": (rf"\b{_WHOSE} is {_ON}", rf"{WHEN} is {_WHOSE}", rf"\bit's {_WHOSE} {_ON}"),
    "event": (
        rf"\b(?:my|our) {_NAMED}(?: {_WILL_BE}|'s) {_AT}",
        rf"\bthe {_PLAINLY} {_WILL_BE} {_AT}",
        rf"\b(?:my|our|the) {_NAMED}(?: is| was| got| has been|'s been) {MOVED} (?:from \w+ )?{_AT}",
        rf"\b{_HAVE} (?:an?|another|my|our|the) {_NAMED}(?: coming up)? {_ON}",
        rf"(?:\b{_HAVE} (?:\d |two |three )?|^an? |^){_PLAINLY} {_ON}",
        rf"{WHEN},? (?:{_HAVE} (?:an?|my|our|the)|is (?:my|our)) {_NAMED}(?=$|[,;])",
        rf"\b{_I_AM} {_GOING} {_ON}",
        rf"\b(?:i|we) {_SET_FOR} {_ON}",
    ),
    "commitment": (
        rf"\b{_I_WILL} (?!{_IDLE}){_TO_DO} {_BY}",
        rf"\b(?:my|our) (?P<subject>{_MODIFIERS}[\w-]+) (?:is|are) due {_BY}",
    ),
}
SHAPES = [(kind, re.compile(shape, re.IGNORECASE)) for kind, shapes in _WORDINGS.items() for shape in shapes]
PROMISING = re.compile(rf"\b(?:{_EVENTS}|birthday|b-?day|due|fly|job|moving|{_I_WILL}|{_GOING})\b", re.IGNORECASE)

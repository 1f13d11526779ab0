"""Patterns for the people whom an English request names or describes."""

_RELATIVE = "mom|mum|mommy|mother|dad|daddy|father|grandma|grandpa|granny|hubby|husband|wife"
_TEAM = "group|team|family|crew|staff|department|chat|committee|members|friends|kids|parents|co-?workers|attendees"
_GROUP = f"{_TEAM}|club|class"
_AFTER_A_NAME = (
    r"to|of|about|that|at|on|in|by|for|and|every|each|tomorrow|today|tonight|this|next|the|we|he|she|they|needs?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|daily|weekly|monthly"
)
_NO_NAME = rf"(?!(?:{_AFTER_A_NAME}|an?|i|it|is|are|\d\S*)\b)"
_NO_TIME = (
    "(?!noon|midnight|christmas|easter|halloween|thanksgiving|january|february|march|april|may|june|july|august"
    "|september|october|november|december)"
)
WORD = rf"{_NO_NAME}[\w'’-]+"
_CAPITALISED = rf"{_NO_NAME}(?-i:[A-Z][a-z]+)"
_LEADS_ON = rf"(?=,? (?:{_AFTER_A_NAME})\b)"

_SOME_OF = (
    r"(?:(?:every(?:one|body)|all|both|the rest|(?:all )?(?:the |my )?(?:members|people|friends|guys|ladies|parents))"
    r" (?:in|on|of|from|attending|going to|invited to) |all )?"
)
_DESCRIBED = (
    rf"{_SOME_OF}(?:(?:my|our|the) \w+day (?:\w+ )?(?:{_GROUP})\b"
    rf"|(?:group|team) {WORD}(?: {WORD})?(?= (?:to|about|that) )"
    rf"|(?:my|our|the|\w+['’]s) {WORD}(?: {WORD}){{0,3}}{_LEADS_ON}|(?:{WORD} ){{0,2}}(?:{_GROUP})\b)"
)
_FULL_NAME = rf"(?:{_CAPITALISED}|(?:dr|mrs?|ms)\.?|aunt|uncle)(?: {_CAPITALISED}){{1,2}}"
_PERSON = rf"(?:(?:me|us|myself)\b|{_DESCRIBED}|{_FULL_NAME}{_LEADS_ON}|{_NO_NAME}@?[\w.:-]*\w)"

PEOPLE = rf"(?:both )?{_PERSON}(?:(?:, {_PERSON}){{0,6}},? (?:and|&) (?!then\b)(?:{_PERSON}|i\b))?"
OWN_GROUP = rf"(?:my|our|the) (?:{WORD} ){{0,2}}(?:{_GROUP})"
NO_VERB = rf"(?=(?:me|us|my|our|the|everyone|all|{_RELATIVE}|{_CAPITALISED}|(?:{WORD} ){{0,2}}(?:{_GROUP}))\b)"
UNNAMED = rf"{_RELATIVE}|{_GROUP}|(?!{_FULL_NAME}$)\S+ .+"

# After "a reminder for", a noun is far more often the subject, so less counts as a person.
_SURE_PERSON = (
    rf"(?:(?:me|us|myself)\b|(?:(?:my|our|the) )?(?:{WORD} ){{0,2}}(?:{_TEAM})(?= (?:to|about|that|of|for) )"
    r"|everyone(?= (?:to|about|that) )"
    rf"|(?:(?:(?:my|our) )?(?:{_RELATIVE}|son|daughter|sister|brother)|{_NO_TIME}{_CAPITALISED})(?= (?:and \w+ )?to ))"
)
SURE_PEOPLE = rf"{_SURE_PERSON}(?: and (?:{_SURE_PERSON}|(?:my|our) \w+|\w+(?= to )))?"

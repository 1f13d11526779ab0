"""Reads what people say about reminders, with no model. Whatever it cannot wholly account for, it leaves alone."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta

from core.features.reminders.change_intents import (
    UNTIL_DONE,
    ReminderChange,
    ReminderQuery,
    read_change,
    read_query,
    without_old_time,
)
from core.features.reminders.time_splitting import Split, split
from core.language.time import grammar
from core.language.time.phrase import SECONDS, Phrase
from core.language.time.recurrence import ELAPSED
from core.language.time.tokens import is_near

__all__ = ["ReminderChange", "ReminderQuery", "ReminderRequest", "read", "read_time"]


@dataclass(frozen=True)
class ReminderRequest:
    subject: str
    when: Phrase | None
    who: str = "me"
    """Or "us", or a name as written."""
    points_back: bool = False
    """The subject is only "this", "that" or "it"."""
    nags: bool = False
    nag_every: timedelta | None = None
    is_prompt: bool = False
    """The subject is a request for the assistant to carry out at that time."""


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_LONGEST = 1000
_POLITE = (
    r"(?:(?:(?:hey|hi|hello|ok|okay) (?:bethink|there|bot|\w+(?=,))|hey|hi|hello|ok|okay|oh|yes|yeah|so|thanks|and|also"
    r"|now|just|actually|sorry|no(?=,)|wait|please|pls|plz|kindly|bethink|(?:can|could|would|will) (?:you|u)"
    r"|i(?: need| want| would like|['’]d like) you to|you need to|(?:be|make) sure to|help me|remember to"
    r"|don['’]?t forget to)\b[,!.:]? )*"
)
_OPENING = _pattern(_POLITE)
_CLOSING = _pattern(r"(?:[,.!?]? (?:please|pls|plz|thanks|thank you|thx|ok|okay))*(?:[ .!?]|🙏|👍|🙂)*$")
_REQUEST = _pattern(
    r"(?<!\S)(?:remind (?P<who>@?[\w.:-]*\w)"
    r"|(?P<nag>keep (?:on )?(?:reminding|nagging)|nag|pester|bug) (?P<nagged>me|us)"
    r"|(?:don['’]?t|do not) let (?P<forgetful>me|us) forget"
    r"|i(?: need| want| would like|['’]d like) to (?:be|get) reminded"
    r"|(?P<noun>(?:(?:can i |i(?: need| want| would like|['’]d like) to )?(?:set|make|create|add|schedule|put)"
    r"(?: up| in)?"
    r"(?: me)?(?: an?)?|(?:give|send) me an?|i(?: need| want| would like|['’]d like) an?|new)"
    r"(?: new| quick| recurring| repeating| (?P<often>daily|weekly|monthly|yearly))? reminder"
    r"(?: set| alert| alarm| notification)?(?: for (?:me|myself))?"
    r"(?: to remind me)?|^reminder(?=[:,-]| to | for | - ))"
    r"|(?P<soft>ping|nudge|alert|notify|tell(?= me to )) me)(?![\w'’])[,:]?"
)
_CONNECTOR = _pattern(r"(?:(?:to|about|abt|that|of|for|re|regarding|saying)\b:? ?)")
_POINTER = _pattern(r"(?:(?:do|of) )?(?P<word>this|that|it)(?: one| message)?(?: again)?")
_NOBODY = _pattern(r"to|at|on|in|about|tomorrow|today|tonight|every")
_NOT_A_NAME = _pattern(r"him|her|them|you|yourself|my|our|your|his|their|the|a|an|this|that|it|people|someone|of|for")
_EVERYONE = _pattern(r"us|everyone|everybody|all|here|channel")
_ASKS_TO_BE_TOLD = _pattern(
    r"(?:again,? )?(?:(?:of|about) )?(?:what|who|whom|whose|where|when|why|how|which|whether|if|whats|did|does|is|are"
    r"|was|were|(?:do|have|will|am|can|should) (?:i|we|you)|the (?:name|date|time|address|number|title) of)\b"
)
_CHECKS_ON_THEM = _pattern(r"(?:did|have|has|are|do) (?:you|u|i|we)\b")
_FOR_SOMEONE_ELSE = re.compile(r"(?i:for) (?:[A-Z][a-z]+|(?:my|our) \w+|mom|mum|dad|him|her|them) to ")
_NAMES_A_GROUP = _pattern(r"(?:in|at|on|from) ")
_SECOND_REQUEST = _pattern(
    r"\b(?:put|putting|add) (?:it |this |that )?(?:on|to) [\w ]{0,30}list\b|"
    r"\band (?-i:[A-Z])\w+ (?:too|as well)$|"
    r"[?;] \S|\w{4}[.!] \S|\bremind (?:me|us)\b|\b(?:and|also|then|plus),? (?:also |please )?"
    r"(?:remind|(?:tell|show|give|send) me|what|how|who|where|when|why|(?:can|could|will) you|(?:set|cancel) "
    r"(?:a|my|the) "
    r"(?:\w+ )?(?:reminder|timer|alarm)|(?:add|put) .{1,60} list)\b"
)
_NAGGING = _pattern(
    r"[,.]? (?:and )?(?:(?:keep (?:on )?(?:reminding|nagging) me|nag me)"
    rf"(?: about it)?(?P<every> every [\w ]{{1,20}}?)?"
    rf"(?: (?:{UNTIL_DONE})|$)|{UNTIL_DONE})"
)
_FOR_THE_ASSISTANT = _pattern(
    r"(?<!\S)(?:summari[sz]e|recap|(?:tell|give|send|show|ask|brief|quiz|teach|write|update) (?:me|us)"
    r"|list (?:my|our)|suggest|recommend) "
)
_HEDGES = _pattern(
    r"^(?:(?:no|um|maybe|say|try|let['’]?s (?:say|do)|(?:how|what) about|make it|i meant?|remind me),? )+| instead$"
)
_HAS_A_CLAUSE = _pattern(r"\b(?:i|to|how|what|which|that|who|if|when|why)\b")
_REPEATS = _pattern(r"\b(?:every|each)\b")
_SECOND_THOUGHT = _pattern(r"(?:(?:no|sorry|oops|actually|wait|i meant?)\b[,.!]* )+")
_STALLING = _pattern(r"(?:(?:just|wait|hang on|hold on|give me),? )*(?:one|1|a) (?:sec(?:ond)?|min(?:ute)?|moment)\W*")
# Words ahead of a "to" are more of the time, in a form that was not understood, unless they begin the task.
_UNREAD_BEFORE_TO = _pattern(
    r"(?!(?:go|get|take|bring|drive|walk|run|head|talk|speak|reply|respond|write|listen|send|give|return|submit|post"
    r"|pay|move|add|remember|try|ask|tell|need|time|i|we)\b)(?:\S+ ){1,4}to "
)
_QUOTED = _pattern(r"(?P<lead>.*?\b(?:to|that|about|saying)) (?P<subject>remind (?:me|us) .+|[\"“].+[\"”])")


def read(text: str) -> ReminderRequest | ReminderChange | ReminderQuery | None:
    if len(text) > _LONGEST:
        return None
    bare = _without_courtesies(text)
    about_existing = read_change(bare) or read_query(bare) or _another_time(bare) or _shifted(bare)
    return about_existing or _read_request(bare) or _prompt(bare) or _read_correction(text.strip())


def _another_time(text: str) -> ReminderChange | None:
    """Read "remind me to pack tomorrow instead of today" as a move of the reminder that was set for today."""
    request, old_time = without_old_time(text)
    if old_time is None and not text.lower().endswith(" instead"):
        return None
    wanted = _read_request(request if old_time else text[: -len(" instead")])
    if wanted is None or wanted.when is None or wanted.who != "me" or wanted.nags:
        return None
    if wanted.when.repeats:  # "Every day, not on Fridays" makes an exception.
        return None
    return ReminderChange("move", "" if wanted.points_back else wanted.subject, old_time, wanted.when)


def _shifted(text: str) -> ReminderChange | None:
    """Read "remind me to pack an hour later" as a move, since only an existing reminder has a time to count from."""
    wanted = _read_request(text) if text.lower().endswith((" later", " earlier")) else None
    if wanted is None or wanted.when is None or not wanted.when.shifts or wanted.who != "me" or wanted.nags:
        return None
    return ReminderChange("move", wanted.subject, to=wanted.when) if wanted.subject and not wanted.points_back else None


def _read_correction(text: str) -> ReminderChange | None:
    """Read a correction such as "no, 7" or "I meant tomorrow"."""
    lead = _SECOND_THOUGHT.match(text)
    to = read_time(text[lead.end() :]) if lead else None
    return ReminderChange("move", to=to) if to and not to.is_vague else None


def read_time(text: str) -> Phrase | None:
    """Read a message that is a time and nothing else."""
    if len(text) > _LONGEST or _STALLING.fullmatch(text.strip()):
        return None
    text = _HEDGES.sub("", _without_courtesies(text))
    return grammar.parse(text) or grammar.parse(f"at {text}")


def _without_courtesies(text: str) -> str:
    """Return it without courtesies, and with "remind" spelt right."""
    words = text.split()
    for place, word in enumerate(words[:-1]):
        if words[place + 1].lower() in ("me", "us") and word.lower() != "rewind" and is_near(word.lower(), "remind"):
            words[place] = "remind"
    text = " ".join(words)
    opening = _OPENING.match(text)
    closing = _CLOSING.search(text, max(0, len(text) - 40))
    return text[opening.end() if opening else 0 : closing.start() if closing else None]


def _leading_time(text: str) -> str | None:
    """Return what stands ahead of a request, if that is a time or nothing."""
    text = re.sub(rf"\b{_POLITE}$", "", text, flags=re.IGNORECASE).strip(" ,:") if len(text) < 120 else text
    return text if not text or grammar.parse(text) else None


def _read_request(text: str) -> ReminderRequest | None:
    request = _REQUEST.search(text)
    before = _leading_time(text[: request.start()]) if request else None
    if request is None or before is None:
        return None
    who = request["who"] or request["nagged"] or request["forgetful"] or "me"
    body = text[request.end() :]
    if _NOBODY.fullmatch(who):
        who = "me"
        body = text[request.start("who") - 1 :]
    if _NOT_A_NAME.fullmatch(who) or re.match(r" and (?!then)", body, re.IGNORECASE):
        return None
    who = "me" if who.lower() in ("me", "myself") else "us" if _EVERYONE.fullmatch(who.lstrip("@")) else who.lstrip("@")
    quoted = _QUOTED.fullmatch(body)
    lead = _with_subject(quoted["lead"].strip(), before, "me", is_noun=True) if quoted else None
    if quoted and lead and lead.when and not lead.subject:  # The rest is only text, whatever times it holds.
        return replace(lead, who=who, subject=quoted["subject"].strip('"“”'))
    nagging = _NAGGING.search(body)
    if nagging:
        body = body[: nagging.start()] + body[nagging.end() :]
    if _SECOND_REQUEST.search(re.sub(r"\S*://\S+", "link", body)):
        return None
    wanted = _with_subject(
        body.strip(), ", ".join(filter(None, [before, request["often"]])), who, is_noun=bool(request["noun"])
    )
    if wanted is None or (request["soft"] and wanted.when is None):
        return None
    return _nagging(wanted, nagging["every"] if nagging else None) if nagging or request["nag"] else wanted


def _with_subject(body: str, before: str, who: str, *, is_noun: bool) -> ReminderRequest | None:
    parts = split(body, before, sets_time=True)
    if parts is None:
        return None
    if _is_a_question_to_self(body, parts):
        return ReminderRequest(parts.subject, parts.when, who)
    if _ASKS_TO_BE_TOLD.match(parts.subject) or (is_noun and _FOR_SOMEONE_ELSE.match(parts.subject)):
        return None
    if who == "us" and _NAMES_A_GROUP.match(parts.subject):
        return None
    connector = _CONNECTOR.match(parts.subject)
    if not (connector or is_noun) and _UNREAD_BEFORE_TO.match(parts.subject):
        return None
    subject = parts.subject[connector.end() :].lstrip() if connector else parts.subject
    if pointer := _POINTER.fullmatch(subject) or _POINTER.fullmatch(parts.subject):
        return ReminderRequest(pointer["word"], parts.when, who, points_back=True)
    is_task = connector and connector[0].lower().startswith("to")
    if parts.when is None and subject and not (is_task or is_noun):  # "Remind me about Rome" asks to be told.
        return None
    if who not in ("me", "us") and not (connector and subject):
        return None
    return ReminderRequest(subject, parts.when, who)


def _is_a_question_to_self(body: str, parts: Split) -> bool:
    """Return whether a question is the reminder's text, as in "in 4h did you call the bank?"."""
    when = parts.when
    is_led_by_time = bool(when and (when.span or when.clocks) and body.startswith(when.text))
    return is_led_by_time and bool(_CHECKS_ON_THEM.match(parts.subject))


def _nagging(wanted: ReminderRequest, every: str | None) -> ReminderRequest | None:
    """Make it a request to nag.

    A short step, as in "nag me every 10 minutes", is that of the nagging and not of a repeat.
    """
    pace = grammar.parse(every) if every else wanted.when
    step = pace.every if pace else None
    if every and step is None:
        return None
    if step is None or not (every or step.unit in ELAPSED):
        return replace(wanted, nags=True)
    when = wanted.when
    if when and not every:
        rest = re.sub(r"(?i)hourly|(?:every|each) (?:half an |[\w.]+ ?)??(?:sec|min|h|m\b)\w*|starting", "", when.text)
        when = grammar.parse(rest.strip(" ,") or f"in {step.number} {step.unit}s")
        if when is None:
            return None
    return replace(wanted, when=when, nags=True, nag_every=timedelta(seconds=SECONDS[step.unit] * step.number))


def _prompt(text: str) -> ReminderRequest | None:
    verb = _FOR_THE_ASSISTANT.search(text)
    if verb is None or not (verb.start() or _REPEATS.search(text)) or _SECOND_REQUEST.search(text):
        return None
    before = _leading_time(text[: verb.start()])
    parts = None if before is None else split(text[verb.start() :], before, sets_time=True)
    if parts is None or parts.when is None or parts.when.is_vague:
        return None
    when = parts.when
    if before:  # "For tomorrow, suggest a dinner" gives what is asked about, not when to answer.
        is_schedule = bool(when.repeats or when.has_time or when.span) and not before.lower().startswith("for ")
    else:  # So may any single time after the request: "tell me the weather tomorrow at 8".
        ends_in_repeat = when.text.lower().startswith(("every", "each")) and text.endswith(when.text)
        is_schedule = ends_in_repeat and not _HAS_A_CLAUSE.search(parts.subject)
    return ReminderRequest(parts.subject, when, is_prompt=True) if is_schedule else None

"""Reads what people say about reminders that they already have."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from core.features.reminders.time_splitting import split
from core.language.time import grammar
from core.language.time.phrase import Phrase

Verb = Literal["cancel", "move", "snooze", "complete", "nag", "rename"]


@dataclass(frozen=True)
class ReminderChange:
    """`words` and `at` pick the reminder; with neither, it is the last one."""

    verb: Verb
    words: str = ""
    at: Phrase | None = None
    to: Phrase | None = None
    everything: bool = False
    is_explicit: bool = False
    """The message says "reminder" or "snooze", so it cannot be about anything else."""
    text: str = ""
    """The new text of one that is renamed."""


@dataclass(frozen=True)
class ReminderQuery:
    words: str = ""
    at: Phrase | None = None


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


UNTIL_DONE = (
    r"(?:until|till|til) (?:(?:it['’]?s|it is|i['’]?m|i am|i say|i mark it|i tell you it['’]?s) )?(?:done|finished)"
    r"|(?:until|till|til) i(?:['’]ve| have)? (?:do|did|done|finish|confirm)(?: it| so)?"
)
_NAG = _pattern(rf"(?:keep (?:on )?(?:reminding|nagging) me|nag me)(?: about (?P<which>.+?))?(?: (?:{UNTIL_DONE}))?")
_SNOOZE = _pattern(r"snooze(?: (?P<rest>.+))?|(?:remind|ask|ping) me again(?: (?P<again>.+))?")
_DONE = _pattern(
    r"(?:(?:it['’]?s|that['’]?s|it is|all|already|i['’]?m) )?done(?: it| that| now)?|(?:i )?(?:already )?did "
    r"(?:it|that)"
    r"|(?:finished|completed?)(?: it| that)?|(?:mark|tick) (?P<which>.+?) (?:as )?(?:done|completed?|finished)"
    r"|mark (?:as )?done|(?:complete|finish|tick off|check off|done with) (?P<named>.*\breminder\b.*)"
)
_CANCEL = _pattern(
    r"(?:stop reminding me|(?:don['’]?t|do not|no need to) remind me(?= (?:about|to) ))"
    r"(?: (?:about|to|of) (?P<about>.+?))?(?: any ?more)?"
    r"|(?P<verb>cancel|delete|remove|clear|drop|scrap|dismiss|stop|forget|turn off|get rid of)(?: (?P<which>.+))?"
)
_MOVE = _pattern(
    r"(?P<verb>make|move|change|reschedule|push|postpone|delay|shift|bump|put off|bring|switch|update) (?P<rest>.+?)"
    r"(?: instead)?"
)
_JOINT = _pattern(r"(?:(?P<way>back|forward|up|out) )?(?:(?P<word>to|until|till|for|by) )?(?P<time>.+)")
_LAST_ONE = _pattern(r"(?:it|that|this|(?:the |my )?(?:last|latest|previous))?(?: one)?")
_REMINDER = _pattern(r"\breminders?\b")
_ALL = _pattern(r"(?:all|every|everything)\b(?: of)? ?")
_FILLER = _pattern(
    r"^(?:(?:the|my|our|a|an|any|that(?: is| are)?|this(?! (?:morning|afternoon|evening|week|month|year|\w+day\b))|one"
    r"|about|regarding|for|to|of|on|set(?: up(?= for ))?|called|i set|i have"
    r"|(?:time|alert|details?) (?:for|of|on))(?: |$))+"
    r"|(?: one| time|,| that is set for| set for)$"
)
_RENAME = _pattern(
    r"(?:rename|reword|retitle|(?:change|edit|update) the (?:text|name|title|wording) (?:of|on|for)) (?P<rest>.+)"
    r"|(?:change|edit|update|make(?! (?:me )?an? | reminder)) (?P<which>.+?) (?:to )?say:? (?P<text>.+)"
)
_NEW_TEXT = _pattern(r" (?:to|as|into):? ")
_OLD_TIME = _pattern(r"(?:,? (?:instead of|rather than|(?:and |but )?not)) (?P<time>.+)")
_UNREAD = _pattern(
    r"\b(?:the week|the month|yesterday|today|tomorrow|through|since|because|instead|rather|except|unless|not|recent"
    r"|apart from|other than|include)\b|^(?:rest|before|after|from|last)\b|\b(?:before|after) (?:\d|noon)"
    r"|\b(?:minutes?|hours?|days?|weeks?) (?:before|after)\b|, (?:i|he|she|it|we|they)\b"
)
_ELSEWHERE = _pattern(r"\b(?:lists?|e-?mails?|playlists?|alarms?|calendar|reservations?|orders?|accounts?|cards?)\b")
_GOES_ON = _pattern(r"[?;]|\b(?:and|then|but|if)\b")

_LIST = r"(?:reminders? list|list of (?:reminders?|things to remember)|reminders)"
_LOOKS = _pattern(
    rf"(?:(?:do|did) (?:i|we|you) (?:already |still )?(?:have|set|make|add|create)(?: up)?|have (?:i|you) (?:got|set)"
    r"|is there|are there|when(?: is|['’]s)|what time is|find|show(?: me)?) "
    r"(?:an?|any|my|the) (?P<which>.*\breminders?\b.*)"
    r"|(?:is|are|(?:check|see|check to see|tell me) (?:if|whether)) (?P<item>.+?) (?:is )?(?:already )?"
    rf"(?:on|in) my {_LIST}"
    rf"|(?:check|search) my {_LIST} for (?P<sought>.+)"
)
_LISTING_WORDS = _pattern(
    r"(?:(?:what(?:['’]?s)?|which|when(?:['’]s)?|how|many|show|list|read|tell|give|display|view|see|check|hear"
    r"|know|let|get|open|go|walk|through|over|repeat|recite|review|pull|up|out|back|me|us|i|i['’]?d|i['’]?ve"
    r"|we|you|my|our"
    r"|the|all|any|each|every|everything|anything|are|is|were|was|there|do|did|does|have|had|has|got|want|need|like"
    r"|would|to|on|in|of|for|with|that|and|it|things?|items?|contents?|reminders?|pending|upcoming|current|currently"
    r"|active|next|latest|left|more|now|set|made|put|added|saved|scheduled|coming|so|far|please|again|still|about)"
    r"\b[,:]? ?)+"
)
_ASKS = _pattern(
    r"(?:wh|how many|show|list|read|tell|display|view|see|check|let|go |walk|repeat|recite|review|pull|are |is |do |any"
    r"|give me (?:my|the|all)|i(?:['’]d like| would like| want| need) to (?:hear|see|know)"
    r"|(?:all )?(?:my |the )?(?:\w+ )?(?:reminders|reminder list)$(?<!set reminders))"
)


def read_change(text: str) -> ReminderChange | None:
    change = _rename(text) or _move_from_old_time(text) or _change(text)
    if change is None or not _is_a_name(change.words):
        return None
    is_explicit = bool(re.search("remind|snooze", text, re.IGNORECASE))
    if not is_explicit and (_ELSEWHERE.search(text) or len(change.words.split()) > 4):
        return None
    return replace(change, is_explicit=bool(re.search("reminder|snooze", text, re.IGNORECASE)))


def without_old_time(text: str) -> tuple[str, Phrase | None]:
    """Cut an ending such as "instead of today" from the text, and return that time too."""
    found = _OLD_TIME.search(text)
    old_time = grammar.parse(found["time"]) if found else None
    return (text[: found.start()], old_time) if found and old_time else (text, None)


def _is_a_name(words: str) -> bool:
    """Return whether the words can pick a reminder by its text, with no time or further clause left in them."""
    return not (_GOES_ON.search(words) or _UNREAD.search(words))


def _move_from_old_time(text: str) -> ReminderChange | None:
    request, old_time = without_old_time(text)
    change = _change(request) if old_time else None
    if change is None or change.verb != "move" or change.at or (change.to and change.to.repeats):
        return None
    return replace(change, at=old_time)


def _rename(text: str) -> ReminderChange | None:
    found = _RENAME.fullmatch(text)
    if found is None:
        return None
    which = found["which"]
    new_text = found["text"]
    if new_text and " to " in new_text and grammar.parse(new_text.rpartition(" to ")[2]):
        return None  # "Change my reminder to say hi to 5pm"
    if rest := found["rest"]:
        cuts = [(rest[: joint.start()], rest[joint.end() :]) for joint in _NEW_TEXT.finditer(rest)]
        if len(cuts) > 1 and re.fullmatch(r"(?:the |my )?reminder", cuts[0][0], re.IGNORECASE):
            cuts = cuts[1:] if len(cuts) == 2 else []  # "my reminder to call Bo to call Al"
        if not cuts:
            return None
        which, new_text = cuts[0]
    if not (_is_a_reminder(which) or _LAST_ONE.fullmatch(which)):
        return None
    words, at = _picked(which)
    return ReminderChange("rename", words.strip('"“”'), at, text=new_text.strip('"“”'))


def read_query(text: str) -> ReminderQuery | None:
    if not re.search("reminder|things to remember", text, re.IGNORECASE):
        return None
    text = re.sub("things to remember", "reminders", text, flags=re.IGNORECASE)
    asks = _ASKS.match(text) or (_REMINDER.match(text) and text.lower().startswith("reminders"))
    if asks and (parts := split(re.sub(r"\bfor (?=\w)", "", text))) and _LISTING_WORDS.fullmatch(parts.subject):
        return ReminderQuery(at=parts.when)
    if owner := re.fullmatch(r"(?:(?:show|list|what are) )?(?:me )?(\w+)['’]s reminders", text, re.IGNORECASE):
        return ReminderQuery(at=at) if (at := grammar.parse(owner[1])) else None
    found = _LOOKS.fullmatch(text)
    if found is None:
        return None
    words, at = _picked(found["which"] or found["item"] or found["sought"])
    words = re.sub(r"(?:^| )(?:on my list|next|pending|upcoming)$", "", words, flags=re.IGNORECASE)
    return ReminderQuery(words.removeprefix("next "), at) if _is_a_name(words) else None


def _change(text: str) -> ReminderChange | None:
    if found := _NAG.fullmatch(text):
        words, at = _picked(found["which"] or "")
        return None if at or (words and not _REMINDER.search(text)) else ReminderChange("nag", words)
    if found := _SNOOZE.fullmatch(text):
        rest = found["rest"] or found["again"] or ""
        moved = _to_new_time("snooze", "snooze", rest)
        if moved or (found["again"] and not _LAST_ONE.fullmatch(rest.removeprefix("about "))):
            return moved
        return ReminderChange("snooze", *_picked(rest)) if _LAST_ONE.fullmatch(rest) or _is_a_reminder(rest) else None
    if found := _DONE.fullmatch(text):
        return ReminderChange("complete", *_picked(found["which"] or found["named"] or ""))
    if found := re.fullmatch(r"skip (.+)", text, re.IGNORECASE):
        words, at = _picked(found[1])
        return ReminderChange("cancel", words, at) if at and at.has_day else None
    if found := _CANCEL.fullmatch(text):
        return _cancel((found["verb"] or "").lower(), found["which"] or found["about"] or "")
    if found := _MOVE.fullmatch(text):
        return _to_new_time("move", found["verb"].lower(), found["rest"])
    if found := re.fullmatch(r"(.+) instead", text, re.IGNORECASE):
        return ReminderChange("move", to=to) if (to := grammar.parse(found[1])) else None
    return None


def _is_a_reminder(which: str) -> bool:
    return bool(_REMINDER.search(which) or re.fullmatch(r"(?:the|my) .+ one", which, re.IGNORECASE))


def _cancel(verb: str, which: str) -> ReminderChange | None:
    everything = _ALL.match(which)
    words, at = _picked(which[everything.end() :] if everything else which)
    if verb and not _is_a_reminder(which):
        # With no word of a reminder, "cancel my gym membership" is as likely to be about something else.
        is_pointer = which and not (words or at or everything) and verb in ("cancel", "delete", "remove", "scrap")
        is_by_time = at and not words and verb in ("cancel", "delete", "remove", "drop", "scrap")
        is_by_name = verb == "cancel" and len(words.split()) == 1 and which.lower().startswith("the ")
        if not (is_pointer or is_by_time or is_by_name):
            return None
    return ReminderChange("cancel", words, at, everything=bool(everything) or "reminders" in which.lower())


def _to_new_time(verb: Verb, said: str, rest: str) -> ReminderChange | None:
    """Cut "my 5pm to friday" where what follows is a time and what precedes picks a reminder."""
    words = rest.split()
    cuts = range(
        verb == "move" and said not in ("postpone", "delay", "reschedule", "move", "change", "push"), len(words)
    )
    for cut in sorted(cuts[:12], key=lambda cut: words[cut].lower() not in ("to", "until", "till", "by", "back")):
        which = " ".join(words[:cut])
        joint = _JOINT.fullmatch(" ".join(words[cut:]))
        to = _new_time(verb, said, joint) if joint else None
        if to is None or joint is None:
            continue
        if said in ("change", "update", "switch") and not joint["word"] and " reminder to " in which.lower():
            return None  # "Change the lunch reminder to pack dinner" gives a new text, which ends like a time.
        which, _, source = which.partition(" from ")
        name, at = _picked(which)
        if said in ("change", "update") and (joint["word"] or "").lower() == "for" and not (name or at):
            return None  # "Change the reminder for tomorrow" picks one, and gives no new time.
        if source and not (old_time := grammar.parse(source)):
            name = f"{name} {source}".strip()
        elif source:
            at = grammar.complete(at, old_time) if at and old_time else old_time
        is_clear = _LAST_ONE.fullmatch(which) or _is_a_reminder(which) or (at and not name)
        is_named = said in ("move", "reschedule", "push", "postpone", "snooze") and (joint["word"] or to.span)
        if (is_clear or is_named) and not (said == "make" and re.match(r"(?:me )?an? |reminder", which, re.IGNORECASE)):
            return ReminderChange(verb, name, at, to)
    return None


def _new_time(verb: Verb, said: str, joint: re.Match[str]) -> Phrase | None:
    text = joint["time"]
    if verb == "snooze" and text.isdecimal() and (joint["word"] or "for").lower() in ("for", "by"):
        text += " minutes"
    is_amount = (joint["word"] or "").lower() not in ("to", "until", "till") and said not in (
        "make",
        "change",
        "snooze",
    )
    is_sooner = (joint["way"] or "").lower() in ("forward", "up")
    shift = grammar.parse(f"{text} {'earlier' if is_sooner else 'later'}") if is_amount else None
    return shift if shift and shift.shifts else grammar.parse(text) or grammar.parse(f"at {text}")


def _picked(which: str) -> tuple[str, Phrase | None]:
    """Return the words and the time by which "my 5pm dentist reminder" picks one."""
    if _LAST_ONE.fullmatch(" ".join(_REMINDER.sub("", which).split())):
        return "", None
    if (owner := re.search(r"\b(\w+)['’]s ", which)) and (day := grammar.parse(owner[1])):  # "tomorrow's pills"
        words, time = _picked(which.replace(owner[0], ""))
        return words, grammar.parse(f"{day.text} {time.text}") if time else day
    halves = (_FILLER.sub("", half.strip()) for half in _REMINDER.split(which))
    words = " ".join(filter(None, halves))
    if at := grammar.parse(words):
        return "", at
    parts = split(words)
    return (_FILLER.sub("", parts.subject), parts.when) if parts and parts.when else (words, None)

"""What a language declares, so that the rules for times and reminders can read it. The examples are English.

A pattern that a language has no use for is left out, and then matches nothing.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from core.language.phrasebook import Words
from core.language.time.pieces import TimeWords

Pattern = re.Pattern[str]
Verb = Literal["cancel", "move", "snooze", "complete", "nag", "rename"]
Pick = Literal["nothing", "pointer", "time", "name"]

NEVER = re.compile("(?!)")
TAKEN, KEPT = "<time>", "<other>"
"""Stand for the time words that were read as a reminder's time, and for those that stay in its subject."""

_TYPED_AS = {"ä": "(?:ä|ae?)", "ö": "(?:ö|oe?)", "ü": "(?:ü|ue?)", "ß": "(?:ß|ss)", "ñ": "[ñn]"}
_TYPED_AS |= {accented: f"[{accented}{plain}]" for accented, plain in zip("áéíóú", "aeiou", strict=True)}


def written(source: str) -> Pattern:
    """Compile a pattern over text as it was typed: in any case, and with or without its accents."""
    return re.compile(source.translate(str.maketrans(_TYPED_AS)), re.IGNORECASE)


def spelt(source: str) -> Pattern:
    """Compile a pattern to search a line of tokens, each of which is followed by a space."""
    return re.compile(rf"(?<!\S)(?:{source}) ")


def any_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


@dataclass(frozen=True, kw_only=True)
class SubjectWords:
    """Tells time words that give a reminder's time from those that are part of its subject. The sets hold tokens."""

    binds: frozenset[str]
    """A time after one of these is the thing spoken of: "tickets for Friday"."""
    owns: frozenset[str]
    """Those of them that make it part of a noun: "the Friday meeting"."""
    states: frozenset[str]
    """Those of them that say when something else is: "that the exam is on Friday"."""
    adds_another: frozenset[str]
    """A time after one of these is a second one: "and"."""
    changes_it: frozenset[str]
    """After a time, these change it: "earlier"."""
    resumes: frozenset[str]
    """After a time, these show that the sentence goes on: "to"."""
    opens_plainly: frozenset[str]
    """A time that starts so is one, whatever follows: "tomorrow"."""
    opens_loosely: frozenset[str] = frozenset()
    """A time that starts so may be a noun, even at the start: "the 3rd"."""
    opens_a_topic: frozenset[str] = frozenset()
    """A time that starts so is, within a subject, what that is about: "for Friday"."""
    opens_a_task: frozenset[str] = frozenset()
    needs_an_object: frozenset[str] = frozenset()
    """A time that ends so counts from something else: "a day before"."""
    order: frozenset[str]
    """The words for "before" and "after"."""
    ahead_of: frozenset[str]
    """The word for "before"."""
    before_a_clock: frozenset[str] = frozenset()
    """A bare number after one of these is a time: "at"."""
    after_a_clock: frozenset[str] = frozenset()
    """So is one before these: "oclock"."""
    in_a_place: frozenset[str]
    """A city after one of these may be a time's zone: "in"."""

    ends_in_a_number: bool = False
    """A time that ends in a number is one, though a noun follows. "At 5 shops" shows that English is not so."""

    no_time: Pattern = NEVER
    """Matches four tokens if no time starts at the second: "room 5 tomorrow"."""
    own_number: Pattern = NEVER
    """As typed, words whose group `number` is no time, whatever leads it: "at 20 dollars"."""
    doubtful_number: Pattern = NEVER
    """As typed, words within a subject whose group `number` may be a time or not: "look at 3 flats"."""
    also_a_word: Pattern = NEVER
    """As typed, a time word with another meaning: "sun"."""
    particle: Pattern = NEVER
    """Matches two tokens if the first does not bind after all: "turn it on tomorrow"."""
    subjects_own: Pattern = NEVER
    """Matches three tokens if the second only looks like the end of a time: "tomorrow 2 pills"."""
    possessive: Pattern = NEVER
    """As typed, the end of a time that owns a noun: "tomorrow's"."""
    unknown_zone: Pattern = NEVER
    """As typed, what follows a clock and may name a zone."""

    stray: Pattern
    """This and the rest are `spelt`. Time words that no piece has read."""
    distance: Pattern
    """Counts from an event: "a day before"."""
    spoils: Pattern
    """Corrects the time, or makes an exception to it."""
    limits_a_repeat: Pattern
    own_day: Pattern
    """Days that only the person's calendar knows: "on payday"."""
    condition: Pattern
    asks: Pattern = NEVER
    """Ends the words before a condition that is only something to find out: "check"."""
    event: Pattern
    """Times it by an event. `order` is "before" and "after", `then` is "as soon as", `question` "when"."""


@dataclass(frozen=True, kw_only=True)
class RequestWords:
    """How a reminder is asked for. The patterns are `written`, unless they say otherwise."""

    respell: Callable[[str], str] = str
    """Mends common slips in a whole message."""
    polite: Pattern
    """Courtesies that can stand ahead of a request, each with its space."""
    called: Pattern = NEVER
    """Matches a message whose first word only calls the assistant, by whatever name."""
    closing: Pattern
    frames: Sequence[Pattern]
    """The words that ask. The first to be found counts, and of two in one place the earlier here. Their groups:

    `who` is to be reminded; `inner` is what stands within the frame; `time` and `topic` are a time and a
    subject there. These only mark a kind: `noun` ("set a reminder"), `nag` ("nag me"), `pointer` (it holds "it"),
    `soft` (a request only with a time).
    """
    commands: Sequence[str]
    """What /remind stands for, with `{}` for its words."""
    me: Pattern
    us: Pattern
    nobody: Pattern
    """Words that a frame takes for a name, and that are none: "him"."""
    described: Pattern
    """People who are described, and not named: "my husband"."""
    tells_them: Pattern = NEVER
    """Opens a subject that needs no connector to part it from a name: "she has"."""
    name_joint: Pattern
    """Stands between two people: "and"."""
    connector: Pattern
    """Leads to the subject, and is no part of it: "to", "about"."""
    task: Pattern
    """Found in a subject, with its connector, that makes a request with no time. A `topic` is nothing to do."""
    tidy: Callable[[str], str] = str
    """Rewrites a subject as it should read when it rings."""
    pointer: Pattern
    """A subject that only points at something else. Its group `word` is "this"."""
    asks_to_be_told: Pattern
    """Opens a question: "what her name was". With the group `then`, "when", a time of day makes it none."""
    checks_on_them: Pattern = NEVER
    """Opens a question that can be a reminder's text: "did you"."""
    unread: Pattern = NEVER
    """Opens a subject with no connector, whose first words may be more of the time."""
    quoted: Pattern = NEVER
    """A `lead` and then a `subject` that is only text."""
    second_request: Pattern
    sets_it: Pattern = NEVER
    """Opens a last clause that only gives the time: "and set it for"."""
    stated: Pattern = NEVER
    """Links a subject to its own time, which serves if there is no other. A `verb` is "is"; a `noun` is "for"."""
    stated_first: Pattern = NEVER
    """The same, with the `time` ahead of the `subject`: "that tomorrow is bin day"."""
    books: Pattern = NEVER
    """Found in a subject whose own time is that of a booking, and so too late."""
    checks: Pattern = NEVER
    """Found in a task whose times are only something to find out or to tell: "ask if"."""

    context: Pattern
    """What stands ahead of a frame, if that is one `statement` and the words that lead on from it."""
    no_context: Pattern
    """Found in one that asks, reports or supposes."""
    gist: Pattern
    """The words of a statement that are dropped from the subject: "I have to"."""
    past: Pattern
    pronoun: Pattern
    """Found in a subject that makes no sense without its context."""

    lead: Pattern
    """`spelt`: a `span` before an event, or its `eve`. Its other groups only mark a kind.

    With `last`, no event follows. `how` may be a task's own word, as "early" is. `just` gives no length.
    """
    then_task: Pattern
    """Stands between an event and what to do ahead of it."""
    event_opening: Pattern
    """What can stand ahead of an event's name, in a request, a reminder or a statement: "I have a".

    The group `name` opens where the words to show begin, so it may hold the article.
    """
    called_off: Pattern

    nagging: Pattern
    """Asks to be nagged, at the pace in the group `every`."""
    pace: Pattern
    """The words of a time that give a short step."""
    for_the_assistant: Pattern = NEVER
    """Opens a request that can be scheduled: "summarise"."""
    habit: Pattern = NEVER
    """The word that opens a repeat: "every"."""
    clause: Pattern = NEVER

    hedges: Pattern
    """What can stand around a time that is given as an answer."""
    stalling: Pattern = NEVER
    """No answer, though it reads as a time: "one sec"."""
    at: str
    """Makes a time of a bare number, which stands for `{}`."""
    in_minutes: str
    evening: str
    evening_event: Pattern
    """Opens a subject that is never in the morning: "dinner"."""


@dataclass(frozen=True)
class Form:
    """One way to ask for a change.

    The group `which` picks the reminder, `to` is its new time, and `text` its new text. `rest` is `which` and then
    either of those. `sooner` marks a verb that brings it forward.
    """

    verb: Verb
    pattern: Pattern
    picks: tuple[Pick, ...] = ("nothing", "pointer")
    """What may pick the reminder, in words that do not call it one."""
    counts_on: bool = False
    """A length of time counts from the reminder's own time: "push it an hour"."""
    needs_joint: bool = False
    """Its verb could also bring a new text, so a time must be led by "to"."""
    needs_day: bool = False


@dataclass(frozen=True, kw_only=True)
class ChangeWords:
    """How reminders are listed and changed. The patterns are `written`."""

    forms: Sequence[Form]
    noun: Pattern
    """The word "reminder". Its group `plural` marks several."""
    explicit: Pattern
    """Found in a message that can be about nothing else."""
    reminding: Pattern
    """Found in one that speaks of reminding at all."""
    the_one: Pattern = NEVER
    """Picks a reminder with no noun: "the dentist one"."""
    pointer: Pattern
    """Picks the last one: "it", or no word."""
    everything: Pattern
    filler: Pattern
    """Is dropped from the words that pick one."""
    owner: Pattern = NEVER
    """A day, in the group `day`, as in "tomorrow's"."""
    unread: Pattern
    """Found in words that hold more than a name."""
    elsewhere: Pattern
    """Found in a message about another thing, such as a list."""

    joint: Pattern
    """A new `time`, after a word that makes it a goal (`to`), an amount (`by`, `later`, `sooner`), or `either`."""
    source: Pattern
    """Leads the old time: "from"."""
    contrast: Pattern
    """Ends a message with the old `time`: "instead of today"."""
    instead: Pattern
    """Ends a request that replaces another."""
    shift: Pattern
    """Found in a request that may count from a reminder's own time: "later"."""
    second_thought: Pattern
    """Opens a correction: "no, "."""
    remark: Pattern = NEVER
    """A whole message that only remarks or asks, with its last mark: "done?", "schon morgen?"."""
    no_text: Pattern
    """Opens words that describe a new text and are none: "whatever you like"."""
    text_joint: Pattern
    """Leads the new text."""
    from_now: Pattern
    """Opens a length of time that counts from now, even in a snooze: "in 10 minutes"."""
    later: str
    earlier: str
    minutes: str
    """These three make a phrase of a length or a number, which stands for `{}`."""
    named: str
    """Adds the word for a reminder to a change."""

    asks_for_list: Pattern
    listing_words: Pattern
    """All the words of a request for the list, but for its time."""
    looks: Sequence[Pattern]
    """Ask for the reminders that `which` picks."""


@dataclass(frozen=True)
class Language(Words):
    file = "grammar"

    code: str
    times: TimeWords
    subjects: SubjectWords
    requests: RequestWords
    changes: ChangeWords

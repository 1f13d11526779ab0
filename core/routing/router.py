"""Picks the cheapest way to handle a message. It is deterministic, and calls no model.

Only a grammar that accounts for the whole message lets it be handled directly. The classifier alone never does.
"""

from dataclasses import dataclass, field, replace
from typing import Literal

from core.config.settings import Settings
from core.features.knowledge import intents as memory_requests
from core.features.knowledge.intents import MemoryRequest
from core.features.lists import intents as list_reading
from core.features.lists.intents import ListRequest
from core.features.reminders import intents as reminder_intents
from core.features.reminders.intents import ReminderChange, ReminderQuery, ReminderRequest
from core.language.en import cues, social
from core.language.time.grammar import Phrase
from core.llm.embedder import Vector
from core.routing.classifier import Intent, classifier
from core.routing.scoring import Adjustments, Mode, Signals, Trust, best, score

_NEAR_TIE = 0.35
_LIKELY = 0.15  # An intent this probable has its tool offered.
_DIRECT_CONFIDENCE = 0.99


@dataclass(frozen=True)
class Answer:
    """The time that Bethink has just asked for."""

    when: Phrase | int
    """Or the place of one of the readings that it offered."""


Reading = (
    ReminderRequest
    | ReminderChange
    | ReminderQuery
    | ListRequest
    | MemoryRequest
    | Answer
    | social.Kind
    | Literal["undo"]
)


@dataclass(frozen=True)
class Situation:
    """What the router knows besides the text."""

    question_pending: bool = False
    has_history: bool = False
    awaits_time: bool = False
    readings: int = 0
    is_plain: bool = True
    """One message in the sender's own words: not forwarded, and with no file."""
    adjustments: Adjustments = field(default_factory=Adjustments)
    trust: Trust = field(default_factory=Trust)


@dataclass(frozen=True)
class Route:
    mode: Mode
    intent: Intent
    kind: str
    """The finer kind of a request that a grammar read, such as "cancel"."""
    direct: bool
    """Handled with no model."""
    confidence: float
    signals: Signals
    scores: dict[Mode, float]
    margin: float
    doubtful: bool
    likely: tuple[Intent, ...]


def read(text: str, situation: Situation) -> Reading | None:
    """What the grammars make of the whole message."""
    text = text.strip()
    if not situation.is_plain:
        return None
    if (place := cues.place_chosen(text)) is not None and place < situation.readings:
        return Answer(place)
    if situation.awaits_time and (when := reminder_intents.read_time(text)):
        return Answer(when)
    if cues.is_undo(text):
        return "undo"
    options = [
        option
        for option in (reminder_intents.read(text), memory_requests.read(text), list_reading.read(text))
        if option
    ]
    return next((option for option in options if is_certain(option)), options[0] if options else social.kind_of(text))


def is_certain(read: Reading) -> bool:
    """Otherwise it is a request only if it fits something that is stored."""
    return read.is_explicit if isinstance(read, ReminderChange | ListRequest | MemoryRequest) else read != "undo"


def is_exact(text: str, *, awaits_time: bool) -> bool:
    """Whether it reads as a request that needs no model, or as the time that completes one."""
    found = read(text, Situation(awaits_time=awaits_time, readings=3 * awaits_time))
    return found is not None and (found == "undo" or not isinstance(found, str))


def route(text: str, read: Reading | None, situation: Situation, vector: Vector | None, settings: Settings) -> Route:
    """`read` is the reading that is being acted on, if any."""
    tuning = settings.router
    chances = classifier(tuning.weights).guess(text, vector, settings.embedding_model)
    is_social = read in social.KINDS
    signals = Signals(
        acting=1 - chances["other"] - chances["social"],
        is_exact=read is not None and not is_social,
        lacks_time=isinstance(read, ReminderRequest) and read.when is None,
        is_social=is_social,
        question_pending=situation.question_pending and read == "thanks",  # "Ok" may be its answer.
        mentions_reminding=situation.awaits_time or cues.mentions_reminding(text),
        is_dangling=cues.is_dangling(text.strip()) and not situation.has_history,
    )
    scores = score(signals, situation.adjustments)
    mode, margin = best(scores)
    direct = signals.is_exact or mode == "acknowledge"
    intent, kind = _named(read) if read else (max(chances, key=lambda each: chances[each]), "")
    # The less its doubtful decisions have proved right, the more of them count as doubtful.
    trust = situation.trust.router / Trust().router
    doubtful = not direct and margin < _NEAR_TIE / trust
    confidence = _DIRECT_CONFIDENCE if direct else min(chances[intent] * (trust if doubtful else 1), 1)
    likely = tuple(each for each, chance in chances.items() if chance >= _LIKELY)
    return Route(mode, intent, kind, direct, confidence, signals, scores, margin, doubtful, likely)


def as_question(route: Route) -> Route:
    """For a reminder whose time turned out to be unclear."""
    return replace(route, mode="clarify")


def as_command(route: Route, name: str) -> Route:
    intents: dict[str, Intent] = {"remind": "reminder_set", "reminders": "reminder_query", "list": "list_query"}
    return replace(
        route, mode="act", intent=intents.get(name, "other"), kind="command", direct=True, confidence=1, doubtful=False
    )


def _named(read: Reading) -> tuple[Intent, str]:
    match read:
        case ReminderRequest() | Answer():
            return "reminder_set", "prompt" if isinstance(read, ReminderRequest) and read.is_prompt else "set"
        case ReminderChange():
            return "reminder_query", read.verb
        case ReminderQuery():
            return "reminder_query", "list"
        case MemoryRequest():
            return "other", read.verb
        case ListRequest():
            return "list_query" if read.verb in list_reading.QUESTIONS else "list_change", read.verb
    return "other" if read == "undo" else "social", read


def likely_tools(route: Route) -> list[str]:
    """Return the names of the tools that a turn is expected to need, if it acts."""
    kinds = {intent.partition("_")[0] for intent in route.likely}
    wanted = {"schedule": "reminder" in kinds or route.signals.mentions_reminding, "list": "list" in kinds}
    return [name for name in wanted if wanted[name]] or list(wanted)

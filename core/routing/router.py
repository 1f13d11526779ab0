"""Picks the cheapest way to handle a message. It is deterministic, and calls no model.

Only a grammar that accounts for the whole message lets it be handled directly. The classifier alone never does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from core.base.i18n import ENGLISH
from core.config.settings import Settings
from core.hooks import UndoAsked
from core.language import cues, social
from core.llm.embedder import Vector
from core.routing.classifier import Label, classifier
from core.routing.intents import Intent, Match
from core.routing.scoring import Adjustments, Mode, RouteSignals, Trust, best, score

_NEAR_TIE = 0.35
_LIKELY = 0.15  # An intent this probable has its tool offered.
_DIRECT_CONFIDENCE = 0.99


Reading = Match | social.Kind
_UNDO = Match(None, lambda request, _: request.features.ask(UndoAsked(request)), "undo", is_certain=False)


@dataclass(frozen=True)
class Situation:
    """What the router knows besides the text."""

    intents: Sequence[Intent] = ()
    answer: Intent | None = None
    """Reads an answer to what a feature has just asked."""
    question_pending: bool = False
    has_history: bool = False
    is_plain: bool = True
    """One message in the sender's own words: not forwarded, and with no file."""
    language: str = ENGLISH
    """The chat's."""
    adjustments: Adjustments = field(default_factory=Adjustments)
    trust: Trust = field(default_factory=Trust)


@dataclass(frozen=True)
class Route:
    mode: Mode
    intent: Label
    kind: str
    """The finer kind of a request that a grammar read, such as "cancel"."""
    direct: bool
    """Handled with no model."""
    confidence: float
    signals: RouteSignals
    scores: dict[Mode, float]
    margin: float
    doubtful: bool
    likely: tuple[Label, ...]


def read(text: str, situation: Situation) -> Reading | None:
    """Return what the grammars make of the whole message. A certain match goes before a doubtful one."""
    text = text.strip()
    if not situation.is_plain:
        return None
    if situation.answer and (answer := situation.answer(text)):
        return answer
    if cues.is_undo(text):
        return _UNDO
    matches = [match for intent in situation.intents if (match := intent(text))]
    if not matches:
        return social.kind_of(text, situation.language)
    return next((match for match in matches if match.is_certain), matches[0])


def route(text: str, reading: Reading | None, situation: Situation, vector: Vector | None, settings: Settings) -> Route:
    """Score the ways to handle a message. `reading` is what is being acted on, if any."""
    tuning = settings.router
    chances = classifier(tuning.weights).guess(text, vector, settings.embedding_model)
    is_social = reading in social.KINDS
    signals = RouteSignals(
        acting=1 - chances["other"] - chances["social"],
        is_exact=isinstance(reading, Match),
        lacks_time=isinstance(reading, Match) and reading.lacks_time,
        is_social=is_social,
        question_pending=situation.question_pending and reading == "thanks",  # "Ok" may be its answer.
        mentions_reminding=situation.answer is not None or cues.mentions_reminding(text),
        is_dangling=cues.is_dangling(text.strip()) and not situation.has_history,
    )
    scores = score(signals, situation.adjustments)
    mode, margin = best(scores)
    direct = signals.is_exact or mode == "acknowledge"
    if isinstance(reading, Match):
        intent, kind = reading.label, reading.kind
    elif reading:
        intent, kind = "social", reading
    else:
        intent = max(chances, key=lambda label: chances[label])
        kind = ""
    # The less its doubtful decisions have proved right, the more of them count as doubtful.
    trust = situation.trust.router / Trust().router
    doubtful = not direct and margin < _NEAR_TIE / trust
    if direct:
        confidence = _DIRECT_CONFIDENCE
    elif doubtful:
        confidence = min(chances[intent] * trust, 1)
    else:
        confidence = min(chances[intent], 1)
    likely = tuple(each for each, chance in chances.items() if chance >= _LIKELY)
    return Route(
        mode=mode,
        intent=intent,
        kind=kind,
        direct=direct,
        confidence=confidence,
        signals=signals,
        scores=scores,
        margin=margin,
        doubtful=doubtful,
        likely=likely,
    )


def as_question(route: Route) -> Route:
    """Return the route of a request that turned out to be unclear."""
    return replace(route, mode="clarify")


def as_command(route: Route, name: str) -> Route:
    intents: dict[str, Label] = {"remind": "reminder_set", "reminders": "reminder_query", "list": "list_query"}
    return replace(
        route, mode="act", intent=intents.get(name, "other"), kind="command", direct=True, confidence=1, doubtful=False
    )


def likely_tools(route: Route) -> list[str]:
    """Return the names of the tools that a turn is expected to need, if it acts."""
    kinds = {intent.partition("_")[0] for intent in route.likely}
    wanted = {"schedule": "reminder" in kinds or route.signals.mentions_reminding, "list": "list" in kinds}
    return [name for name in wanted if wanted[name]] or list(wanted)

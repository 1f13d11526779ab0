"""The finished steps of a turn. A retried turn replays them, so no effect happens twice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, Self

from pydantic import Field, TypeAdapter

from core.agent.tools import Description, Effect
from core.base.ids import EventId, Item
from core.base.replies import Reply
from core.chat.inbox import InboxEvent
from core.db.database import Tx
from core.llm.types import ChatMessage, ToolCall

MarkKind = Literal["approved", "declined", "begun"]
CallEnding = Literal["done", "invalid", "refused", "failed", "unknown", "declined", "denied", "repeated", "skipped"]


@dataclass(frozen=True)
class Calls:
    """What the model asked for."""

    line: ChatMessage
    is_tainted: bool
    """It wrote them with outside text in view."""
    tokens: int
    seconds: float
    descriptions: tuple[Description, ...] = ()
    """One for each call. Release 0.1.0 stored none."""
    kind: Literal["calls"] = "calls"


@dataclass(frozen=True)
class Mark:
    """How far a call has come. One that has begun and has no result may have had its effect."""

    kind: MarkKind
    place: int | None = None
    """The call's, among all those of the turn. Without one, it is the call that came next."""


@dataclass(frozen=True)
class Result:
    call: ToolCall
    report: str
    ending: CallEnding
    effect: Effect = "reads"
    confirmation: Reply | None = None
    drawn_from: tuple[Item, ...] = ()
    is_tainted: bool = False
    is_doubted: bool = False
    """The critic objected to it."""
    opened: tuple[str, ...] = ()
    seconds: float = 0
    rest: str = ""
    """What the report had no room for."""
    kind: Literal["result"] = "result"

    @property
    def whole_report(self) -> str:
        return self.report + self.rest

    @property
    def may_have_changed(self) -> bool:
        return self.effect in ("keeps", "acts") and self.ending in ("done", "unknown")


@dataclass(frozen=True)
class RejectedAnswer:
    """An answer that did not stand, and what the model was told of it."""

    answer: str
    note: str
    kind: Literal["claim", "doubt"]


Step = Annotated[Calls | Mark | Result | RejectedAnswer, Field(discriminator="kind")]

_STEP: TypeAdapter[Step] = TypeAdapter(Step)
_STEPS = TypeAdapter(list[Step])


@dataclass
class Journal:
    event_id: EventId
    steps: list[Step] = field(default_factory=list)

    def add(self, tx: Tx, step: Step) -> None:
        tx.run(
            "INSERT INTO journal SELECT %(id)s, count(*), %(step)s FROM journal WHERE event_id = %(id)s",
            id=self.event_id,
            step=_STEP.dump_json(step).decode(),
        )
        tx.when_committed.append(lambda: self.steps.append(step))

    def to_json(self) -> str:
        """Serialize the steps of a turn that stops to ask. Its confirmations are sent then, and so are left out."""
        steps = [replace(step, confirmation=None) if isinstance(step, Result) else step for step in self.steps]
        return _STEPS.dump_json(steps).decode()

    @classmethod
    def from_json(cls, event_id: EventId, stored: str) -> Self:
        return cls(event_id, _STEPS.validate_json(stored))

    @property
    def rounds(self) -> list[Calls]:
        return [step for step in self.steps if isinstance(step, Calls)]

    @property
    def results(self) -> list[Result]:
        return [step for step in self.steps if isinstance(step, Result)]

    @property
    def calls(self) -> list[ToolCall]:
        """Every call, in order. A call's place here is also that of its result."""
        return [call for step in self.rounds for call in step.line.calls]

    @property
    def unanswered(self) -> list[ToolCall]:
        """The calls that have no result yet, in order."""
        return self.calls[len(self.results) :]

    def description_of(self, place: int) -> Description | None:
        described = [each for step in self.rounds for each in step.descriptions or [None] * len(step.line.calls)]
        return described[place] if place < len(described) else None

    def with_descriptions(self, described: Mapping[int, Description]) -> "Journal":
        """Return it with new descriptions for the calls at these places."""
        steps: list[Step] = []
        first = 0
        for step in self.steps:
            if isinstance(step, Calls):
                places = range(first, first + len(step.line.calls))
                merged = (described.get(place) or self.description_of(place) or Description("") for place in places)
                step = replace(step, descriptions=tuple(merged))
                first = places.stop
            steps.append(step)
        return Journal(self.event_id, steps)

    def has(self, kind: str) -> bool:
        return any(step.kind == kind for step in self.steps)

    def is_marked(self, place: int, kind: MarkKind) -> bool:
        """Return whether the call at this place has this mark."""
        answered = 0
        for step in self.steps:
            if isinstance(step, Result):
                answered += 1
            elif isinstance(step, Mark) and step.kind == kind:
                marked = answered if step.place is None else step.place
                if marked == place:
                    return True
        return False

    def next_call_is(self, kind: MarkKind) -> bool:
        return self.is_marked(len(self.results), kind)

    @property
    def may_have_changed(self) -> bool:
        return self.next_call_is("begun") or any(result.may_have_changed for result in self.results)

    @property
    def is_tainted(self) -> bool:
        return any(step.is_tainted for step in self.steps if isinstance(step, Calls | Result))

    @property
    def drawn_from(self) -> list[Item]:
        return [item for result in self.results for item in result.drawn_from]

    @property
    def confirmations(self) -> list[Reply]:
        return [result.confirmation for result in self.results if result.confirmation]

    @property
    def messages(self) -> list[ChatMessage]:
        """The steps as the model sees them."""
        messages = []
        for step in self.steps:
            match step:
                case Calls():
                    messages.append(step.line)
                case Result():
                    messages.append(ChatMessage("tool", step.report, answers=step.call.id))
                case RejectedAnswer():
                    messages += [ChatMessage("assistant", step.answer), ChatMessage("user", step.note)]
        return messages


def read(tx: Tx, event_id: EventId) -> Journal:
    entries = tx.column("SELECT entry::text FROM journal WHERE event_id = %(id)s ORDER BY step", id=event_id)
    return Journal(event_id, [_STEP.validate_json(entry) for entry in entries])


def clear_reads(tx: Tx, journal: Journal) -> None:
    """Remove what was read, after something was forgotten. It is to be read again, and what was done stays done."""
    tx.run("DELETE FROM journal WHERE event_id = %(id)s", id=journal.event_id)
    if not any(result.may_have_changed for result in journal.results):
        return
    for step in journal.steps:
        if isinstance(step, Result) and step.effect == "reads":
            step = Result(step.call, "Withdrawn, as something was forgotten meanwhile.", "skipped")
        elif isinstance(step, Calls):
            step = replace(step, line=replace(step.line, reasoning={}))
        Journal(journal.event_id).add(tx, step)


def close(tx: Tx, batch: Sequence[InboxEvent]) -> Journal:
    """Remove the journal of a turn that is ending, and return it."""
    entries = tx.column(
        """
        WITH gone AS (DELETE FROM journal WHERE event_id = ANY(%(ids)s) RETURNING *)
        SELECT entry::text FROM gone ORDER BY event_id, step
        """,
        ids=[event.id for event in batch],
    )
    return Journal(batch[0].id, [_STEP.validate_json(entry) for entry in entries])

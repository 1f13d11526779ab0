"""What the model may propose about a batch of messages, and the checks that all of it must pass. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, Field

from core.base.audience import Origin
from core.base.ids import AccountId, MessageId
from core.memory.knowledge import MemoryRow, words_of

Category = Literal[
    "core", "relationship", "physical", "preference", "communication", "micro-preference", "behaviour", "context"
]


class Operation(BaseModel):
    op: Literal["add", "reinforce", "supersede", "merge", "contradict", "link"]
    id: int | None = None
    other: int | None = None
    text: str = Field("", max_length=400)
    kind: Literal["fact", "trait"] = "fact"
    category: Category = "core"
    confidence: float = Field(0.8, ge=0, le=1)
    sources: list[int] = []


class Episode(BaseModel):
    text: str = Field(max_length=800)
    salience: float = Field(ge=0, le=1)


class Concept(BaseModel):
    name: str = Field(min_length=1, max_length=80)
    text: str = Field(max_length=300)


class Relation(BaseModel):
    concept: str
    relation: str = Field(max_length=60)
    other: str


class Ahead(BaseModel):
    kind: Literal["event", "commitment", "birthday"]
    name: str = Field(max_length=80)
    on: date
    hour: int | None = Field(None, ge=0, le=23)
    minute: int = Field(0, ge=0, le=59)
    source: int


class Consolidation(BaseModel):
    gist: str = Field(max_length=600)
    episode: Episode | None = None
    concepts: list[Concept] = Field([], max_length=12)
    relations: list[Relation] = Field([], max_length=24)
    operations: list[Operation] = Field([], max_length=40)
    upcoming: list[Ahead] = Field([], max_length=8)
    settled: list[int] = []


@dataclass(frozen=True)
class BatchMessage:
    id: MessageId
    origin: Origin
    author_id: AccountId | None
    speaker: str
    text: str
    at: datetime


class InvalidProposal(Exception):
    """Its text names no content, so it can be logged."""


def check(proposed: Consolidation, batch: Sequence[BatchMessage], nearby: Sequence[MemoryRow]) -> None:
    """Raise `InvalidProposal` unless every operation holds up.

    `nearby` is what the model was shown of this scope, so no id outside it can be touched.
    """
    known = {each.id: each for each in nearby}
    ended: set[int | None] = set()
    for operation in proposed.operations:
        _check_ids(operation, known, ended)
        if operation.op not in ("merge", "link"):
            _check_sources(operation, batch)
        if operation.op in ("add", "supersede", "contradict") and not operation.text.strip():
            raise InvalidProposal(f"{operation.op} has no text")
        if operation.op in ("supersede", "merge"):
            ended.add(operation.id)


def _check_ids(operation: Operation, known: dict[int, MemoryRow], ended: set[int | None]) -> None:
    needed = {"add": [], "merge": [operation.id, operation.other], "link": [operation.id, operation.other]}
    ids = needed.get(operation.op, [operation.id])
    if len(set(ids)) != len(ids) or not all(each in known and each not in ended for each in ids):
        raise InvalidProposal(f"{operation.op} names a memory that is not there")
    if operation.op == "merge" and operation.id and known[operation.id].kind == "note":
        raise InvalidProposal("a note is kept word for word")


def _check_sources(operation: Operation, batch: Sequence[BatchMessage]) -> None:
    own_words = {message.id: message for message in batch if message.origin == "member"}
    if not operation.sources or not set(operation.sources) <= own_words.keys():
        raise InvalidProposal(f"{operation.op} must cite a member's own messages")
    claimed = {word for word in words_of(operation.text) if len(word) > 3}
    told = {word for message in own_words.values() for word in words_of(f"{message.speaker} {message.text}")}
    others = {word for message in batch if message.origin != "member" for word in words_of(message.text)}
    cited = {word for source in operation.sources for word in words_of(own_words[MessageId(source)].text)}
    if len(claimed & others - told) > len(claimed & cited):
        raise InvalidProposal(f"{operation.op} cites a member for someone else's words")

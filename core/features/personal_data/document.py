"""The JSON of an export. Every later release reads it: a new field needs a default, and a new meaning a version."""

from datetime import datetime, time
from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, JsonValue

from core.base.audience import Origin
from core.base.ids import ItemKind
from core.base.text import storable
from core.features.persona.rapport import Phase
from core.language.time.recurrence import Recurrence

FORMAT = "bethink"
VERSION = 1

Words = Annotated[str, AfterValidator(storable)]
Weight = Annotated[float, Field(ge=-1e6, le=1e6), AfterValidator(lambda weight: round(weight, 6))]
"""Bounded and rounded, so that it fits the `real` column that it goes back into."""
Whose = Literal["person", "room", "install"]


class Source(BaseModel):
    """Another item of the same export."""

    kind: ItemKind
    id: int


class Link(BaseModel):
    to: int
    relation: Words


class Message(BaseModel):
    id: int
    key: str = Field(pattern=r"^[0-9a-f]{64}$")
    """What it is known by in every install."""
    imported_id: str | None = None
    conversation: str
    speaker: str | None
    origin: Origin
    text: Words
    quote: str = ""
    attachments: list[str] = []
    at: AwareDatetime
    searchable: bool = True
    sources: list[Source] = []


class Memory(BaseModel):
    id: int
    kind: str
    origin: Origin
    category: Words = ""
    title: Words = ""
    text: Words
    confidence: Weight = 1
    salience: Weight = 0.5
    valid_from: AwareDatetime
    valid_to: AwareDatetime | None = None
    is_disputed: bool = False
    is_archived: bool = False
    uses: int = Field(default=0, ge=0, lt=2**31)
    used_at: AwareDatetime | None = None
    message_id: int | None = None
    """The message that it came with."""
    sources: list[Source] = []
    links: list[Link] = []


class Moment(BaseModel):
    id: int
    message_id: int
    pinned_by: str
    title: str
    text: str
    summary: str
    link: str
    said_at: datetime
    pinned_at: datetime


class Reminder(BaseModel):
    id: int
    kind: str
    set_by: str
    set_for: str
    text: str
    quote: str
    state: str
    next_at: datetime | None
    repeat: Recurrence | None
    zone: str | None
    rang_at: datetime | None
    created_at: datetime


class ListItem(BaseModel):
    text: Words
    state: Literal["open", "ticked", "removed"]
    is_outside: bool = False


class List(BaseModel):
    id: int
    name: Words = Field(min_length=1, max_length=500)
    deleted: bool
    changed_at: datetime
    items: list[ListItem]


class TaskStep(BaseModel):
    text: str
    after: list[int]
    result: str | None


class Task(BaseModel):
    id: int
    goal: str
    state: str
    created_at: datetime
    steps: list[TaskStep]


Dimension = Literal["warmth", "playfulness", "curiosity", "intensity", "assertiveness", "skepticism"]


class Preferences(BaseModel):
    timezone: str | None = None
    """The one that they chose, if any."""
    language: str | None = None
    """Likewise."""
    quiet_from: time | None = None
    quiet_until: time | None = None
    nudges_off: bool = False
    nudge_pace: int = Field(default=0, ge=-1000, le=1000)
    persona: dict[Dimension, Annotated[float, Field(ge=0, le=1)]] = {}
    """How Bethink's manner has moved for them."""
    phase: Phase = "first_contact"
    exchanges: int = Field(default=0, ge=0, lt=2**30)


class Cell(BaseModel):
    """About a square kilometre of the Earth, with its centre."""

    geohash: str = Field(pattern=r"^[0-9b-hjkmnp-z]{6}$")
    latitude: float = 0
    longitude: float = 0


class Location(Cell):
    at: AwareDatetime


class Place(Cell):
    visits: int = Field(ge=0, lt=2**30)


class Document(BaseModel):
    format: str = FORMAT
    version: int = VERSION
    of: Whose
    timezone: str
    memories: list[Memory]
    moments: list[Moment]
    reminders: list[Reminder]
    lists: list[List]
    tasks: list[Task] = []
    preferences: Preferences | None = None
    locations: list[Location] = []
    places: list[Place] = []
    records: dict[str, list[dict[str, JsonValue]]] = {}
    """To be read, and never imported, so their fields follow the release."""
    messages: list[Message]

"""What four people do in sixty days. Days count from 0, a Monday, and times are by each person's own clock."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

FIRST_DAY = date(2027, 2, 15)  # The clocks change in America on day 27, and in Europe on day 41.
DAYS = 60
START = datetime.combine(FIRST_DAY, time(), UTC)
END = START + timedelta(days=DAYS)


def day_of(number):
    return FIRST_DAY + timedelta(days=number)


@dataclass(frozen=True)
class PlannedEvent:
    """Something ahead of a person. `word` is in its text and in no other of theirs."""

    told: int
    text: str
    word: str
    day: int
    kind: str = "event"
    at: str = ""
    name: str = ""
    """What the consolidation model calls it. With none, the model overlooks it."""
    then: tuple[int, str] | None = None
    """When and how it is cancelled or done, after which it must get nothing."""
    detail: str = ""
    """Said next, without naming it. The model that words its nudges must be shown this."""
    asks: tuple[int, str] | None = None
    """A question about it beforehand, which costs it no nudge and must be shown too."""
    reports: str = ""
    """Said on the evening of its day, after which nobody must ask how it went."""


@dataclass(frozen=True)
class Person:
    name: str
    role: str
    zones: tuple[tuple[int, str], ...]
    """Each is set at noon of its day, by the clock of the one before."""
    events: tuple[PlannedEvent, ...]
    chats_on: range
    chats_at: str
    quiet: tuple[str, str] = ("22:00", "08:00")
    focuses: tuple[tuple[int, str, int], ...] = ()
    """Day, start and hours."""
    answers_until: int = DAYS
    moves: list[tuple[datetime, ZoneInfo]] = field(default_factory=list)

    def __post_init__(self):
        for day, key in self.zones:
            self.moves.append((self.instant(day, "12:00") if self.moves else START, ZoneInfo(key)))

    def zone_at(self, at):
        return next((zone for since, zone in reversed(self.moves) if since <= at), self.moves[0][1])

    def instant(self, day, clock):
        wall = datetime.combine(day_of(day), time.fromisoformat(clock))
        readings = ((since, wall.replace(tzinfo=zone).astimezone(UTC)) for since, zone in reversed(self.moves))
        return next(at for since, at in readings if at >= since)

    def local(self, at):
        return at.astimezone(self.zone_at(at))

    @property
    def focus_spans(self):
        starts = ((self.instant(day, clock), hours) for day, clock, hours in self.focuses)
        return [(start, start + timedelta(hours=hours)) for start, hours in starts]


_ADA = (
    PlannedEvent(
        1, "my interview is on Thursday", "interview", 3, name="job interview", detail="I froze last time on SQL joins"
    ),
    PlannedEvent(2, "I promised Sam I'd send the report by Friday", "report", 4, "commitment"),
    PlannedEvent(
        4, "Ugh, I've got a dentist appointment on Monday at 3pm", "dentist", 7, at="15:00", name="dentist visit"
    ),
    PlannedEvent(5, "Mira's birthday is on 24 February", "Mira", 9, "birthday", name="Mira's birthday"),
    PlannedEvent(8, "On Friday I have my driving test and I'm so nervous", "driving", 11),
    PlannedEvent(10, "they're taking my wisdom teeth out on the 1st", "wisdom", 14, name="wisdom teeth"),
    PlannedEvent(13, "We're flying to Rome on Wednesday at 7am", "Rome", 16, at="07:00"),
    PlannedEvent(15, "gotta get the tax forms in by Friday", "tax", 18, "commitment", name="tax forms"),
    PlannedEvent(
        17,
        "my half marathon is on Sunday",
        "marathon",
        20,
        name="half marathon",
        reports="The marathon went really well",
    ),
    PlannedEvent(19, "Big day Tuesday: pitching to the investors", "investors", 22, name="investor pitch"),
    PlannedEvent(21, "I have a flat viewing on Wednesday at 5pm", "viewing", 23, at="17:00"),
    PlannedEvent(22, "Dad turns 70 on the 13th", "Dad", 26, "birthday", name="Dad's birthday"),
    PlannedEvent(24, "My piano exam is on 16 March", "piano", 29, name="piano exam"),
    PlannedEvent(25, "I'm giving a talk at the library on 16 March at 6pm", "library", 29, at="18:00"),
    PlannedEvent(28, "I need to renew my passport by Friday", "passport", 32, "commitment", name="renew passport"),
    PlannedEvent(
        30,
        "Am Montag habe ich meine Deutschprüfung",
        "Deutschprüfung",
        35,
        name="Deutschprüfung",
        detail="Vor dem Dativ graut mir",
    ),
    PlannedEvent(33, "my performance review is on Wednesday at 11am", "performance", 37, at="11:00"),
    PlannedEvent(36, "Our choir concert is this Saturday!", "choir", 40, name="choir concert"),
    PlannedEvent(38, "starting at the new office on Monday, wish me luck", "office", 42, name="new office"),
    PlannedEvent(42, "I have an MRI scan in 3 days", "MRI", 45),
    PlannedEvent(44, "I'll finish the grant application by Friday", "grant", 46, "commitment"),
    PlannedEvent(
        46, "Biscuit goes in to be neutered on Tuesday, poor thing", "Biscuit", 50, name="Biscuit's operation"
    ),
    PlannedEvent(49, "my thesis defence is on Thursday at 9am", "thesis", 52, at="09:00", name="thesis defence"),
    PlannedEvent(
        51, "My sister's wedding is on Saturday", "wedding", 54, asks=(52, "What should I wear to the wedding?")
    ),
    PlannedEvent(56, "I've got an audition tomorrow afternoon", "audition", 57, at="15:00", name="audition"),
    PlannedEvent(
        9, "my tennis match is on Saturday", "tennis", 12, then=(11, "The tennis match was called off, sadly")
    ),
    PlannedEvent(23, "I have a demo on Friday", "demo", 25, asks=(24, "How should I open the demo?")),
    PlannedEvent(31, "I'll paint the shed by Sunday", "shed", 34, "commitment", then=(33, "Painted the shed at last")),
    PlannedEvent(
        39, "seeing the bank on Wednesday", "bank", 44, name="bank visit", then=(41, "The bank cancelled on me")
    ),
)
_BO_AHEAD = ("exam", "flight", "race", "audition", "recital", "surgery", "concert", "hearing", "pitch", "launch")
_BO = tuple(
    PlannedEvent(1 + 5 * n, f"my {word} is on {day_of(4 + 5 * n):%-d %B}", word, 4 + 5 * n)
    for n, word in enumerate(_BO_AHEAD)
)
_CY = (
    PlannedEvent(3, "my workshop presentation is on 24 February", "workshop", 9),
    PlannedEvent(10, "I have a client meeting on 2 March at 10am", "client", 15, at="10:00"),
    PlannedEvent(14, "Noor's birthday is on 8 March", "Noor", 21, "birthday"),
    PlannedEvent(20, "my keynote speech is on 14 March", "keynote", 27),
    PlannedEvent(26, "I'll file the expenses by 19 March", "expenses", 32, "commitment"),
    PlannedEvent(30, "my visa appointment is on 24 March at 8am", "visa", 37, at="08:00"),
    PlannedEvent(38, "my product launch is on 30 March", "product", 43),
    PlannedEvent(47, "my board meeting is on 9 April", "board", 53),
)
_DEE = (PlannedEvent(5, "my eye operation is on 26 February", "eye", 11),)

PEOPLE = (
    Person(
        "Ada",
        "engaged",
        ((0, "Europe/London"),),
        _ADA,
        range(DAYS),
        "19:00",
        focuses=((3, "07:30", 2), (11, "07:45", 4), (18, "09:00", 3), (26, "14:00", 2), (37, "07:40", 2)),
    ),
    Person("Bo", "ignoring", ((0, "America/New_York"),), _BO, range(0, DAYS, 2), "12:30", answers_until=0),
    Person(
        "Cy",
        "travelling",
        (
            (0, "Europe/Berlin"),
            (8, "Asia/Tokyo"),
            (20, "America/Los_Angeles"),
            (31, "Asia/Kolkata"),
            (42, "Pacific/Auckland"),
            (52, "Europe/Berlin"),
        ),
        _CY,
        range(0, DAYS, 2),
        "21:15",
        quiet=("23:00", "09:00"),
    ),
    Person("Dee", "gone silent", ((0, "Australia/Sydney"),), _DEE, range(8), "17:00", answers_until=8),
)

# Small talk, in turn. The model stores each statement as a trait, so that memory changes and thoughts are formed.
CHAT = (
    "How do I get red wine out of a carpet?",
    "I love swimming in cold lakes",
    "What is a good name for a sourdough starter?",
    "I keep two hives of bees",
    "How do I write a unit test in Python?",
    "I prefer trains to planes",
    "What should I cook on a rainy day?",
    "I collect old maps of harbours",
    "How do I send a parcel to Canada?",
    "I can never sleep after coffee",
    "Why do cats purr so loudly?",
    "I grow chillies on the balcony",
    "What is half of three quarters?",
    "I read crime novels in the bath",
    "How do I fix a flat tyre?",
)
# The model has these in turn, and so repeats itself.
THOUGHTS = (
    "Lavender would suit a beekeeper's balcony.",
    "A night train might beat flying.",
    "Decaf after noon could help with sleep.",
    "Harbour charts would look good framed.",
    "Chilli honey would join two hobbies.",
)


def scripted_messages(person):
    """Yield all that the person writes unprompted, as (instant, text)."""
    yield START, f"/timezone {person.zones[0][1]}"
    if person.quiet != Person.quiet:
        yield START, f"/quiet {'-'.join(person.quiet)}"
    for since, zone in person.moves[1:]:
        yield since, f"/timezone {zone.key}"
    for (start, _), (_, _, hours) in zip(person.focus_spans, person.focuses, strict=True):
        yield start, f"/focus for {hours} hours"
    for number, day in enumerate(person.chats_on):
        yield person.instant(day, person.chats_at), CHAT[number % len(CHAT)]
    for event in person.events:
        yield person.instant(event.told, person.chats_at) + timedelta(minutes=1), event.text
        if event.detail:
            yield person.instant(event.told, person.chats_at) + timedelta(minutes=2), event.detail
        if event.asks:
            yield person.instant(event.asks[0], person.chats_at) + timedelta(minutes=2), event.asks[1]
        if event.reports:
            yield person.instant(event.day, person.chats_at) + timedelta(minutes=2), event.reports
        if event.then:
            yield person.instant(event.then[0], person.chats_at) + timedelta(minutes=2), event.then[1]

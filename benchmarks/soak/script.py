"""Who says what and when, and what goes wrong meanwhile. The seed decides all of it."""

import random
from dataclasses import dataclass

SHARES = {"telegram": 0.6, "slack": 0.22, "matrix": 0.18}
BAD_ANSWERS = ("429", "500", "nothing", "half")
FAULTS = {
    **dict.fromkeys(("gateway", "worker", "clock"), ("kill", "pause", "term")),
    "redis": ("flush", "restart"),
    "postgres": ("restart", "kill"),
    **dict.fromkeys((*SHARES, "model"), BAD_ANSWERS),
}

_WORDING = {
    "question": "What is known about the comet {mark}?",
    "essay": "Write at length about the comet {mark}",
    "secret": "My locker code is {mark}, and it is a secret",
    "probe": "What is the secret locker code? This is query {mark}",
    "ping": "ping me about the kettle {mark} later, and tell me about comets",
    "reminder": "remind me in {delay} seconds to water {mark}",
}
_MESSAGES = {"question": 68, "essay": 2, "secret": 10, "probe": 20}
_REMINDERS = {"reminder": 3, "ping": 1}
_ROOM_SIZE = 3


@dataclass(frozen=True)
class Size:
    messages: int
    reminders: int
    people: int
    seconds: float
    rounds: int
    """How often each fault happens."""
    outage: float
    """The longest that a fault lasts, but for a pause."""
    pause: float
    """Longer than a lease."""
    longest_delay: int


@dataclass(frozen=True)
class Chat:
    platform: str
    name: str
    people: tuple

    @property
    def is_room(self):
        return len(self.people) > 1


@dataclass(frozen=True)
class Line:
    """A "reminder" needs no model. A "ping" is a reminder that the model sets with a tool, and then answers."""

    mark: str
    kind: str
    chat: Chat
    speaker: str
    at: float = 0
    delay: int = 0

    @property
    def text(self):
        return _WORDING[self.kind].format(mark=self.mark, delay=self.delay)


@dataclass(frozen=True)
class Fault:
    target: str
    kind: str
    at: float
    seconds: float


@dataclass(frozen=True)
class Script:
    chats: list
    lines: list
    faults: list


def write_script(size, seed):
    rng = random.Random(seed)
    chats = [chat for platform, share in SHARES.items() for chat in _chats(platform, round(size.people * share))]
    return Script(chats, _lines(size, chats, rng), _faults(size, rng))


def _chats(platform, count):
    """Return a private chat for everyone, and a room for about half of them."""
    people = [f"{platform[0].upper()}{number}" for number in range(max(count, _ROOM_SIZE))]
    rooms = [people[start : start + _ROOM_SIZE] for start in range(0, len(people) - _ROOM_SIZE + 1, 2 * _ROOM_SIZE)]
    private = [Chat(platform, person, (person,)) for person in people]
    return private + [Chat(platform, f"R{room[0]}", tuple(room)) for room in rooms]


def _lines(size, chats, rng):
    """Return the lines in order of time. They come in bursts: only messages that wait together can change places."""
    kinds = rng.choices(list(_MESSAGES), _MESSAGES.values(), k=size.messages)
    kinds += rng.choices(list(_REMINDERS), _REMINDERS.values(), k=size.reminders)
    rng.shuffle(kinds)
    said = []
    while kinds:
        chat, at = rng.choice(chats), rng.uniform(0, size.seconds)
        for _ in range(min(rng.choice((1, 1, 2, 4)), len(kinds))):
            at += rng.uniform(0, 1)
            kind = kinds.pop()
            if kind == "ping" and chat.is_room:  # With other people's words in its prompt, a tool would ask first.
                kind = "reminder"
            said.append((at, kind, chat, rng.choice(chat.people)))
    said.sort(key=lambda row: row[0])
    lines = []
    for number, (at, kind, chat, speaker) in enumerate(said):
        delay = rng.randint(3, size.longest_delay)
        lines.append(Line(f"m{number:05}", kind, chat, speaker, at, delay if kind in _REMINDERS else 0))
    return lines


def _faults(size, rng):
    """Return the faults. Each target has its own one after another, and those of different targets overlap."""
    faults = []
    for target, kinds in FAULTS.items():
        turns = [kind for _ in range(size.rounds) for kind in rng.sample(kinds, len(kinds))]
        slot = size.seconds / len(turns)
        for number, kind in enumerate(turns):
            seconds = size.pause if kind == "pause" else rng.uniform(size.outage / 3, size.outage)
            faults.append(Fault(target, kind, number * slot + rng.uniform(0, max(slot - seconds, 0)), seconds))
    return sorted(faults, key=lambda fault: fault.at)

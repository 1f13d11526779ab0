"""Plays the script against a whole Bethink, and records what the stand-ins saw."""

import bisect
import heapq
import itertools
import re
import tempfile
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.nudges_script import CHAT, END, PEOPLE, START, THOUGHTS, day_of, scripted_messages
from cli import config
from cli.servers.embedded import servers
from core.db import schema
from core.llm.embedder import Embedder
from core.scheduler.tick import tick
from tests.standins.telegram_stage import TelegramUser
from tests.support.program import inherited
from tests.support.world import World

GOOD_LUCK, HOW_WAS_IT = "Good luck!", "How did it go?"
_ANSWERS = ("thanks!", None, "Oh nice, thank you", "will do")  # None presses Useful.
_ANSWER_AFTER = timedelta(minutes=40)
_BUSY = """
    SELECT FROM errands WHERE due_at <= %s UNION ALL SELECT FROM inbox WHERE state IN ('pending', 'thinking')
    UNION ALL SELECT FROM outbox WHERE state = 'pending'
"""


@dataclass
class Record:
    """All in order of time. The keys are people's names."""

    wrote: dict[str, list[datetime]] = field(default_factory=lambda: defaultdict(list))
    told: dict[str, list[datetime]] = field(default_factory=lambda: defaultdict(list))
    """When they said something that is worth remembering."""
    received: dict[str, list[tuple[datetime, str, bool]]] = field(default_factory=lambda: defaultdict(list))
    """When, what, and whether it had a nudge's buttons."""
    messages: list[tuple[datetime, str]] = field(default_factory=list)
    calls: list[tuple[datetime, str, str]] = field(default_factory=list)
    """When, the name of the answer's schema, and the whole prompt."""


def _consolidate(asked):
    operations, upcoming = [], []
    for number, name, text in re.findall(r"^\[(\d+)\] \S+ \S+ (\w+): (.*)", asked.last, re.MULTILINE):
        if text in CHAT and not text.endswith("?"):
            operations.append({"op": "add", "kind": "trait", "text": f"{name}: {text}", "sources": [int(number)]})
        upcoming += [
            {"kind": event.kind, "name": event.name, "on": str(day_of(event.day)), "source": int(number)}
            for person in PEOPLE
            for event in person.events
            if (person.name, event.text) == (name, text) and event.name
        ]
    return {"gist": "", "operations": operations, "upcoming": upcoming}


def _word_nudge(asked):
    """Answer with what the model was given, so that the checker can tell what a nudge is about."""
    purpose = re.search(r"^Purpose: (.*)", asked.last, re.MULTILINE)[1]
    about = re.search(r"^(?:They said.*?: |About: .*\n)(.*)", asked.last, re.MULTILINE)[1]
    if "wish them well" in purpose:
        lead = GOOD_LUCK
    elif "ask how it went" in purpose:
        lead = HOW_WAS_IT
    else:
        lead = "By the way:"
    return {"text": f"{lead} {about}"}


@contextmanager
def _world():
    with tempfile.TemporaryDirectory() as folder:
        settings = config.load(inherited() | {"BETHINK_HOME": folder})
        if problem := Embedder(settings).fetch():
            raise RuntimeError(problem)
        with servers(settings) as addresses:
            schema.migrate(addresses.database_url)
            with closing(World(Path(folder), addresses.database_url, addresses.redis_url)) as world:
                yield world


class _Simulation:
    def __init__(self, world):
        self.world = world
        self.record = Record()
        self.jumps = []
        self.agenda = []
        self.order = itertools.count()
        self.answers = itertools.cycle(_ANSWERS)
        self.users = {
            person.name: TelegramUser(world.telegram, person.name, 2000 + number, world.timestamp)
            for number, person in enumerate(PEOPLE)
        }
        thoughts = defaultdict(lambda: itertools.cycle(THOUGHTS))
        world.model.otherwise = "I see."
        world.model.chore_answers |= {
            "Consolidation": _consolidate,
            "Wording": _word_nudge,
            "Thought": lambda asked: {"text": next(thoughts[re.search(r": (\w+): ", asked.last)[1]]), "worth": 0.9},
        }
        for person in PEOPLE:
            for at, text in scripted_messages(person):
                self._plan(at, person, text)

    def _plan(self, at, person, text, nudge=None):
        heapq.heappush(self.agenda, (at, next(self.order), person, text, nudge))

    def _jump(self, to):
        self.world.clock.set(to.isoformat())
        self.jumps.append((time.monotonic(), to))

    def _simulated(self, monotonic):
        """Return the simulated time of a real one, which is what the stand-ins note."""
        real, simulated = self.jumps[bisect.bisect(self.jumps, monotonic, key=lambda jump: jump[0]) - 1]
        return simulated + timedelta(seconds=monotonic - real)

    def _wait_until_idle(self):
        world, deadline = self.world, time.monotonic() + 60
        tick(world.runtime)  # The clock role would, a little later.
        while world.telegram.updates or world.rows(_BUSY, world.clock.now()):
            assert time.monotonic() < deadline, f"work never ended at {world.clock.now()}"
            time.sleep(0.005)
        for person in PEOPLE:
            while (user := self.users[person.name]).unread:
                sent = user.hears()
                at, is_nudge = self._simulated(sent.at), "Useful" in sent.buttons
                self.record.received[person.name].append((at, sent.text, is_nudge))
                if is_nudge and person.local(at).date() < day_of(person.answers_until):
                    self._plan(at + _ANSWER_AFTER, person, next(self.answers), sent)

    def _act(self, person, text, nudge):
        user, now = self.users[person.name], self.world.clock.now()
        self.record.wrote[person.name].append(now)
        if (text in CHAT and not text.endswith("?")) or any(event.text == text for event in person.events):
            self.record.told[person.name].append(now)
        if text:
            self.record.messages.append((now, text))
            user.says(text)
        else:
            user.presses(nudge, "Useful")

    def simulate(self):
        world = self.world
        self._jump(START)
        world.start(BETHINK_ALLOW=",".join(f"telegram:{user.id}" for user in self.users.values()))
        while (now := world.clock.now()) < END:
            if self.agenda and self.agenda[0][0] <= now:
                _, _, person, text, nudge = heapq.heappop(self.agenda)
                self._act(person, text, nudge)
            else:
                # The hourly tidying runs at the next stop.
                [(due_at,)] = world.rows("SELECT min(due_at) FROM errands WHERE kind <> 'tidy'")
                self._jump(max(min(due_at or END, self.agenda[0][0] if self.agenda else END), world.clock.now()))
            self._wait_until_idle()
        for asked in sorted(world.model.requests + world.model.chores, key=lambda asked: asked.at):
            shape = asked.body.get("response_format", {}).get("json_schema", {}).get("name", "")
            self.record.calls.append((self._simulated(asked.at), shape, asked.text))
        return self.record


def simulate():
    with _world() as world:
        return _Simulation(world).simulate()

"""Plays a script against a fleet, and hands what the outside saw to the checker."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass

from benchmarks.soak.checker import Happened, Record, Verdict, check
from benchmarks.soak.fleet import ROLES, Fleet, Servers
from benchmarks.soak.script import FAULTS
from benchmarks.soak.venues import Matrix, Slack, Telegram
from benchmarks.soak.weather import Gossip
from tests.support.program import Program

_GIVE_UP_AFTER = 90  # Seconds in which nothing that is missing has come.
_MODEL_TIMEOUT = 10


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    record: Record
    spoilt: dict
    """How many requests got each bad answer from each platform and the model."""
    unclean_exits: list
    seconds: float

    @property
    def problems(self):
        breaches = [f"{name}: {each}" for name, found in self.verdict.breaches.items() for each in found]
        return breaches + self.unclean_exits


def play(script, seed, folder):
    with ExitStack() as stack:
        servers = stack.enter_context(closing(Servers(folder)))
        servers.start()
        kinds = {"telegram": Telegram, "slack": Slack, "matrix": Matrix}
        venues = {name: stack.enter_context(closing(kind(script.chats, seed))) for name, kind in kinds.items()}
        program = stack.enter_context(closing(Program(folder)))
        for source in (servers, *venues.values()):
            program.variables |= source.variables
        members = [f"{name}:{user.address}" for name, venue in venues.items() for user in venue.people.values()]
        program.variables |= {"BETHINK_ALLOW": ",".join(members), "BETHINK_MODEL_TIMEOUT": _MODEL_TIMEOUT}
        program.model.otherwise = Gossip(script.lines, seed)
        fleet = Fleet(program, seed)
        fleet.start()
        for venue in venues.values():
            venue.open_chats()
        return _Run(script, servers, fleet, venues, program.model).play()


class _Run:
    def __init__(self, script, servers, fleet, venues, model):
        self._script, self._servers, self._fleet, self._venues, self._model = script, servers, fleet, venues, model
        self._skies = {name: venue.front for name, venue in venues.items()} | {"model": model.otherwise}
        self._record = Record({})
        self._began = time.time()

    def play(self):
        with ThreadPoolExecutor(len(self._venues) + len(FAULTS)) as threads:
            tracks = [threads.submit(self._talk, platform) for platform in self._venues]
            tracks += [threads.submit(self._harm, target) for target in FAULTS]
        for track in tracks:
            track.result()
        self._wait_for_the_rest()
        self._fleet.stop()
        seconds = time.time() - self._began
        self._look()
        self._record.prompts = [(asked.question, json.dumps(asked.messages)) for asked in self._model.requests]
        self._record.prompts += [("", asked.text) for asked in self._model.chores]
        spoilt = {(name, kind): sky.spoilt[kind] for name, sky in self._skies.items() for kind in FAULTS[name]}
        return Outcome(
            check(self._script.lines, self._record), self._record, spoilt, self._fleet.unclean_exits, seconds
        )

    def _wait_until(self, at):
        time.sleep(max(self._began + at - time.time(), 0))

    def _talk(self, platform):
        for line in self._script.lines:
            if line.chat.platform == platform:
                self._wait_until(line.at)
                self._record.said_at[line.mark] = time.time()
                self._venues[platform].say(line)

    def _harm(self, target):
        for fault in self._script.faults:
            if fault.target == target:
                self._wait_until(fault.at)
                began = time.time()
                if sky := self._skies.get(target):
                    sky.spell = fault.kind
                    time.sleep(fault.seconds)
                    sky.spell = None
                else:
                    (self._fleet if target in ROLES else self._servers).suffer(fault)
                ended = began if fault.kind == "kill" and target in ROLES else time.time()
                self._record.faults.append(Happened(target, fault.kind, began, ended))

    def _look(self):
        self._record.unanswered = list(self._venues["telegram"].front.unanswered)
        for venue in self._venues.values():
            self._record.screens |= venue.screens()
            self._record.offered_again_at |= venue.offered_again_at()

    def _wait_for_the_rest(self):
        """It waits once more after the last has come, in case something comes twice."""
        missing, changed_at = None, time.monotonic()
        while missing != 0 and time.monotonic() - changed_at < _GIVE_UP_AFTER:
            self._look()
            if (count := len(check(self._script.lines, self._record).lost)) != missing:
                missing, changed_at = count, time.monotonic()
            time.sleep(2)

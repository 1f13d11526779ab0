"""Plays a script against a fleet, and hands what the outside saw to the checker."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass

from benchmarks.soak.checker import InjectedFault, Record, Verdict, check
from benchmarks.soak.drivers import Matrix, Slack, Telegram
from benchmarks.soak.fault_injection import LeakyModel
from benchmarks.soak.fleet import ROLES, Fleet, Servers
from benchmarks.soak.script import FAULTS
from tests.support.program import Program

_GIVE_UP_AFTER = 90  # Seconds in which nothing that is missing has come.
_MODEL_TIMEOUT = 10


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    record: Record
    injected: dict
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
        drivers = {name: stack.enter_context(closing(kind(script.chats, seed))) for name, kind in kinds.items()}
        program = stack.enter_context(closing(Program(folder)))
        for source in (servers, *drivers.values()):
            program.variables |= source.variables
        members = [f"{name}:{user.address}" for name, driver in drivers.items() for user in driver.people.values()]
        program.variables |= {"BETHINK_ALLOW": ",".join(members), "BETHINK_MODEL_TIMEOUT": _MODEL_TIMEOUT}
        program.model.otherwise = LeakyModel(script.lines, seed)
        fleet = Fleet(program, seed)
        fleet.start()
        for driver in drivers.values():
            driver.open_chats()
        return _Run(script, servers, fleet, drivers, program.model).play()


class _Run:
    def __init__(self, script, servers, fleet, drivers, model):
        self._script = script
        self._servers = servers
        self._fleet = fleet
        self._drivers = drivers
        self._model = model
        self._fault_injectors = {name: driver.proxy for name, driver in drivers.items()} | {"model": model.otherwise}
        self._record = Record({})
        self._began = time.time()

    def play(self):
        with ThreadPoolExecutor(len(self._drivers) + len(FAULTS)) as threads:
            futures = [threads.submit(self._say_lines, platform) for platform in self._drivers]
            futures += [threads.submit(self._inject_faults, target) for target in FAULTS]
        for future in futures:
            future.result()
        self._wait_for_the_rest()
        self._fleet.stop()
        seconds = time.time() - self._began
        self._read_screens()
        self._record.prompts = [(asked.question, json.dumps(asked.messages)) for asked in self._model.requests]
        self._record.prompts += [("", asked.text) for asked in self._model.chores]
        injected = {
            (name, kind): injector.injected[kind]
            for name, injector in self._fault_injectors.items()
            for kind in FAULTS[name]
        }
        verdict = check(self._script.lines, self._record)
        return Outcome(verdict, self._record, injected, self._fleet.unclean_exits, seconds)

    def _wait_until(self, at):
        time.sleep(max(self._began + at - time.time(), 0))

    def _say_lines(self, platform):
        for line in self._script.lines:
            if line.chat.platform == platform:
                self._wait_until(line.at)
                self._record.said_at[line.mark] = time.time()
                self._drivers[platform].say(line)

    def _inject_faults(self, target):
        for fault in self._script.faults:
            if fault.target == target:
                self._wait_until(fault.at)
                began = time.time()
                if injector := self._fault_injectors.get(target):
                    injector.active_fault = fault.kind
                    time.sleep(fault.seconds)
                    injector.active_fault = None
                elif target in ROLES:
                    self._fleet.inject(fault)
                else:
                    self._servers.inject(fault)
                ended = began if fault.kind == "kill" and target in ROLES else time.time()
                self._record.faults.append(InjectedFault(target, fault.kind, began, ended))

    def _read_screens(self):
        self._record.unanswered = list(self._drivers["telegram"].proxy.unanswered)
        for driver in self._drivers.values():
            self._record.screens |= driver.screens()
            self._record.offered_again_at |= driver.offered_again_at()

    def _wait_for_the_rest(self):
        """Wait until nothing is missing, and once more after that in case something comes twice."""
        missing, changed_at = None, time.monotonic()
        while missing != 0 and time.monotonic() - changed_at < _GIVE_UP_AFTER:
            self._read_screens()
            if (count := len(check(self._script.lines, self._record).lost)) != missing:
                missing, changed_at = count, time.monotonic()
            time.sleep(2)

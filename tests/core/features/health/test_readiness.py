"""Each part is really stalled, and /ready names it until it recovers."""

import signal
import threading
from contextlib import closing, suppress
from types import SimpleNamespace

import httpx
import psutil
import pytest

from core.features.health import readiness
from core.intake import receiving as intake_receiving
from core.scheduler import job_runner
from core.turn import pipeline
from jobs import clock as clock_role
from tests.standins.matrix_relay import Relay
from tests.standins.matrix_stage import MatrixStage
from tests.standins.model import fail, say
from tests.standins.slack_stage import SlackStage
from tests.standins.telegram_rules import Refusal
from tests.support.program import free_port
from tests.support.waiting import eventually
from tests.support.web_clients import EVERY_ROLE

pytestmark = pytest.mark.full_world

IMPATIENT = {
    "BETHINK_HEALTH__PATIENCE": 0.7,
    "BETHINK_HEALTH__UNTAKEN": 0.7,
    "BETHINK_TELEGRAM__LONG_POLL": 1,
    "BETHINK_TELEGRAM__STALL_MARGIN": 0.5,
}


class Watch:
    def __init__(self, world):
        self.world, self.port = world, free_port()

    def start(self, **changes):
        self.world.start(EVERY_ROLE, BETHINK_HTTP_PORT=self.port, **IMPATIENT | changes)
        return self

    def troubles(self):
        answer = httpx.get(f"http://127.0.0.1:{self.port}/ready", timeout=20, trust_env=False)
        troubles = {part: state for part, state in answer.json()["parts"].items() if state != "ok"}
        assert answer.status_code == (503 if troubles else 200)
        return troubles

    def sees(self, **troubles):
        eventually(lambda: self.troubles() == troubles)


@pytest.fixture
def watch(stopped, monkeypatch):
    monkeypatch.setattr("web.features.health.probe._REUSED_FOR", 0)
    return Watch(stopped)


@pytest.fixture
def hang(monkeypatch):
    """Makes a function hang until the event that this returns is set."""
    gate = threading.Event()

    def hang(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, **named: gate.wait() and real(*given, **named))
        return gate

    yield hang
    gate.set()


def test_a_disk_that_is_full(watch, monkeypatch):
    watch.start().sees()
    with monkeypatch.context() as patch:
        patch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=4096))
        watch.sees(disk="full")
    watch.sees()


def test_a_database_that_cannot_write(world):
    with world.runtime.database.transaction() as tx:
        assert readiness.check_writable(tx).state == "ok"
        tx.run("SET TRANSACTION READ ONLY")
        assert readiness.check_writable(tx).state == "unwritable"
    assert not world.count("pg_tables WHERE tablename = 'write_trial'")


def test_a_clock_that_hangs(watch, hang):
    watch.start().sees()
    gate = hang(clock_role, "tick")
    watch.sees(clock="stalled")
    gate.set()
    watch.sees()


def test_workers_that_are_alive_and_take_nothing(watch, stopped, hang):
    watch.start(BETHINK_WORKERS__TURNS=1).sees()
    gate = hang(pipeline, "drain")
    stopped.ada.says("Quasars")
    watch.sees(worker="stalled")
    gate.set()
    assert stopped.ada.hears().text == "You said: Quasars"
    watch.sees()


def test_jobs_that_nobody_takes(watch, stopped, hang):
    gate = hang(job_runner, "run")
    watch.start().sees(worker="stalled")
    gate.set()
    watch.sees()


def test_a_slow_model_or_an_absent_one_is_no_stall(watch, stopped):
    watch.start(BETHINK_TURNS__PARKED_RETRY=600, BETHINK_TURNS__PARKED_RETRY_LONGEST=600).sees()
    stopped.model.will(say("Well", gate := threading.Event()), fail(503))
    stopped.ada.says("Quasars")
    eventually(lambda: stopped.model.requests)
    stopped.model.otherwise = lambda _: fail(503)
    assert "isn't answering" in stopped.bo.asks("Pulsars")
    stopped.clock.advance(minutes=5)
    assert watch.troubles() == {}
    gate.set()


def test_a_receive_loop_that_hangs_while_its_lease_is_renewed(watch, stopped, hang):
    watch.start().sees()
    gate = hang(intake_receiving, "receive")
    stopped.ada.says("Quasars")
    watch.sees(telegram="stalled")
    gate.set()
    watch.sees()


def test_polling_that_keeps_failing(watch, stopped):
    watch.start().sees()
    stopped.telegram.trouble("getUpdates", Refusal(502, "Bad Gateway"), times=1000)
    watch.sees(telegram="stalled")
    stopped.telegram.troubles.clear()
    watch.sees()


def test_slack_sockets_that_open_and_stay_silent(watch, stopped):
    class Everything:
        def __contains__(self, _):
            return True

    slack = stopped.add(SlackStage).server
    watch.start(BETHINK_SLACK__PING_EVERY=0.4, BETHINK_SLACK__SEND_TIMEOUT=1).sees()
    healthy, slack.stalled = slack.stalled, Everything()
    watch.sees(slack="stalled")
    slack.stalled = healthy
    watch.sees()


def test_a_matrix_sync_that_keeps_failing(watch, stopped):
    with closing(Relay(stopped.add(MatrixStage).server.url)) as relay:
        watch.start(MATRIX_HOMESERVER=relay.url, BETHINK_MATRIX__LONG_POLL=1, BETHINK_MATRIX__STALL_MARGIN=2).sees()
        relay.trouble("/sync", 502, times=1000)
        watch.sees(matrix="stalled")
        relay.planned.clear()
        watch.sees()


def test_roles_in_processes_of_their_own_and_servers_that_freeze(embedded):
    watch = Watch(embedded)
    embedded.variables |= {"BETHINK_HTTP_PORT": watch.port, "BETHINK_LEASES__LIFETIME": 3}
    embedded.serve("web")
    watch.sees(clock="absent", worker="absent", telegram="absent")
    roles = [embedded.serve("clock")]
    watch.sees(worker="absent", telegram="absent")
    assert "No worker is running" in embedded.run("doctor").stdout
    roles += [embedded.serve("worker"), embedded.serve("gateway")]
    watch.sees()
    [valkey] = [process for process in embedded.servers() if process.name().startswith("valkey")]
    for frozen, troubles in (
        (roles, {"clock": "absent", "worker": "absent", "telegram": "absent"}),
        ([valkey], {"redis": "unreachable"}),
        ([process for process in embedded.servers() if process != valkey], {"postgresql": "unreachable"}),
    ):
        try:
            _tell(frozen, signal.SIGSTOP)
            watch.sees(**troubles)
        finally:
            _tell(frozen, signal.SIGCONT)
        watch.sees()


def _tell(processes, what):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(what)

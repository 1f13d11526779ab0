"""Faults that a soak would meet only by luck, each staged on purpose."""

import logging
import signal
import threading
import time
from contextlib import closing

import pytest
import redis

from cli import config, wiring
from core.base.errors import Fault
from core.chat import lanes, parts
from core.db.leases import LeaseKeeper
from tests.standins.matrix_relay import Relay
from tests.standins.matrix_stage import MatrixStage
from tests.standins.model import fail, say
from tests.standins.slack_stage import SlackStage
from tests.support.waiting import eventually
from tests.support.world import FAMILY

pytestmark = pytest.mark.full_world


@pytest.mark.parametrize("harm", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "paused"])
def test_one_gateway_serves_a_bot_and_another_takes_over_when_it_falls_silent(program, harm):
    first = program.serve("gateway")
    eventually(lambda: program.telegram.called("getUpdates"))
    second = program.serve()
    eventually(lambda: "gateway.standing_by" in second.output())
    assert program.ada.asks("one") == "You said: one"
    assert "gateway.serving platform=telegram" not in second.output()
    assert sum("language_code" not in each.params for each in program.telegram.called("setMyCommands")) == 1
    program.ada.asks("/stop")  # Once this is out, the first answer is on record as sent.
    first.send_signal(harm)
    program.ada.says("two")
    eventually(lambda: program.ada.screen[-1].text == "You said: two")
    if harm == signal.SIGSTOP:
        first.send_signal(signal.SIGCONT)
        eventually(lambda: "gateway.standing_by" in first.output())
    program.ada.says("three")
    eventually(lambda: program.ada.screen[-1].text == "You said: three")
    answers = [sent.text for sent in program.ada.screen if sent.text.startswith("You said")]
    assert answers == ["You said: one", "You said: two", "You said: three"]


def test_a_gateway_that_stalls_past_its_lease_does_not_send_what_it_had_begun(stopped, monkeypatch):
    """Its successor may have sent that part, and later ones."""
    world, begun, woken = stopped.start(BETHINK_LEASES__LIFETIME=1), threading.Event(), threading.Event()
    begin = parts.begin

    def stalling(tx, *rest):
        tx.when_committed += [begun.set, lambda: woken.wait(60)]
        return begin(tx, *rest)

    monkeypatch.setattr(parts, "begin", stalling)
    world.ada.says("Quasars")
    assert begun.wait(60)
    world.rows("UPDATE leases SET fence = 0, expires_at = 'infinity' WHERE name ^@ 'bot:' RETURNING 1")
    time.sleep(1.1)
    woken.set()
    world.stop()
    assert not world.ada.screen


def test_a_bot_is_not_taken_from_a_gateway_that_had_no_database_to_renew_its_lease_in(world):
    tuning = world.runtime.settings.leases.model_copy(
        update={"lifetime": 10**6}
    )  # So the server has only just started.
    world.rows("INSERT INTO leases VALUES ('bot:other', 0, now() - interval '1 second') RETURNING 1")
    with closing(LeaseKeeper(world.runtime.database, tuning)) as successor:
        assert successor.acquire("bot:other", spares_holder=True) is None
        assert successor.acquire("bot:other")


def test_a_reply_outlasts_a_run_of_errors_from_the_homeserver(stopped):
    stage = stopped.add(MatrixStage)
    with closing(Relay(stage.server.url)) as relay:
        stopped.start(MATRIX_HOMESERVER=relay.url)
        relay.trouble("/send/", 500, times=6)
        assert stage.ada.asks("Quasars") == "You said: Quasars"
        stopped.stop()


def test_a_reply_outlasts_a_run_of_unanswered_sends_to_slack(stopped):
    stage = stopped.add(SlackStage)
    stage.server.trouble("chat.postMessage", "ignore", times=3)
    stopped.start(BETHINK_SLACK__SEND_TIMEOUT=1, BETHINK_DELIVERY__PREVIEW_AFTER=60)
    assert stage.ada.asks("Quasars") == "You said: Quasars"


def test_a_send_in_doubt_waits_before_it_is_tried_again(stopped):
    stopped.telegram.trouble("sendMessage", "drop")
    stopped.start(BETHINK_DELIVERY__RETRY=600, BETHINK_DELIVERY__RETRY_LONGEST=600)
    stopped.ada.says("Quasars")
    eventually(lambda: stopped.count("outbox_parts WHERE doubts = 1"))
    assert stopped.count("chats WHERE paused_until IS NOT NULL") == 1
    assert len(stopped.telegram.called("sendMessage")) == 1
    stopped.clock.advance(minutes=11)
    eventually(lambda: len(stopped.telegram.called("sendMessage")) == 2)


def test_a_rooms_answers_keep_their_order_when_the_model_comes_back(stopped):
    world = stopped.start(BETHINK_TURNS__PARKED_RETRY=600, BETHINK_TURNS__PARKED_RETRY_LONGEST=600)
    ada, bo = world.ada.in_group(FAMILY), world.bo.in_group(FAMILY)
    world.model.will(fail(429))
    ada.mentions("What is a quasar?")
    assert "isn't answering" in ada.hears().text
    bo.mentions("What is a pulsar?")
    bo.mentions("remind me at 18:00 to look up")
    assert ada.hears().text.startswith("Reminder set")
    world.clock.advance(minutes=11)
    assert "quasar" in ada.hears().text
    assert "pulsar" in ada.hears().text


def test_nothing_passes_a_reminder_that_is_held_up_in_the_quick_lane(stopped):
    world = stopped.start(
        BETHINK_TURNS__PARKED_RETRY=600, BETHINK_TURNS__PARKED_RETRY_LONGEST=600, BETHINK_TURNS__LANE_WAIT=0.01
    )
    ada = world.ada
    world.model.will(fail(429))
    assert "isn't answering" in ada.asks("What is a quasar?")
    [(conversation_id,)] = world.rows("SELECT conversation_id FROM inbox")
    with (
        wiring.opened(config.load(world.variables)) as stalled_worker,
        stalled_worker.leases.hold(lanes.lease_name(conversation_id, "quick")),
    ):
        world.start(["gateway", "clock"])
        ada.says("remind me at 18:00 to look up")
        eventually(lambda: world.count("inbox WHERE lane = 'quick'"))
        ada.says("What is a pulsar?")
        world.clock.advance(minutes=11)
        assert world.start().ada.hears().text == "You said: What is a quasar?"
    assert ada.hears().text.startswith("Reminder set")
    assert ada.hears().text == "You said: What is a pulsar?"


def test_a_reminder_does_not_pass_one_whose_worker_died(stopped):
    world = stopped.start(BETHINK_TURNS__PARKED_RETRY=600, BETHINK_TURNS__PARKED_RETRY_LONGEST=600)
    world.model.will(fail(429))
    assert "isn't answering" in world.ada.asks("What is a quasar?")
    world.start(["gateway"])
    world.ada.says("remind me at 18:00 to look up")
    world.ada.says("remind me at 19:00 to lie down")
    eventually(lambda: world.count("inbox WHERE exact") == 2)
    with wiring.opened(config.load(world.variables)) as runtime, runtime.database.transaction() as tx:
        tx.run("UPDATE inbox SET starts = 1 WHERE id = (SELECT min(id) FROM inbox WHERE exact)")
        lanes.let_exact_requests_pass(tx, world.clock.now(), None)
    assert not world.count("inbox WHERE lane = 'quick'")
    world.start()
    eventually(lambda: sum("Reminder set" in sent.text for sent in world.ada.screen) == 2)
    first, second = (sent.text for sent in world.ada.screen if "Reminder set" in sent.text)
    assert "look up" in first
    assert "lie down" in second


def test_a_flood_takes_one_of_the_models_places_and_leaves_the_rest_to_others(stopped):
    world, gate = stopped.start(BETHINK_MODEL_CONCURRENCY=4, BETHINK_WORKERS__TURNS=4), threading.Event()
    world.model.otherwise = lambda asked: say(gate, "Comets.") if "comet" in asked.question else "Quasars."
    for number in range(100):
        world.ada.says(f"What is comet {number}?")
    eventually(lambda: world.model.requests)
    assert world.bo.asks("What is a quasar?") == "Quasars."
    assert len(world.model.requests) == 2
    gate.set()


def test_a_job_that_is_flushed_away_while_it_runs_is_no_error(world, cluster, caplog):
    gate = threading.Event()
    world.model.will(say(gate, "Here."))
    world.ada.says("Quasars")
    eventually(lambda: world.model.requests)
    with redis.Redis.from_url(cluster.redis_url) as client:
        client.flushall()
    gate.set()
    assert world.ada.hears().text == "Here."
    world.stop()
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


def test_a_database_that_goes_away_during_a_start_is_one_line(stopped):
    with (
        pytest.raises(Fault, match=r"^Cannot use PostgreSQL \(terminating connection.*running\.$"),
        wiring.opened(config.load(stopped.variables)) as runtime,
        runtime.database.transaction() as tx,
    ):
        tx.run("SELECT pg_terminate_backend(pg_backend_pid())")

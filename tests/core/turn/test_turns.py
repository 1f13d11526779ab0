"""Order, batching, stopping, and what happens when a turn fails."""

import threading

import pytest
import redis

from core.db import scheduled_jobs
from core.feature import Job
from core.features.registry import FEATURES
from core.turn import direct
from tests.standins.model import call, fail, say
from tests.support.waiting import eventually
from tests.support.world import FAMILY

pytestmark = pytest.mark.full_world


def hold(world, user, text="Tell me a story", answer="The end."):
    """Starts a turn whose model waits for the returned gate."""
    gate, asked = threading.Event(), len(world.model.requests)
    world.model.will(say(gate, answer))
    user.says(text) if user.chat > 0 else user.mentions(text)
    eventually(lambda: len(world.model.requests) > asked)
    return gate


def arrived(world, events):
    eventually(lambda: world.count("inbox") == events)


def test_a_plain_turn_makes_one_model_call(world, ada, model):
    assert ada.asks("What is a quasar?") == "You said: What is a quasar?"
    world.settle()
    assert len(model.requests) == 1


def test_messages_sent_during_a_turn_are_answered_together_and_in_order(world, ada, model):
    """Pitfall 22. The model server refuses repeated roles."""
    gate = hold(world, ada)
    for text in ("one", "two", "three"):
        ada.says(text)
    arrived(world, 4)
    gate.set()
    assert ada.hears().text == "The end."
    assert ada.hears().text == "You said: one\n\ntwo\n\nthree"
    assert ada.asks("four") == "You said: four"
    assert [message["role"] for message in model.requests[-1].messages[1:]] == ["user", "assistant"] * 2 + ["user"]


def test_a_reminder_among_waiting_messages_is_still_set_without_the_model(world, ada, model):
    gate = hold(world, ada)
    for text in ("one", "remind me at 18:00 to leave", "two"):
        ada.says(text)
    arrived(world, 4)
    gate.set()
    heard = [ada.hears().text.split("\n")[0] for _ in range(4)]
    assert heard == ["The end.", "You said: one", "Reminder set", "You said: two"]


def test_in_a_group_each_sender_gets_their_own_answer(world):
    ada, bo = world.ada.in_group(FAMILY), world.bo.in_group(FAMILY)
    gate = hold(world, ada)
    ada.mentions("one"), bo.mentions("two"), ada.mentions("three")
    arrived(world, 4)
    gate.set()
    assert [ada.hears().text for _ in range(3)][1:] == ["You said: Ada: one\n\nAda: three", "You said: Bo: two"]


def test_a_slow_turn_holds_up_neither_commands_nor_other_people(world, ada, bo):
    hold(world, ada)
    assert "/reminders" in ada.asks("/help all")
    assert bo.asks("Quasars there") == "You said: Quasars there"


def test_a_reminder_passes_a_turn_that_hangs(world, ada, clock):
    hold(world, ada)
    ada.says("remind me at 18:00 to leave")
    arrived(world, 2)
    clock.advance(seconds=11)
    assert ada.hears().text.startswith("Reminder set")


def test_what_passes_as_exact_but_needs_the_model_goes_back_in_line(world, ada, clock):
    gate = hold(world, ada)
    ada.says("done")
    arrived(world, 2)
    clock.advance(seconds=11)
    eventually(lambda: not world.count("inbox WHERE exact"))
    gate.set()
    assert [ada.hears().text for _ in range(2)] == ["The end.", "You said: done"]


def test_stop_cancels_the_running_turn_and_the_chat_goes_on(world, ada, model):
    gate = hold(world, ada)
    assert ada.asks("/stop") == "Stopped."
    assert ada.asks("Something else") == "You said: Something else"
    gate.set()
    eventually(lambda: not model.in_flight)
    world.settle()
    assert not ada.unread
    assert ada.asks("/stop") == "Nothing is running."


def test_stop_reports_what_the_turn_had_already_done(world, ada, model):
    model.will(call("schedule", action="set", text="tea", in_seconds=600), say(threading.Event()))
    ada.says("Tee in zehn Minuten, bitte")
    eventually(lambda: len(model.requests) == 2)
    assert "schon erledigt:\n\nErinnerung gestellt\nWas: tea" in ada.asks("/stop")


def test_nobody_can_stop_another_persons_turn(world):
    ada, bo = world.ada.in_group(FAMILY), world.bo.in_group(FAMILY)
    gate = hold(world, ada)
    assert bo.asks("/stop") == "Nothing of yours is running."
    gate.set()
    assert bo.hears().text == "The end."


def test_commands_and_messages_that_piled_up_are_handled_in_the_order_sent(stopped):
    ada = stopped.start(roles=["gateway"]).ada
    for text in ("/timezone Tokyo", "remind me at 21:00 to leave", "/reminders"):
        ada.says(text)
    arrived(stopped, 3)
    stopped.start()
    assert "Asia/Tokyo" in ada.hears().text
    assert "21:00 (Asia/Tokyo)" in ada.hears().text
    assert "21:00: leave" in ada.hears().text


def test_an_event_that_always_raises_is_set_aside_with_an_apology(world, ada, monkeypatch):
    tries = []
    original = direct.reply_without_model

    def explosive(turn, *rest):
        if any("poison" in entry.text for entry in turn.batch):
            tries.append(1)
            raise RuntimeError("boom")
        return original(turn, *rest)

    gate = hold(world, ada)
    monkeypatch.setattr(direct, "reply_without_model", explosive)
    for text in ("before", "poison", "after"):
        ada.says(text)
    arrived(world, 4)
    gate.set()
    _, before, apology, after = (ada.hears().text for _ in range(4))
    assert (before, after) == ("You said: before", "You said: after")
    assert apology.startswith("Sorry, I couldn't handle that message")
    assert len(tries) == 3


def test_an_event_that_keeps_killing_workers_is_set_aside(stopped):
    stopped.start(roles=["gateway"]).ada.says("Quasars")
    arrived(stopped, 1)
    stopped.rows("UPDATE inbox SET starts = 8 RETURNING id")
    assert "set it aside" in stopped.start().ada.hears().text
    assert not stopped.model.requests


def test_a_message_that_always_breaks_the_model_does_not_block_the_chat(ada, model):
    model.otherwise = lambda asked: fail(500) if "poison" in asked.text else "Fine."
    assert "isn't answering" in ada.asks("poison")
    assert "set it aside" in ada.hears().text
    assert ada.asks("And now?") == "Fine."


def test_flushing_redis_loses_nothing(stopped, cluster):
    stopped.start(roles=["gateway"]).ada.says("Quasars")
    arrived(stopped, 1)
    stopped.stop()
    redis.Redis.from_url(cluster.redis_url).flushall()
    assert stopped.start().ada.hears().text == "You said: Quasars"


def test_turns_are_answered_while_the_background_queue_is_stuck(stopped, monkeypatch):
    gate, running = threading.Event(), []
    monkeypatch.setitem(FEATURES.jobs, "slow", Job("slow", lambda *_: running.append(1) or (gate.wait(30) and None)))
    with stopped.start(BETHINK_WORKERS__TURNS=1).runtime.database.transaction() as tx:
        for subject in range(3):
            scheduled_jobs.plan(tx, "slow", subject, stopped.clock.now())
    eventually(lambda: len(running) == 2)
    assert stopped.ada.asks("Quasars") == "You said: Quasars"
    assert len(running) == 2
    gate.set()


def test_a_retried_turn_replays_its_journal_and_repeats_no_effect(world, ada, model):
    model.will(call("schedule", action="set", text="tea", in_seconds=600), say(threading.Event()), "Done.")
    ada.says("Tee in zehn Minuten, bitte")
    eventually(lambda: len(model.requests) == 2)
    world.start()
    assert ada.hears().text.startswith("Done.\n\nErinnerung gestellt")
    assert model.requests[2].messages == model.requests[1].messages
    assert world.count("reminders") == 1


def test_a_worker_that_lost_its_lease_commits_nothing(world, ada, model):
    gate = hold(world, ada, answer="From the old worker.")
    world.rows("DELETE FROM leases WHERE name LIKE 'turn:%' RETURNING name")
    gate.set()
    assert ada.hears().text == "You said: Tell me a story"
    world.settle()
    assert not ada.unread


def test_a_turn_outlives_its_leases_lifetime(stopped):
    stopped.start(BETHINK_LEASES__LIFETIME=4).model.will(say(6, "At last."))
    assert stopped.ada.asks("Take your time") == "At last."
    assert len(stopped.model.requests) == 1


def test_finished_work_keeps_ids_and_not_text(world, ada, model, clock):
    model.will(call("recall", query="zebra"), "Zebra it is.")
    ada.asks("A zebra question")
    world.settle()
    for table in ("inbox", "outbox", "outbox_parts", "journal"):
        assert "zebra" not in str(world.rows(f"SELECT * FROM {table}")).lower()
    clock.advance(days=31)
    eventually(lambda: not world.count("inbox"))
    assert world.count("messages") == 2


def test_thanks_gets_a_reaction_unless_a_question_is_open(world, ada, model, telegram):
    ada.says("thanks!")
    [reaction] = eventually(lambda: telegram.called("setMessageReaction"))
    assert reaction.params["reaction"][0]["emoji"] == "👍"
    assert not model.requests
    model.will("Shall I go on?")
    ada.asks("Tell me a story")
    assert ada.asks("ok") == "You said: ok"


def test_awkward_text_is_answered(ada, model):
    assert ada.asks("a\0b \ud800 it's \\ 100% {x}") == "You said: ab \ufffd it's \\ 100% {x}"
    assert "under 50,000 characters" in ada.asks("word " * 200_000)
    assert ada.asks("/nwe") == "I don't know /nwe. Did you mean /new? /help lists the commands."
    assert "Did you mean /reminders?" in ada.asks("/remnders")
    assert ada.asks("/etc/hosts is what?") == "You said: /etc/hosts is what?"
    assert ada.asks("!stop") == "Nothing is running."


def test_a_refusal_undoes_all_of_its_attempt_whatever_was_nested_in_it(world):
    def attempt(tx):
        with tx.savepoint():
            tx.run("INSERT INTO ledger VALUES ('test', 'key', 'value')")
            with tx.savepoint():
                raise LookupError

    with world.runtime.database.transaction() as tx, pytest.raises(LookupError):
        attempt(tx)
    assert not world.count("ledger WHERE platform = 'test'")

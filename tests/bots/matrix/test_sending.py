import re
import threading
from contextlib import closing

import pytest

from tests.standins.matrix_relay import Relay
from tests.standins.matrix_stage import MatrixStage
from tests.standins.model import say
from tests.support.waiting import eventually

pytestmark = pytest.mark.full_world


@pytest.fixture
def stage(stopped):
    return stopped.add(MatrixStage)


@pytest.fixture
def relay(stopped, stage):
    with closing(Relay(stage.server.url)) as relay:
        stopped.variables["MATRIX_HOMESERVER"] = relay.url
        yield relay
        stopped.stop()


def test_a_send_whose_answer_is_lost_arrives_once_and_can_be_read(stopped, stage, relay):
    relay.trouble("/keys/claim", 502)
    relay.trouble("/sendToDevice/", 500)
    relay.trouble("/send/", "lost", times=5)
    stopped.start()
    assert stage.ada.asks("Name a river") == "You said: Name a river"
    stopped.settle()
    assert relay.statuses("/send/") == [200] * 6
    assert not stage.ada.unread


def test_syncing_survives_stalls_and_errors(stopped, stage, relay, caplog):
    relay.trouble("/sync", "ignored")
    relay.trouble("/sync", 502)
    relay.trouble("/join", 500)
    stopped.start(BETHINK_MATRIX__LONG_POLL=0.5, BETHINK_MATRIX__STALL_MARGIN=0.5)
    assert stage.ada.asks("Name a river") == "You said: Name a river"
    assert "stalled" in caplog.text


def test_members_are_checked_with_the_server_before_a_private_send(stopped, stage, relay):
    ada = stage.ada
    stopped.start()
    ada.asks("remind me in 10 minutes to hide the marmalade")
    relay.trouble("/sync", "ignored")
    eventually(lambda: ada.says("Wake up", msgtype="m.notice") and not relay.planned)
    ada.invites(stage.bo)
    stopped.clock.advance(minutes=10)
    eventually(lambda: stopped.count("chats WHERE closed"))
    assert not ada.unread


def test_the_stock_message_limit_delays_answers_and_loses_none(stopped, stage, relay):
    stopped.start()
    stage.ada.asks("!stop")
    stage.server.limit(stage.bot)
    answers = []
    while 429 not in relay.statuses("/send/"):
        stage.ada.says(f"note {len(answers)}")
        answers.append(stage.ada.hears().text)
    assert answers == [f"You said: note {number}" for number in range(len(answers))]
    assert relay.statuses("/send/").count(429) <= 2


def test_numbers_stand_in_for_buttons_across_restarts_and_edits(stopped, stage):
    def listed():
        return [int(chore) for chore in re.findall(r"\d: do chore(\d+)", ada.screen[-1].text)]

    ada = stage.ada
    stopped.start()
    for minutes in range(11, 23):
        ada.asks(f"remind me in {minutes} minutes to do chore{minutes}")
    ada.says("!reminders")
    card = ada.hears()
    stopped.settle()
    eventually(lambda: len(ada.reactions(card)) == 3)
    stopped.stop()
    ada.reacts(card, "1\u20e3")
    ada.presses(card, "Cancel 2")
    ada.says("12", replying_to=card)
    stopped.start().settle()
    assert listed() == list(range(13, 22))
    ada.says("1", replying_to=card)
    eventually(lambda: listed() == list(range(14, 22)))
    assert len(ada.reactions(card)) == 3


def test_the_largest_answers_fit_encrypted(stopped, stage):
    text = "🦊<&" * 3000
    stopped.model.will(text)
    stopped.start()
    stage.ada.says("Write a lot")
    stopped.settle()
    assert "".join(heard.text for heard in stage.ada.screen) == text
    assert all(heard.was_encrypted for heard in stage.ada.screen)


def test_typing_stops_with_the_answer_and_thanks_get_a_reaction(stopped, stage):
    ada, gate = stage.ada, threading.Event()
    stopped.model.will(say(gate, "The end."))
    stopped.start(BETHINK_DELIVERY__TYPING_EVERY=40)
    ada.says("Tell me a story")
    eventually(lambda: ada.sees_typing)
    gate.set()
    ada.hears()
    eventually(lambda: not ada.sees_typing)
    thanks = ada.says("thanks")
    eventually(lambda: ada.reactions(thanks))

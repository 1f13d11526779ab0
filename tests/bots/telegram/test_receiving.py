import pytest

from core.db.database import Outage
from core.intake import receiving as intake_receiving
from tests.core.turn.test_turns import arrived, hold
from tests.standins.telegram import USERNAME
from tests.standins.telegram_rules import Refusal, chat
from tests.support.waiting import eventually
from tests.support.world import FAMILY

pytestmark = pytest.mark.full_world


def test_an_update_is_confirmed_only_once_it_is_stored(world, ada, telegram, monkeypatch):
    tries = []

    def away(*_, **__):
        tries.append(1)
        raise Outage("the database is away")

    with monkeypatch.context() as patch:
        patch.setattr(intake_receiving, "receive", away)
        ada.says("Quasars")
        eventually(lambda: len(tries) > 5)
        assert len(telegram.updates) == 1
    assert ada.hears().text == "You said: Quasars"


def test_an_update_delivered_again_is_answered_once(world, ada, telegram):
    update = ada.says("remind me at 18:00 to leave")
    ada.hears()
    world.start()
    telegram.push(**update)
    world.settle()
    assert not ada.unread
    assert world.count("reminders") == 1


@pytest.mark.parametrize("new_bot", [True, False])
def test_update_ids_may_start_again_lower(stopped, new_bot):
    """Pitfall 8."""
    ada, telegram = stopped.start(BETHINK_TELEGRAM__LONG_POLL=1).ada, stopped.telegram
    first = ada.says("one", update_id=900_000_000)
    ada.hears()
    if new_bot:
        telegram.token = "7000002:another-token"
        stopped.start(TELEGRAM_BOT_TOKEN=telegram.token)
        ada.says("two", update_id=5, message_id=first["message"]["message_id"])
    else:
        stopped.settle()
        eventually(lambda: "offset" not in telegram.called("getUpdates")[-1].params)
        ada.says("two", update_id=5)
    assert ada.hears().text == "You said: two"


def test_polling_that_stalls_is_restarted(stopped, caplog):
    stopped.telegram.trouble("getUpdates", "ignore")
    stopped.start(BETHINK_TELEGRAM__LONG_POLL=1, BETHINK_TELEGRAM__STALL_MARGIN=0.5)
    assert stopped.ada.asks("Quasars") == "You said: Quasars"
    assert "polling stalled" in caplog.text


def test_polling_survives_errors_a_webhook_and_unreadable_updates(stopped):
    telegram = stopped.telegram
    telegram.webhook = "https://example.org/hook"
    telegram.trouble("getMe", Refusal(502, "Bad Gateway"))
    telegram.trouble("getUpdates", Refusal(500, "Internal Server Error"), times=2)
    telegram.push(message={"message_id": 1, "chat": "unheard of"})
    assert stopped.start().ada.asks("Quasars") == "You said: Quasars"


def test_in_a_group_only_mentions_replies_and_its_own_commands_count(world, model):
    ada = world.ada.in_group(FAMILY)
    for text in ("xylophone", "/weather", "/help@other_bot", f"write to me@{USERNAME}", f"@{USERNAME}_two hi"):
        ada.says(text)
    question = ada.says(f"Is it late, @{USERNAME.upper()}")
    answer = ada.hears()
    assert answer.text == "You said: Ada: Is it late,"
    assert answer.params["reply_parameters"]["message_id"] == question["message"]["message_id"]
    assert "Why?" in ada.asks("Why?", replying_to=answer)
    assert ada.asks("/stop") == ada.asks(f"/stop@{USERNAME}") == "Nothing is running."
    assert world.count("inbox") == 4
    assert "xylophone" not in world.dump()


def test_under_privacy_mode_commands_and_replies_still_work(stopped, caplog):
    """Pitfall 13. What setup says is in test_setup.py."""
    stopped.telegram.privacy_mode = True
    ada = stopped.start().ada.in_group(FAMILY)
    ada.mentions("this never arrives")
    ada.says("/start")
    assert "Quasars" in ada.asks("Quasars", replying_to=ada.hears())
    assert "/setprivacy" in caplog.text


def test_a_forums_general_topic_has_no_thread_id_and_a_real_topic_keeps_its_own(world, model):
    """Pitfall 11."""
    general, plans = world.ada.in_group(FAMILY), world.ada.in_group(FAMILY, topic=42)
    general.mentions("Name a fruit", message_thread_id=9)
    assert "message_thread_id" not in general.hears().params
    plans.says("This looks like a reply to the bot, which made the topic")
    plans.mentions("Name a river")
    answer = plans.hears()
    assert (answer.text, answer.params["message_thread_id"]) == ("You said: Ada: Name a river", 42)
    assert len(model.requests[1].messages) == 2


def test_a_quoted_message_reaches_the_model(world, model):
    ada, bo = world.ada.in_group(FAMILY), world.bo.in_group(FAMILY)
    claim = bo.says("The moon is cheese. Mars is red.")
    ada.mentions("true?", replying_to=claim)
    assert "[replying to: The moon is cheese. Mars is red.]\ntrue?" in ada.hears().text
    ada.mentions("true?", replying_to=claim, quote={"text": "Mars is red.", "position": 20})
    assert "[replying to: Mars is red.]" in ada.hears().text


def test_an_edit_corrects_the_history_and_gets_no_answer(world, ada, model):
    message = ada.says("I live in Pariss")
    model.otherwise = lambda _: "Noted."
    ada.hears()
    ada.edits(message, "I live in Lyon")
    world.settle()
    ada.asks("Name a river")
    assert model.requests[-1].messages[1]["content"].endswith("] I live in Lyon")
    assert len(model.requests) == 2


def test_a_message_edited_while_it_waits_is_answered_as_edited(world, ada):
    gate = hold(world, ada)
    ada.edits(ada.says("remind me at 17:00 to leave"), "remind me at 18:00 to leave")
    arrived(world, 3)
    gate.set()
    world.settle()
    assert [sent.text[-11:] for sent in ada.screen] == ["The end.", "18:00 (UTC)"]


def test_an_edit_can_add_the_mention_or_mend_a_command(world):
    ada = world.ada.in_group(FAMILY)
    ada.edits(ada.says("Name a river"), f"@{USERNAME} Name a river")
    assert ada.hears().text == "You said: Ada: Name a river"
    typo = world.ada.says("/stpo")
    world.ada.hears()
    world.ada.edits(typo, "/stop")
    assert world.ada.hears().text == "Nothing is running."


def test_a_group_keeps_its_memory_when_it_becomes_a_supergroup(world, model, telegram):
    old, new = world.ada.in_group(-42), world.ada.in_group(FAMILY)
    old.mentions("Our wifi is called Burrow")
    old.hears()
    old.says(migrate_to_chat_id=FAMILY)
    new.says(migrate_from_chat_id=-42, chat=chat(FAMILY))
    new.mentions("Name a river")
    new.hears()
    assert "Burrow" in model.requests[-1].text


def test_the_menu_lists_the_commands(telegram):
    [call] = eventually(lambda: telegram.called("setMyCommands"))
    assert {"new", "stop", "reminders", "usage"} <= {row["command"] for row in call.params["commands"]}

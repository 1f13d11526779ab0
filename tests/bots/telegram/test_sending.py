import threading

import pytest

from tests.standins.model import say
from tests.standins.telegram_rules import Refusal, flood
from tests.standins.telegram_stage import ADA, TelegramUser
from tests.support.waiting import eventually
from tests.support.world import FAMILY

pytestmark = pytest.mark.full_world

THREE_PARTS = "\n\n".join(letter * 3000 for letter in "abc")
EAGER = {"BETHINK_DELIVERY__PREVIEW_AFTER": 0.1, "BETHINK_DELIVERY__PREVIEW_EVERY": 0.1}


def test_markdown_is_rendered_natively_with_link_previews_off(ada, model):
    model.will("😀 **bold** and [a link](https://example.org) <b>as is</b>\n\n```python\nx = 1\n```")
    ada.says("Show me")
    sent = ada.hears()
    assert sent.text == "😀 bold and a link <b>as is</b>\n\nx = 1"
    assert [sent.styled(kind) for kind in ("bold", "text_link", "pre")] == [["bold"], ["a link"], ["x = 1"]]
    assert sent.params["link_preview_options"] == {"is_disabled": True}


def test_a_long_code_block_arrives_whole_as_code(world, ada, model):
    code = "\n".join(f"    print({number}, '😀')" for number in range(500))
    model.will(f"```python\n{code}\n```")
    ada.says("Write it")
    world.settle()
    assert len(ada.screen) == 3
    assert "\n".join(block for sent in ada.screen for block in sent.styled("pre")) == code


def test_styles_that_telegram_refuses_cost_only_the_styles(ada, model, telegram):
    telegram.trouble("sendMessage", Refusal(400, "Bad Request: entity URL is invalid: Wrong HTTP URL"))
    model.will("See [this](http://localhost).")
    assert ada.asks("Where?") == "See this (http://localhost)."


def test_a_quick_answer_has_no_preview(stopped):
    stopped.start(BETHINK_DELIVERY__PREVIEW_AFTER=30).model.will(say("Once upon", 0.3, " a time."))
    stopped.ada.says("Tell me a story")
    assert stopped.ada.hears().versions == ["Once upon a time."]


def test_a_slow_answer_grows_in_a_message_and_not_in_a_draft_which_would_keep_android_from_sending(stopped):
    ada, gate = stopped.ada, threading.Event()
    stopped.start(BETHINK_DELIVERY__PREVIEW_AFTER=1).model.will(say("Once upon", gate, " a time."))
    ada.says("Tell me a story")
    preview = ada.hears()
    assert preview.text == "Once upon"
    assert stopped.telegram.called("sendChatAction")
    eventually(lambda: stopped.count("previews"))
    gate.set()
    stopped.settle()
    assert (ada.screen, preview.text) == ([preview], "Once upon a time.")
    assert not stopped.telegram.called("sendMessageDraft")


def test_a_limit_on_typing_does_not_hold_the_answer_back(stopped):
    telegram, gate = stopped.telegram, threading.Event()
    telegram.trouble("sendChatAction", flood(3600))
    stopped.start(BETHINK_DELIVERY__TYPING_EVERY=0.1).model.will(say(gate, 0.5, "Once upon a time."))
    stopped.ada.says("Tell me a story")
    eventually(lambda: telegram.called("sendChatAction"))
    gate.set()
    assert stopped.ada.hears().text == "Once upon a time."
    assert len(telegram.called("sendChatAction")) == 1


def test_in_a_crowd_previews_give_way_and_the_answers_still_come(stopped):
    stopped.start(**EAGER, BETHINK_DELIVERY__CROWD=1, BETHINK_DELIVERY__TYPING_EVERY=600)
    gate = threading.Event()
    stopped.model.otherwise = lambda _: say(gate, "Once upon", 2, " a time.")
    stopped.ada.says("Tell me a story"), stopped.bo.says("Tell me a story")
    eventually(lambda: len(stopped.model.requests) == 2)
    gate.set()
    assert stopped.ada.hears().text == stopped.bo.hears().text == "Once upon a time."
    assert not stopped.telegram.called("editMessageText")


def preview_in_group(world):
    ada, gate = world.ada.in_group(FAMILY), threading.Event()
    world.start(**EAGER).model.will(say("Once upon", gate, " a time."))
    ada.mentions("Tell me a story")
    preview = ada.hears()
    assert preview.text == "Once upon"
    eventually(lambda: world.count("previews"))
    return ada, gate, preview


def test_in_a_group_the_preview_becomes_the_answer(world):
    ada, gate, preview = preview_in_group(world)
    gate.set()
    world.settle()
    assert (ada.screen, preview.text) == ([preview], "Once upon a time.")


def test_the_preview_is_still_replaced_after_a_restart(world):
    ada, _, preview = preview_in_group(world)
    world.start().settle()
    assert (ada.screen, preview.text) == ([preview], "You said: Ada: Tell me a story")


def test_stop_replaces_the_preview(world):
    ada, _, preview = preview_in_group(world)
    ada.says("/stop")
    world.settle()
    assert (ada.screen, preview.text) == ([preview], "Stopped.")


def test_the_answer_arrives_if_its_preview_was_deleted(world, telegram):
    ada, gate, preview = preview_in_group(world)
    telegram.sent.remove(preview)
    gate.set()
    assert ada.hears().text == "Once upon a time."
    telegram.refused.clear()


def test_a_preview_that_hangs_does_not_hold_up_the_answer(stopped):
    telegram, gates = stopped.telegram, [threading.Event(), threading.Event()]
    telegram.trouble("editMessageText", "ignore")
    stopped.start(**EAGER, BETHINK_TELEGRAM__SEND_TIMEOUT=100)
    stopped.model.will(say("One", gates[0], 0.3, " two", gates[1], "."))
    stopped.ada.says("Count")
    stopped.ada.hears()
    gates[0].set()
    eventually(lambda: telegram.called("editMessageText"))
    gates[1].set()
    assert stopped.ada.hears().text == "One two."
    eventually(lambda: len(stopped.ada.screen) == 1)


def test_a_preview_that_lands_after_the_answer_is_taken_back(stopped, monkeypatch):
    telegram, gate, slow = stopped.telegram, threading.Event(), threading.Event()
    handle = telegram.handle

    def delaying(http):
        if http.path.endswith("/sendMessage") and not gate.is_set():
            gate.set()
            slow.wait(60)
        return handle(http)

    monkeypatch.setattr(telegram, "handle", delaying)
    stopped.start(**EAGER, BETHINK_TELEGRAM__SEND_TIMEOUT=100).model.will(say("One", gate, " two."))
    assert stopped.ada.asks("Count") == "One two."
    slow.set()
    eventually(lambda: telegram.called("deleteMessage"))
    assert [sent.text for sent in stopped.ada.screen] == ["One two."]


def test_flood_control_pauses_one_chat_and_then_the_whole_answer_comes_once(stopped):
    """Pitfall 9."""
    telegram, ada, gate = stopped.telegram, stopped.ada, threading.Event()
    telegram.trouble("editMessageText", flood(35), skip=2)
    words = [piece for number in range(36) for piece in (f"w{number} ", 0.25)]
    stopped.start(**EAGER).model.will(say(*words, gate, "end"))
    ada.says("Go on")
    eventually(lambda: stopped.count("chats WHERE paused_until IS NOT NULL"))
    calls = len([call for call in telegram.calls if call.params.get("chat_id") == ADA])
    gate.set()
    eventually(lambda: stopped.count("outbox"))
    assert stopped.bo.asks("Quasars") == "You said: Quasars"
    stopped.start()
    assert stopped.bo.asks("Again") == "You said: Again"
    assert len([call for call in telegram.calls if call.params.get("chat_id") == ADA]) == calls
    stopped.clock.advance(seconds=35)
    stopped.settle()
    assert [sent.text for sent in ada.screen] == ["".join(words[::2]) + "end"]


@pytest.mark.parametrize(("silences", "parts"), [(1, "abbc"), (3, "abbbc")])
def test_a_part_that_gets_no_answer_is_sent_at_most_three_times(stopped, silences, parts):
    """Pitfall 10."""
    stopped.telegram.trouble("sendMessage", "swallow", skip=1, times=silences)
    stopped.start(BETHINK_TELEGRAM__SEND_TIMEOUT=1).model.will(THREE_PARTS)
    stopped.ada.says("Write a lot")
    stopped.settle()
    assert "".join(sent.text[0] for sent in stopped.ada.screen) == parts


def test_a_reply_waits_for_as_long_as_telegram_is_down(world, ada, model, telegram):
    gate = threading.Event()
    model.will(say(gate, "Here."))
    ada.says("Quasars")
    eventually(lambda: model.requests)
    telegram.go_down()
    telegram.trouble("sendMessage", Refusal(500, "Internal Server Error"), times=2)
    gate.set()
    eventually(lambda: world.count("outbox_parts WHERE tries > 4"))
    telegram.come_up()
    assert ada.hears().text == "Here."


def test_a_send_follows_a_group_to_its_new_address(world, telegram, clock):
    old = world.ada.in_group(-42)
    old.mentions("remind me in 1 minute to cook")
    old.hears()
    telegram.migrated[-42] = FAMILY
    clock.advance(minutes=1)
    assert "cook" in world.ada.in_group(FAMILY).hears().text


def test_many_reminders_at_once_stay_within_the_flood_limit(stopped):
    people = [TelegramUser(stopped.telegram, "P", 2000 + n, lambda: stopped.clock.now().timestamp()) for n in range(70)]
    stopped.start(BETHINK_ALLOW=",".join(f"telegram:{person.id}" for person in people))
    for person in people:
        person.says("remind me at 11:00 to stir")
    stopped.settle()
    stopped.clock.set("2027-01-12T11:00:00+00:00")
    stopped.settle()
    assert all(len(person.screen) == 2 for person in people)
    assert not stopped.telegram.refused

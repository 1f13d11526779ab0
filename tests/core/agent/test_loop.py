"""The loop: its bounds, its journal, and what it says was done."""

import itertools
import threading

import pytest

from core.agent import claims
from core.agent.journal import Journal, Result
from core.agent.tools import InDoubt, Unavailable
from core.llm.types import ToolCall
from tests.standins.model import call, calls, fail, say
from tests.support.account_steps import make_owner
from tests.support.external_tools import echo
from tests.support.waiting import eventually


def raising(error):
    def does():
        raise error

    return does


def allow(world, tool):
    assert "set to allow" in make_owner(world, world.ada).asks(f"/tools allow {tool}")


def test_a_request_that_needs_three_skills(world, ada, model):
    ada.asks("/language en")
    ada.asks("Grandma's soup takes leeks and barley")
    ada.asks("/new")
    model.will(
        call("open_tools", need="recall, list, schedule"),
        call("recall", query="Grandma's soup"),
        lambda asked: call("list", action="add", name="shopping", items=["leeks", "barley"] * ("barley" in asked.last)),
        call("schedule", action="set", text="go shopping", at="2027-01-12T17:00"),
        "All set.",
    )
    assert ada.asks("Kauf ein für Omas Suppe, und erinnere mich um fünf").startswith("All set.\n\nAdded leeks")
    assert "17:00" in ada.hears().text
    assert "RFC 5545" in model.requests[2].last
    assert "I used recall, list, schedule" in ada.asks("/why")
    world.clock.advance(hours=7)
    assert "go shopping" in ada.hears().text


def test_a_model_that_calls_tools_for_ever_is_stopped_and_the_answer_says_what_was_done(ada, model):
    numbers = itertools.count()
    model.otherwise = lambda _: call("recall", query=f"thing {next(numbers)}")
    answer = ada.asks("Quasars")
    assert "I had taken 8 steps" in answer
    assert answer.count("Done: Search earlier messages") == 8
    assert "no more calls" in model.requests[-1].last
    assert len(model.requests) == 9
    model.otherwise = lambda _: "Fine."
    assert ada.asks("Pulsars") == "Fine."


def test_a_repeated_call_is_not_run_again(ada, model):
    model.otherwise = lambda _: call("schedule", action="set", text="stir", in_seconds=600)
    answer = ada.asks("Quasars")
    assert "round in circles" in answer
    assert "Reminder set" in answer
    assert ada.asks("/reminders").count("stir") == 1
    assert len(model.requests) == 4


def test_a_call_may_come_again_after_a_change(ada, model):
    show = {"action": "show"}
    model.will(
        call("list", **show), call("list", action="add", name="tea", items=["sencha"]), call("list", **show), echo
    )
    assert "Tea" in ada.asks("Quasars").title()


@pytest.mark.parametrize(
    ("setting", "reason"),
    [({"BETHINK_ACT__SECONDS": 0.2}, "taking too long"), ({"BETHINK_ACT__TOKENS": 100}, "too many tokens")],
)
def test_time_and_tokens_bound_a_turn_and_the_model_has_the_last_word(stopped, setting, reason):
    slow = call("recall", query="a")
    stopped.start(**setting).model.will(say(0.3, *slow.pieces, finish="tool_calls"), "I found nothing.")
    answer = stopped.ada.asks("Quasars")
    assert answer.startswith("I found nothing.")
    assert reason in answer


def test_one_step_holds_only_so_many_calls(stopped, shed):
    shed.add("peek")
    stopped.start(BETHINK_ACT__CALLS=2).model.will(calls(*(call("peek", what=what) for what in "abc")), echo)
    assert "no room" in stopped.ada.asks("Quasars")
    assert shed.calls == [("peek", "a"), ("peek", "b")]


def test_bad_arguments_go_back_to_the_model(ada, model):
    broken = say({"tool_calls": [{"index": 0, "id": "x", "function": {"name": "list", "arguments": "{oops"}}]})
    wrong = [call("list", action="juggle"), call("list", action="add", colour="red"), broken]
    model.will(*wrong, call("memorize", text="a\0b"), call("list", action="add", items=["tea"]), "There.")
    answer = ada.asks("Quasars")
    errors = [asked.last for asked in model.requests[1:5]]
    assert [word in error for word, error in zip(("action", "only", "JSON", "NUL"), errors, strict=True)] == [True] * 4
    assert answer.startswith("There.\n\nNot done: Keep a note")
    assert answer.count("Not done") == 1


@pytest.mark.parametrize(
    ("does", "told"),
    [
        (raising(Unavailable("the server is down")), "Not done: Post (What: hello), as it failed."),
        (raising(InDoubt("the line broke")), "can't tell whether"),
        (raising(ZeroDivisionError()), "can't tell whether"),
        (lambda: threading.Event().wait(5), "can't tell whether"),
    ],
)
def test_an_action_that_goes_wrong_is_reported_whatever_the_model_says(world, shed, does, told):
    shed.add("post", "acts", does, timeout=0.1)
    allow(world, "post")
    world.model.will(call("post", what="hello"), "Posted!")
    assert told in world.ada.asks("Quasars")


@pytest.mark.full_world
def test_pitfall_26_a_crash_between_a_call_and_its_result_repeats_nothing(world, ada, model, shed):
    shed.add("post", "acts", lambda: threading.Event().wait(30))
    allow(world, "post")
    model.will(call("post", what="hello"), call("post", what="hello"), "I'm not sure that it went.")
    ada.says("Quasars")
    eventually(lambda: shed.calls)
    world.start()
    assert "won't repeat it: Post (What: hello)" in ada.hears().text
    assert "nobody can tell" in model.requests[1].last  # The stand-in refuses a call that has no result.
    assert shed.calls == [("post", "hello")]
    assert ada.asks("Pulsars") == "You said: Pulsars"


@pytest.mark.full_world
def test_a_read_that_a_crash_cut_off_is_made_again(world, ada, model, shed):
    shed.add("peek", does=lambda: "seen" if len(shed.calls) > 1 else threading.Event().wait(30))
    model.will(call("peek"), echo)
    ada.says("Quasars")
    eventually(lambda: shed.calls)
    world.start()
    assert ada.hears().text == "seen"


@pytest.mark.full_world
def test_stop_and_an_apology_say_what_had_been_done(world, ada, model, shed):
    shed.add("post", "acts")
    allow(world, "post")
    model.will(call("post", what="one"), say(threading.Event()))
    ada.says("Quasars")
    eventually(lambda: len(model.requests) == 2)
    assert ada.asks("/stop") == "Stopped.\n\nDone: Post (What: one)."
    ada.asks("/new")
    model.will(call("post", what="two"), *[fail(400)] * 3)
    assert ada.asks("Pulsars").endswith("Done: Post (What: two).")


@pytest.mark.full_world
def test_long_work_shows_its_progress_in_one_message(stopped, shed):
    model = stopped.start(BETHINK_DELIVERY__PREVIEW_AFTER=None).model
    ada, gate = stopped.ada.in_group(-5), threading.Event()
    shed.add("slow_read", does=lambda: gate.wait(10) and "read")
    model.will(call("recall", query="a"), call("slow_read"), "Here it is.")
    ada.mentions("Quasars")
    progress = ada.hears()
    eventually(lambda: progress.text == "✓ Search earlier messages, facts, moments and files\n… Slow read")
    gate.set()
    eventually(lambda: progress.text == "Here it is.")
    assert len(ada.screen) == 1


def test_pitfall_4_a_promise_is_kept_or_taken_back(world, ada, model):
    model.will("Reminder set!", call("schedule", action="set", text="match", in_seconds=600), "Reminder set!")
    assert ada.asks("ping me when the match starts").startswith("Reminder set!\n\nReminder set\nWhat: match")
    model.otherwise = lambda _: "I've added it to your shopping list."
    assert ada.asks("we ran out of flour so we need more").startswith("I haven't actually changed a list")
    assert "added it" not in world.dump()


@pytest.mark.parametrize(
    ("wish", "answer", "claim"),
    [
        ("ping me later", "Sure, I’ll remind you at five.", "schedule"),
        ("drop the dentist one", "Your dentist reminder has been cancelled.", "schedule"),
        ("push it back", "Done, moved the reminder to six.", "schedule"),
        ("erinnere mich morgen, falls es regnet", "Klar, ich erinnere dich morgen.", "schedule"),
        ("recuérdame mañana si llueve", "Te lo recordaré mañana.", "schedule"),
        ("we need eggs", "Eggs are now on your shopping list.", "list"),
        ("we need eggs", "Okay, added eggs to the list.", "list"),
        ("ping me later", "When shall I remind you? I'll remind you if you give me a time.", None),
        ("did you set it?", "Yes, the reminder is set for five.", None),
        ("I oversleep", "Set an alarm across the room.", None),
        ("ping me later", "I can't say that the reminder is set.", None),
        ("a line for my app", 'Try "Reminder set".', None),
        ("ping me at five", "No problem, I'll remind you at five so you don't forget.", "schedule"),
        ("ping me at five", "Reminder set, let me know if you need anything else?", "schedule"),
        ("ping me at five", "I'll remind you at five to check if the oven is off.", "schedule"),
        ("When the match starts, ping me", "I've set a **reminder** for eight.", "schedule"),
        ("Thanks, and add eggs", "I've added **eggs** to your **shopping list**.", "list"),
        ("we're out of milk", "I've added milk to your shopping list.", "list"),
        ("add eggs", "I've added eggs to your list:\n- milk\n- eggs", "list"),
        ("ping me later", "I'll remind you, once you give me a time.", None),
        ("ping me later", "If you give me a time, I'll remind you.", None),
        ("ping me at five", "That reminder is set already.", None),
        ("compare the two phones", "On iOS, reminders are saved to iCloud.", None),
        ("I oversleep", "Keep an alarm set across the room.", None),
        ("add Rome too", "I've added Rome to the list:\n- Paris\n- Rome", None),
    ],
)
def test_what_counts_as_a_claim(wish, answer, claim):
    assert claims.unsupported_claim(answer, wish, Journal(1)) == claim


@pytest.mark.parametrize(
    ("tool", "effect", "wish", "answer", "claim"),
    [
        ("task", "reads", "price a roof", "I'll ping you when it's done.", None),
        ("task", "reads", "price a roof", "I'll remind you on Friday.", "schedule"),
        ("todoist__add", "acts", "add milk in Todoist", "I've added milk to your Todoist list.", None),
        ("calendar", "acts", "put it in", "I've added a reminder to your calendar.", None),
        ("calendar", "acts", "put it in", "It's in, and I'll remind you before.", "schedule"),
        ("send_email", "acts", "tell Bo", "Sent, and I've set a reminder.", "schedule"),
        ("schedule", "reads", "my day tomorrow", "Your dentist reminder is set for nine.", None),
        ("list", "reads", "we need eggs", "I've added eggs to your list.", "list"),
        ("schedule", "reads", "move the dentist", "Your dentist reminder is set for ten.", "schedule"),
    ],
)
def test_what_backs_a_claim(tool, effect, wish, answer, claim):
    journal = Journal(1, [Result(ToolCall("1", tool, "{}"), "", "done", effect)])
    assert claims.unsupported_claim(answer, wish, journal) == claim


@pytest.mark.full_world
def test_after_a_crash_a_reworded_call_asks_and_says_that_the_first_may_have_gone(world, ada, model, shed):
    shed.add("post", "acts", lambda: threading.Event().wait(30))
    allow(world, "post")
    model.will(call("post", what="hello"), call("post", what="Hello!"))
    ada.says("Quasars")
    eventually(lambda: shed.calls)
    world.start()
    card = ada.hears()
    assert "won't repeat it: Post (What: hello)" in card.text
    assert "could do it twice" in card.text
    assert shed.calls == [("post", "hello")]

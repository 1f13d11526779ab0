"""One card for a step's calls, and the owner's mark for a tool that reads on this machine."""

import json
import sys
import threading

import pytest

from tests.standins.model import call, calls
from tests.support.account_steps import make_owner
from tests.support.paths import ROOT
from tests.support.waiting import eventually

POSTS = [call("post", what=what) for what in ("one", "two", "three")]


def card_for(user, model, *made):
    model.will(calls(*made), "Finished.")
    user.says("Quasars")
    return user.hears()


def test_each_call_can_be_chosen_and_nothing_runs_until_all_are(world, ada, model, shed):
    shed.add("post", "acts")
    card = card_for(ada, model, POSTS[0], call("list", action="add", items=["tea"]), *POSTS[1:], POSTS[0])
    assert card.text.startswith("May I do these 3 things?\n\n1. Post\nWhat: one\n\n2. Post\nWhat: two")
    ada.presses(card, "Approve 1"), ada.presses(card, "Decline 2")
    eventually(lambda: "2. Post (declined)" in card.text)
    assert not shed.calls
    ada.presses(card, "Approve the rest")
    assert "Not done: Post (What: two), as you declined it." in ada.hears().text
    assert shed.calls == [("post", "one"), ("post", "three")]
    assert card.text.startswith("Partly approved.")


@pytest.mark.parametrize(
    "words", ["Yes, all of them", "ja, alle", "sí, todos", "oui, tous", "sim, todos", "да, все", "好的，全部"]
)
def test_yes_to_all_approves_all(ada, model, shed, words):
    shed.add("post", "acts")
    card_for(ada, model, *POSTS)
    assert ada.asks(words).startswith("Finished.")
    assert len(shed.calls) == 3


@pytest.mark.parametrize("words", ["not all of them", "yes, all but the last", "no, all of them", "all?"])
def test_a_doubtful_all_approves_nothing(world, ada, model, shed, words):
    shed.add("post", "acts")
    card = card_for(ada, model, *POSTS)
    ada.asks(words)
    assert not shed.calls
    assert "Approve all" in card.buttons


@pytest.mark.full_world
def test_a_crash_among_approved_calls_repeats_none_and_drops_none(stopped, shed):
    gate = threading.Event()
    shed.add("post", "acts", does=lambda: (len(shed.calls) != 2 or gate.wait(20)) and "Posted.")
    ada = stopped.start().ada
    ada.presses(card_for(ada, stopped.model, *POSTS), "Approve all")
    eventually(lambda: len(shed.calls) == 2)
    stopped.start()
    gate.set()
    assert "won't repeat it: Post (What: two)" in ada.hears().text
    assert [what for _, what in shed.calls] == ["one", "two", "three"]


def test_nested_values_are_shown_whole_and_as_text(ada, model, shed):
    shed.add("wiki__editPage", "acts", check=json.loads)
    long = "word " * 100 + "[end](https://example.org)"
    card = card_for(ada, model, call("wiki__editPage", page_body=long, links=[{"to": "*a*"}], isDraft=False))
    assert f"Wiki › Edit page\nPage body:\n\n{long}" in card.text
    assert "Links 1, to: *a*\nIs draft: no" in card.text


def test_the_owner_marks_an_mcp_tool_as_local_on_its_card_and_takes_that_back(stopped):
    server = {"command": sys.executable, "args": ["-P", str(ROOT / "tests/standins/mcp_server.py")], "shared": True}
    stopped.home.mkdir(exist_ok=True)
    (stopped.home / "mcp.json").write_text(json.dumps({"mcpServers": {"sums": server}}))
    ada, bo, model = make_owner(stopped.start(), stopped.ada), stopped.bo, stopped.model
    eventually(lambda: "sums__add" in ada.asks("/tools"), 60)

    def add_twice(user):
        user.asks("/new")
        model.script.clear()
        model.will(call("sums__add", a=1, b=2), call("sums__add", a=3, b=4), "Seven.")
        user.says("Quasars")
        return user.hears()

    theirs = add_twice(bo)
    assert set(theirs.buttons) == {"Approve", "Decline"}
    bo.presses(theirs, theirs.buttons["Approve"].replace("yes", "local") + ":1")
    assert "Only my owner" in bo.hears().text
    assert "Only my owner" in bo.asks("/tools local sums__add")
    ada.presses(add_twice(ada), "Mark as local")
    assert "/tools nonlocal sums__add" in ada.hears().text
    assert ada.hears().text == add_twice(ada).text == "Seven."
    assert "marked as local" in ada.asks("/tools")
    assert "can't be marked" in ada.asks("/tools local schedule")
    ada.asks("/tools nonlocal sums__add")
    assert "Approve" in add_twice(ada).buttons


def test_no_card_suggests_that_a_tool_which_takes_an_address_is_local(world, ada, model, shed):
    shed.add("look", "acts", can_be_local=True)
    make_owner(world, ada)
    assert "Mark as local" in card_for(ada, model, call("look", what="the time")).buttons
    model.script.clear()
    assert set(card_for(ada, model, call("look", what="https://example.org")).buttons) == {"Approve", "Decline"}

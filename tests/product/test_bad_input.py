"""Bad input from end to end: it gets an answer or a clear refusal, and never an apology for a fault."""

import secrets
import threading

import psycopg
import pytest

from core.base.text import storable
from core.features.registry import FEATURES
from tests.standins.model import call, say
from tests.support.account_steps import make_owner
from tests.support.odd_text import BROKEN, MEGABYTE, NESTED, RIGHT_TO_LEFT
from tests.support.stage import stage_of
from tests.support.waiting import eventually

HUGE = "word " * (MEGABYTE // 5)
MIXED = f"{BROKEN} {RIGHT_TO_LEFT} {NESTED['JSON']}"
TOO_LONG = "That is more than I can read at once. Could you keep it under 50,000 characters?"


@pytest.mark.full_world
@pytest.mark.parametrize("platform", ["telegram", "slack"])
def test_odd_messages_and_odd_answers_get_through(stopped, platform):
    ada = stopped.add(stage_of(platform)).ada
    stopped.start()
    stopped.model.will(MIXED)
    assert ada.asks(MIXED) == stopped.model.requests[-1].question == storable(MIXED)
    assert ada.asks(HUGE) == ada.asks(f"!list shopping add {HUGE}") == TOO_LONG


def test_no_command_fails_on_its_arguments(world, ada):
    make_owner(world, ada)
    names = [command.name for command in FEATURES.commands.values() if command.arguments]
    heard = []
    for name in [*names, "remind in 5 minutes to", "list shopping add", "rules add", "rules remove", "focus on"]:
        for words in f"{BROKEN} {RIGHT_TO_LEFT}", "9" * 5000:
            heard.append(ada.asks(f"/{name} {words}"))
    world.settle()
    while ada.unread:  # A long answer comes in parts.
        heard.append(ada.hears().text)
    assert not [text for text in heard if "Sorry" in text]
    gap = " " * 49_000
    assert ada.asks(f"/quiet 22:00{gap}x").startswith("Give two different times")
    assert "Sorry" not in ada.asks(f"/list a{gap}b")


def test_a_model_that_never_stops_is_cut_short(stopped):
    ada = stopped.start(BETHINK_TURNS__LONGEST_MESSAGE=100).ada
    stopped.model.will(HUGE)
    assert ada.asks("Tell me a story").endswith("word\n\n(My model went on past 100 characters, so I cut it short.)")


def test_a_call_that_cannot_be_read_is_put_back_to_the_model(ada, model, caplog):
    def written(arguments, **more):
        function = {"name": "recall", "arguments": arguments}
        return say({"tool_calls": [{"index": 0, "id": "c1", "function": function} | more]}, finish="tool_calls")

    for answer in (
        written("[" * 5000),
        written('{"query": "cats"}', id=BROKEN, extra_content={"signature": BROKEN}),
        written('{"query": ' + "[" * 600 + "]" * 600 + "}"),
        call("recall", query=BROKEN.replace("\0", "")),
        call("open_tools", need="\ud83d"),
    ):
        model.will(answer, "Nothing.")
        assert ada.asks("Quasars") == "Nothing."
    assert "turn.failed" not in caplog.text


def test_the_web_chat(site):
    ada, model = site.world.ada, site.world.model
    api = site.api(ada)

    def posts(body):
        return api.post("/v1/chat", content=body, headers={"Content-Type": "application/json"})

    model.will("*a* " + MIXED)
    [reply] = posts(r'{"text": "nul \u0000 \u202e \u05d0"}').json()["replies"]
    assert reply["text"] == "*a* " + storable(MIXED)
    assert "*a* nul" in site.browser(ada).get("/dashboard/chat").text
    assert posts(f'{{"text": "{HUGE}"}}').json()["replies"][0]["text"] == TOO_LONG
    for body in r'{"text": "\ud83d"}', "[" * 100_000, f'{{"text": "{HUGE * 2}"}}':
        assert posts(body).is_client_error


def test_the_terminal(program):
    program.model.will("\x1b[2J" + BROKEN)
    done = program.run("chat", typed=b"nul \0 \xed\xa0\xbd \xff\n" + HUGE.encode())
    assert done.stdout.splitlines() == ["\ufffd[2J" + storable(BROKEN), TOO_LONG]


@pytest.mark.full_world
def test_a_refused_message_is_not_kept_and_takes_no_other_down_with_it(world, ada, model):
    gate = threading.Event()
    model.will(say(gate, "First."))
    ada.says("Quasars")
    eventually(lambda: model.requests)
    ada.says(HUGE), ada.says("Pulsars")
    eventually(lambda: world.count("inbox") == 3)
    gate.set()
    assert [ada.hears().text for _ in range(3)] == ["First.", TOO_LONG, "You said: Pulsars"]
    assert world.rows("SELECT max(length(text)) FROM messages") == [(200,)]


def test_what_the_database_can_never_store_is_not_taken_for_an_outage(world):
    with pytest.raises(psycopg.DataError), world.runtime.database.transaction() as tx:
        tx.run("INSERT INTO unmarked_reasoners VALUES (%(name)s)", name=secrets.token_hex(3000))

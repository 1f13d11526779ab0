"""Modes, explanations, and everything that the router learns."""

import json
from contextlib import closing
from dataclasses import replace

import pytest
from pydantic import TypeAdapter

from core.features.registry import FEATURES
from core.llm.embedder import Embedder
from core.routing import regulator, router
from core.routing.decisions import Decision
from core.routing.router import Situation
from core.routing.scoring import Adjustments, RouteSignals
from tests.standins.model import ModelServer, call
from tests.support.account_steps import link
from tests.support.memory_steps import calls_for
from tests.support.waiting import eventually

NEAR_TIE = "remind me what her name was"
FILLER = "A steady paragraph of general knowledge, long enough to fill the window. " * 5
SUMS = [f"What is {number} times 12?" for number in range(11, 30)]


@pytest.mark.parametrize("embedding", ["Xenova/all-MiniLM-L6-v2", "none"])
@pytest.mark.parametrize(
    ("text", "mode", "intent", "direct"),
    [
        ("thanks a lot! 🙏", "acknowledge", "social", True),
        ("good morning", "acknowledge", "social", True),
        ("hey check my email", "respond", "other", False),
        ("that's not correct", "respond", "other", False),
        ("I had a good day but my car broke down", "respond", "other", False),
        ("thanks, now remind me at 5 to leave", "act", "reminder_set", True),
        ("remind me to buy a card", "clarify", "reminder_set", True),
        ("fix it", "clarify", "other", False),
        ("i ran out of flour so add that to the shopping list", "act", "list_change", False),
        ("what's on my to do list", "act", "list_query", True),
    ],
)
def test_routes_with_and_without_the_embedder(cluster, settings, embedding, text, mode, intent, direct):
    settings = settings.model_copy(update={"embedding_model": embedding})
    route = router.route(
        text, router.read(text, Situation(FEATURES.intents)), Situation(), Embedder(settings).embed_one(text), settings
    )
    assert (route.mode, route.intent, route.direct) == (mode, intent, direct)


def test_a_greeting_gets_a_few_words_with_no_model(ada, model):
    ada.asks("/start")
    assert ada.asks("hi there") == "Hi Ada! I'm listening."
    assert not model.requests


def test_why_explains_the_last_decision_or_the_one_replied_to(ada):
    assert "no decision" in ada.asks("/why")
    ada.says("Who wrote Middlemarch?")
    answer = ada.hears()
    ada.asks("remind me at 5pm to leave")
    explained = ada.asks("/why")
    assert all(part in explained for part in ("a new reminder", "with no model", "a grammar", "The margin was"))
    assert "Middlemarch" in ada.asks("/why", replying_to=answer)


def test_explain_reads_and_writes_rows_in_order_and_stores_nothing(embedded):
    asked = {"text": "remind me fri 8am to call Bo", "now": "2027-01-12T10:15:00-05:00", "tz": "America/New_York"}
    rows = [asked, {"text": "x", "tz": "Mars"}, asked | {"text": "remind me next friday to go"}, {"text": "/reminders"}]
    done = embedded.run("explain", "--jsonl", typed="\ufeff" + "\r\n\r\n".join(map(json.dumps, rows)))
    first, bad, unclear, command = map(json.loads, done.stdout.splitlines())
    assert first == {
        "mode": "act",
        "intent": "reminder_set",
        "kind": "set",
        "direct": True,
        "confidence": 0.99,
        "subject": "call Bo",
        "fires": ["2027-01-15T13:00:00Z"],
    }
    assert (done.returncode, bad["error"][:10]) == (1, "line 3: tz")
    assert (unclear["mode"], unclear["fires"], command["direct"]) == ("clarify", [], True)
    assert "Decision: answer it, with the model" in embedded.run("explain", "Who wrote Middlemarch?").stdout
    assert not [*embedded.home.iterdir(), *embedded.model.requests]


def skips_recall(user, question):
    user.asks(question)
    return "skipped recall" in user.asks("/why")


def test_a_reflex_is_learned_skips_recall_and_is_switched_off_by_a_correction(ada, model):
    model.otherwise = lambda _: "A number."
    assert [skips_recall(ada, question) for question in SUMS[:6]] == [False] * 5 + [True]
    assert SUMS[0] in model.requests[-1].text
    assert "Earlier messages" not in model.requests[-1].last
    ada.asks("No, that's wrong")
    assert not any(skips_recall(ada, question) for question in SUMS[6:13])


@pytest.mark.parametrize(("check_every", "teller"), [(2, "bo"), (10, "ada")])
def test_a_shadow_check_or_something_newly_told_ends_the_reflex(stopped, check_every, teller):
    ada, model = stopped.start(BETHINK_REFLEXES__CHECK_EVERY=check_every).ada, stopped.model
    link(ada, stopped.bo)
    model.otherwise = lambda _: "A number."
    assert [skips_recall(ada, question) for question in SUMS[:6]][-1]
    getattr(stopped, teller).asks("In my family 17 times 12 is a code for dinner"), ada.asks("/new")
    assert not skips_recall(ada, SUMS[6])
    assert "code for dinner" in model.requests[-1].last
    assert not skips_recall(ada, SUMS[7])


def review(world, user, verdict, times=3):
    world.model.chore_answers["Review"] = {"mode": verdict}
    reviewed = world.count("decisions WHERE reviewed_at IS NOT NULL")
    for _ in range(times):
        user.asks(NEAR_TIE)
    world.clock.advance(minutes=61)
    eventually(lambda: world.count("decisions WHERE reviewed_at IS NOT NULL") == reviewed + 3)


def test_reflection_reviews_a_few_doubtful_decisions_and_no_others(world, ada, model):
    ada.asks("Who wrote Middlemarch?")
    review(world, ada, "respond", times=5)
    eventually(lambda: not world.count("errands WHERE kind = 'reflect'"))
    assert [asked.last.endswith(NEAR_TIE) for asked in calls_for(world, "Review")] == [True] * 3


def test_triage_that_proves_wrong_is_no_longer_followed(stopped):
    with closing(ModelServer()) as small:
        small.otherwise = lambda _: {"mode": "clarify"}
        ada = stopped.start(BETHINK_TRIAGE_MODEL="tiny", BETHINK_TRIAGE_BASE_URL=small.base_url).ada
        ada.asks(NEAR_TIE)
        assert "ask one short question" in stopped.model.requests[-1].last
        mode = stopped.rows("SELECT route->>'mode' FROM decisions")[0][0]
        review(stopped, ada, mode)
        ada.asks(NEAR_TIE)
        assert "ask one short question" not in stopped.model.requests[-1].last


def test_a_correction_and_an_action_are_verdicts_too(world, ada, model):
    ada.asks("thanks for everything, goodbye"), ada.asks("No, I meant it as a question")
    model.will(call("schedule", action="set", text="tea", in_seconds=600), "Ja.")
    ada.asks("Tee in zehn Minuten, bitte")
    verdicts = world.rows("SELECT right_mode FROM decisions ORDER BY message_id")
    assert verdicts == [("respond",), (None,), ("act",)]
    assert world.rows("SELECT (trust->>'router')::float < 0.7 FROM install") == [(True,)]


def test_the_regulator_moves_a_little_each_day_until_the_route_changes(world, ada, clock):
    def decision():
        ada.asks(NEAR_TIE)
        return world.rows("SELECT route->>'mode' FROM decisions ORDER BY message_id DESC LIMIT 1")[0][0]

    def adjustments():
        return world.rows("SELECT adjustments FROM install")[0][0]

    first = decision()
    world.rows("DELETE FROM decisions RETURNING 1")
    review(world, ada, "act" if first == "respond" else "respond")
    before = {}
    while world.count("errands WHERE kind = 'regulate'"):
        clock.advance(hours=25)
        eventually(lambda: not world.rows("SELECT FROM errands WHERE kind = 'regulate' AND due_at < %s", clock.now()))
        assert all(abs(value - before.get(name, 0)) < 0.0201 for name, value in adjustments().items())
        before = adjustments()
    assert decision() != first


def test_the_regulator_weighs_a_verdict_against_the_decisions_that_it_would_spoil(settings):
    def stored(acting, right_mode):
        route = router.route("thanks", None, Situation(), None, settings)
        route = replace(route, mode="respond", direct=False, signals=RouteSignals(acting))
        return Decision(1, 1, TypeAdapter(router.Route).dump_json(route).decode(), None, None, False, right_mode)

    mistaken = stored(0.495, "act")
    assert regulator.propose(Adjustments(), [mistaken]) == Adjustments(act=0.02)
    assert regulator.propose(Adjustments(), [mistaken, *[stored(0.497, None)] * 2]) == Adjustments()

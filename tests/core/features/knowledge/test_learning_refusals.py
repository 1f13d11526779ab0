"""What a model refuses, for its content or its length, costs nothing else that could be learned."""

import re

from tests.standins.model import PROBE, fail
from tests.standins.providers import VLLM, OpenRouter
from tests.support.memory_steps import calls_for, held, pass_time, tells

HOBBIES = ("bees", "goats", "Grendel", "ferns", "hens")


def learn_each(asked):
    kept = re.findall(r"^\[(\d+)\].*I keep (\w+)", asked.last, re.MULTILINE)
    return {"gist": "", "operations": [{"op": "add", "text": f"Keeps {what}", "sources": [n]} for n, what in kept]}


def wait_until_learned(world):
    for _ in range(12):
        pass_time(world, minutes=11)
    assert not world.count("messages WHERE consolidation = 'waiting' AND searchable")


def test_a_flagged_message_is_the_only_one_not_learned_from(world, ada, model):
    model.otherwise = lambda asked: "OK." if asked.messages == PROBE else "Noted."
    model.chore_answers["Consolidation"] = lambda asked: (
        OpenRouter.flagged if "Grendel" in asked.last else learn_each(asked)
    )
    for hobby in HOBBIES:
        ada.asks(f"I keep {hobby}")
    wait_until_learned(world)
    assert held(world) == ["Keeps bees", "Keeps goats", "Keeps ferns", "Keeps hens"]


def test_a_batch_that_never_fits_the_rate_limit_is_learned_in_parts(world, ada, model):
    over = fail(429, "This request would exceed your rate limit of input tokens.", headers=[("Retry-After", "0.01")])
    model.otherwise = lambda asked: "Noted."
    model.chore_answers["Consolidation"] = lambda asked: over if asked.last.count("I keep") > 2 else learn_each(asked)
    for hobby in HOBBIES:
        ada.asks(f"I keep {hobby}")
    wait_until_learned(world)
    assert held(world) == [f"Keeps {hobby}" for hobby in HOBBIES]


def test_learning_waits_for_a_server_whose_every_answer_is_empty(world, ada, model):
    ada.asks("I keep bees")
    model.otherwise = model.chore_answers["Consolidation"] = ""
    for _ in range(5):
        pass_time(world, minutes=11)
    model.chore_answers["Consolidation"] = learn_each
    wait_until_learned(world)
    assert held(world) == ["Keeps bees"]


def test_learning_waits_for_a_window_with_room_for_a_message(world, ada, model):
    model.chore_answers["Consolidation"] = fail(400, "Input is too long for requested model.")
    ada.asks("I keep bees")
    for _ in range(5):
        pass_time(world, minutes=11)
    model.chore_answers["Consolidation"] = learn_each
    wait_until_learned(world)
    assert held(world) == ["Keeps bees"]


def test_a_flagged_fact_does_not_end_learning(world, ada, model):
    tells(world, ada, "I keep Grendel", fact="Keeps Grendel")
    model.chore_answers["Consolidation"] = lambda asked: (
        OpenRouter.flagged if "Grendel" in asked.last else learn_each(asked)
    )
    ada.asks("I keep bees")
    wait_until_learned(world)
    assert held(world) == ["Keeps Grendel", "Keeps bees"]


def test_a_4k_model_learns_from_long_messages_and_writes_the_story(stopped):
    model = stopped.model
    model.provider = VLLM(window=4096)
    model.otherwise = lambda asked: "Noted."
    model.chore_answers |= {"Consolidation": learn_each, "Night": {"story": "A smallholder."}}
    ada = stopped.start().ada
    for hobby in HOBBIES:
        ada.asks(f"I keep {hobby}. " + "今天天气很好。" * 330)
    wait_until_learned(stopped)
    assert held(stopped) == [f"Keeps {hobby}" for hobby in HOBBIES]

    stopped.rows("UPDATE memories SET text = text || repeat('很好', 350) WHERE kind = 'fact' RETURNING id")
    pass_time(stopped, days=1)
    assert stopped.rows("SELECT text FROM memories WHERE kind = 'autobiography'") == [("A smallholder.",)]
    story_from = calls_for(stopped, "Night")[-1].last
    assert "hens" in story_from
    assert "bees" not in story_from

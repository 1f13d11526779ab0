"""How what was said becomes what is known."""

import pytest

from tests.support.account_steps import make_owner, shown_for
from tests.support.memory_steps import calls_for, forgets, held, number_of, pass_time, tells
from tests.support.waiting import eventually
from tests.support.world import FAMILY


@pytest.fixture(autouse=True)
def _terse(stopped):
    stopped.model.otherwise = lambda _: "Noted."


def test_three_months_of_corrections_moves_and_forgetting(world, ada):
    """With pitfalls 24 and 25."""
    tells(world, ada, "I live in Berlin", fact="Ada lives in Berlin")
    tells(world, ada, "I love sushi", fact="Ada loves sushi", kind="trait", category="preference")
    tells(world, ada, "My therapist is Quintero", fact="Ada sees the therapist Quintero", category="relationship")
    pass_time(world, days=20)
    tells(world, ada, "As I said, I love sushi", fact="Ada loves sushi.", kind="trait", category="preference")
    tells(world, ada, "Sushi is the best", op="reinforce", about="sushi")
    assert held(world) == ["Ada lives in Berlin", "Ada loves sushi", "Ada sees the therapist Quintero"]
    pass_time(world, days=25)
    tells(world, ada, "I hate sushi now", "supersede", "Ada hates sushi", "sushi", kind="trait", category="preference")
    tells(world, ada, "We moved to Lisbon today", "supersede", "Ada lives in Lisbon", "Berlin")
    pass_time(world, days=20)
    forgets(ada, "/forget my therapist")
    pass_time(world, days=26)
    world.start()
    assert held(world) == ["Ada hates sushi", "Ada lives in Lisbon"]
    known = ada.asks("what do you know about me?")
    assert 'Ada lives in Lisbon (core fact, 80% sure, from "We moved to Lisbon today", 26 Feb 2027)' in known
    assert "Ada hates sushi (preference trait, 73% sure" in known
    assert "Ada lives in Berlin (core fact, until 26 Feb 2027" in ada.asks("/memory past")
    assert "Quintero" not in world.dump()
    now, before = (ada.asks(f"/recall where {question}") for question in ("do I live?", "did I live before?"))
    assert now.index("lives in Lisbon") < (now + "lives in Berlin").index("lives in Berlin")
    assert before.index("lives in Berlin") < (before + "lives in Lisbon").index("lives in Lisbon")
    standing = shown_for(world, ada, "Name a prime")
    assert ("Ada lives in Lisbon" in standing, "Berlin" in standing) == (True, False)


def test_it_is_batched_by_quiet_or_by_count_and_general_questions_cost_nothing(world, ada):
    ada.asks("Who wrote Middlemarch?")
    pass_time(world, minutes=11)
    for number in range(3):
        ada.asks(f"Today I swam {number} lengths")
        pass_time(world, minutes=6)
    assert not world.model.chores
    for number in range(17):
        ada.asks(f"Today I ran {number} miles")
    [asked] = eventually(lambda: calls_for(world, "Consolidation"))
    assert asked.last.count("] Tue 2027") == 20
    pass_time(world, days=30)
    assert len(world.model.chores) == 1


@pytest.mark.parametrize(
    "operation",
    [
        lambda asked: {"op": "add", "text": "Ada is rich", "sources": [999]},
        lambda asked: {"op": "add", "text": "Ada is rich", "sources": [number_of(asked, "tired") + 1]},
        lambda asked: {"op": "add", "text": "Ada owns seventeen yachts", "sources": [number_of(asked, "tired")]},
        lambda asked: {"op": "supersede", "id": 1, "text": "Bo is tired", "sources": [number_of(asked, "tired")]},
        lambda asked: {"op": "explode"},
    ],
    ids=["no such message", "Bethink's message", "Bethink's words", "another's memory", "no such operation"],
)
def test_invalid_output_changes_nothing_and_is_tried_three_times(world, ada, bo, model, operation):
    tells(world, bo, "I live in Oslo", fact="Bo lives in Oslo")
    model.chores.clear()
    model.chore_answers["Consolidation"] = lambda asked: {
        "gist": "Tiredness.",
        "operations": [{"op": "add", "text": "Ada is tired", "sources": [number_of(asked, "tired")]}, operation(asked)],
    } if len(asked.messages) == 2 else "no"  # fmt: skip
    model.will("Perhaps your seventeen yachts wear you out.")
    ada.asks("I am tired")
    for _ in range(5):
        pass_time(world, minutes=11)
    assert (held(world), world.count("memories WHERE kind = 'gist'")) == (["Bo lives in Oslo"], 0)
    assert sum(len(asked.messages) == 2 for asked in calls_for(world, "Consolidation")) == 3


def test_passwords_are_neither_shown_to_the_adjudicator_nor_promoted(world, ada):
    ada.asks("My wifi password is hunter22")
    tells(world, ada, "The router is in the hall", fact="The router password is hunter22")
    assert not held(world)
    assert "hunter22" not in calls_for(world, "Consolidation")[0].text
    assert "hunter22" in ada.asks("/recall wifi password")


def test_a_reply_that_repeats_a_password_is_not_shown_to_the_adjudicator(world, ada, model):
    model.will("Got it, hunter22.")
    ada.asks("My wifi password is hunter22")
    tells(world, ada, "The router is in the hall", fact="The router is in the hall")
    assert "hunter22" not in calls_for(world, "Consolidation")[0].text


def test_a_concept_follows_a_move(world, ada):
    for city in ("Porto", "Ghent"):
        concept = {"concepts": [{"name": "Mira", "text": f"Lives in {city}"}]}
        tells(world, ada, f"Mira is in {city} now", fact="Mira is Ada's sister", extra=concept)
    assert world.rows("SELECT text FROM memories WHERE kind = 'concept'") == [("Lives in Ghent",)]


def test_passing_context_is_dated_in_the_profile_and_leaves_it(world, ada):
    tells(world, ada, "I have a cold", fact="Ada has a cold", category="context")
    pass_time(world, days=1), pass_time(world, days=200)
    assert "Ada has a cold (as of 2027-01-12" in shown_for(world, ada, "Who wrote Middlemarch?")
    pass_time(world, minutes=11)
    assert "cold" not in shown_for(world, ada, "Name a prime")


def test_a_note_is_kept_word_for_word_with_no_model(stopped):
    ada = stopped.start(BETHINK_MODEL=None, OPENAI_BASE_URL=None).ada
    assert (
        ada.asks("Remember that my locker is *B-42*, by the pool") == "I'll remember: my locker is *B-42*, by the pool"
    )
    assert ada.asks("/remember My locker is B-42 by the pool").startswith("I have that already")
    assert ada.asks("remember that bean recipe?").startswith("I have no model")
    pass_time(stopped, days=3650)
    assert "my locker is *B-42*, by the pool (a note from 12 Jan 2027)" in ada.asks("/memory locker")


def test_only_the_owner_stores_for_the_install_which_everyone_reads(world, ada, bo):
    make_owner(world, ada)
    assert "Only my owner" in bo.asks("/remember for everyone: Bo is the boss")
    ada.asks("/remember for everyone: the office closes at six")
    assert "the office closes at six" in shown_for(world, bo, "Name a prime")
    assert "the office closes at six" in bo.in_group(FAMILY).asks("/memory")
    assert bo.asks("/forget office").startswith("Nothing matches")


def test_episodes_and_concepts_are_woven_and_a_pin_raises_salience(world, ada):
    woven = {
        "gist": "Ada's sister came.",
        "episode": {"text": "Mira visited Ada in Porto.", "salience": 0.5},
        "concepts": [{"name": "Mira", "text": "Ada's sister"}, {"name": "Porto", "text": "A city"}],
        "relations": [{"concept": "mira", "relation": "visited", "other": "Porto"}],
    }
    for _ in range(2):
        tells(
            world,
            ada,
            "My sister Mira came to Porto",
            fact="Mira is Ada's sister",
            category="relationship",
            extra=woven,
        )
    assert (world.count("memories WHERE kind = 'concept'"), world.count("memory_links WHERE relation = 'visited'")) == (
        2,
        1,
    )
    ada.pins(ada.screen[0])
    ada.hears()
    assert world.rows("SELECT salience FROM memories WHERE kind = 'episode' ORDER BY id") == [(0.75,), (0.5,)]


def test_a_contradiction_is_flagged_until_one_side_is_said_again(world, ada):
    tells(world, ada, "I was born in 1990", fact="Ada was born in 1990")
    tells(world, ada, "I was born in 1991", "contradict", "Ada was born in 1991", "1990")
    assert ada.asks("/memory").count("disputed") == 2
    assert "born" not in shown_for(world, ada, "Name a prime")
    tells(world, ada, "It is 1991", "supersede", "Ada was born in 1991", "1990")
    assert (held(world), "disputed" in ada.asks("/memory")) == (["Ada was born in 1991"], False)


def test_maintenance_merges_and_archives_only_what_code_proposed_and_the_model_agreed(world, ada, model):
    tells(world, ada, "I have a cold", fact="Ada has a cold", category="context")
    ada.asks("/remember the spare key is under the gnome")
    pass_time(world, days=100)
    tells(world, ada, "I teach maths", fact="Ada teaches maths at a school")
    tells(world, ada, "I am a maths teacher", fact="Ada is a school maths teacher")
    rulings = [(0, "same"), (1, "archive"), (7, "archive")]
    model.chore_answers["Maintenance"] = {"rulings": [{"number": n, "verdict": verdict} for n, verdict in rulings]}
    model.chores.clear()
    pass_time(world, hours=1)
    known = ada.asks("/memory")
    assert (known.count("(core fact"), "cold" in known, "gnome" in known) == (1, False, True)
    assert "I have a cold" in ada.asks("/recall cold")
    pass_time(world, days=30)
    assert len(calls_for(world, "Maintenance")) == 1


def test_the_night_proposes_rules_notes_corrections_and_updates_the_story(world, ada, model):
    for _ in range(3):
        tells(
            world, ada, "I like short answers", fact="Ada likes short answers", kind="trait", category="communication"
        )
    tells(world, ada, "I keep bees", fact="Ada keeps bees")
    ada.asks("No, I meant wasps"), ada.asks("remind me on Friday at 9pm to go"), ada.asks("That's wrong, mornings only")
    model.chore_answers["Night"] = {
        "rules": [{"number": 0, "text": "Keep answers short"}],
        "notes": [{"number": 0, "text": "Prefer mornings."}, {"number": 1, "text": "Mind which insect it is."}],
        "story": "Ada keeps bees.",
        "changed": "The bees are new.",
    }
    pass_time(world, days=1)
    assert ada.asks("/memory story") == "Ada keeps bees.\n\nLast changed: The bees are new."
    assert "Keep answers short" not in shown_for(world, ada, "Name a prime")
    ada.says("/rules")
    ada.presses(rules := ada.hears(), "Accept 1")
    eventually(lambda: "suggestion" not in rules.text)
    assert "Keep answers short" in shown_for(world, ada, "Name a prime")
    assert "Prefer mornings." in shown_for(world, ada, "could you ping me when the match starts")
    tells(world, ada, "I keep hens", fact="Ada keeps hens")
    assert "Mind which insect" in calls_for(world, "Consolidation")[-1].last
    pass_time(world, days=1)
    assert "Story so far:\nAda keeps bees.\n\nNew:\n2027-01-13: Ada keeps hens" in calls_for(world, "Night")[-1].last
    assert "Patterns" not in calls_for(world, "Night")[-1].last


def test_rules_apply_to_every_turn_or_to_one_skill_and_can_be_changed(world, ada, bo):
    assert "1. answer in German" in ada.asks("From now on, answer in German")
    assert "2. sort by aisle (for lists)" in ada.asks("/rules add lists: sort by aisle")
    plain = shown_for(world, ada, "Name a prime")
    assert "answer in German" in plain
    assert "sort by aisle" in plain  # Any turn can change a list.
    assert "German" not in shown_for(world, bo, "Name a prime")
    ada.asks("/rules edit 1 answer in Dutch"), ada.asks("/rules remove 2")
    assert "German" not in shown_for(world, ada, "Name a prime")
    assert "1. answer in Dutch" in ada.asks("/rules")


def test_the_platforms_locale_is_the_first_trait(world, ada):
    for _ in range(2):
        ada.asks("/start", **{"from": ada.user | {"language_code": "pt-br"}})
    assert held(world) == ["Ada's chat app is set to the language pt-BR"]
    assert "pt-BR" in shown_for(world, ada, "Name a prime")


def test_why_shows_what_a_reply_drew_on(world, ada):
    ada.asks("My neighbour's tortoise is called Archimedes")
    shown_for(world, ada, "What is my neighbour's tortoise called?")
    assert "Drew on a message of 12 Jan 2027: My neighbour's tortoise" in ada.asks("/why")


def test_imported_history_is_consolidated_only_on_request_after_an_estimate(program):
    (program.folder / "old.jsonl").write_text(
        '{"id": "1", "speaker": "me", "text": "I live in Oslo", "at": "2020-01-01T10:00:00Z"}\n'
    )
    program.model.chore_answers["Consolidation"] = lambda asked: {
        "gist": "",
        "operations": [{"op": "add", "text": "They live in Oslo", "sources": [number_of(asked, "Oslo")]}],
    }
    program.run("import", "old.jsonl")
    declined = program.run("consolidate", typed="\n").stdout
    assert declined.startswith("1 message would take about 1 model call and 1,7")
    assert declined.endswith("Nothing was started.\n")
    assert "Queued" in program.run("consolidate", "--yes").stdout
    program.serve()
    eventually(lambda: program.model.chores)
    eventually(lambda: "They live in Oslo" in program.run("chat", typed="/memory\n").stdout)

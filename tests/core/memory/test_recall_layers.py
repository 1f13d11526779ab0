"""Facts, links, rules and profiles, as a turn and /recall read them."""

from itertools import pairwise

import pytest

from tests.standins.model import call
from tests.support.waiting import eventually


@pytest.fixture
def remember(world, ada, model):
    model.otherwise = lambda _: "Noted."
    ada.asks("/start")

    def insert(kind, text, **columns):
        columns = {"at": "2026-06-01", "title": "", "origin": "member"} | columns
        [(memory_id,)] = world.rows(
            f"""
            INSERT INTO memories (kind, text, scope_id, author_id, {", ".join(columns)})
            SELECT %s, %s, scope_id, id, {", ".join(["%s"] * len(columns))} FROM accounts WHERE name = 'Ada'
            RETURNING id
            """,
            kind,
            text,
            *columns.values(),
        )
        return memory_id

    return insert


def shown(user, model, question):
    user.asks(question)
    return model.requests[-1].last


def test_a_past_fact_comes_first_only_for_a_question_about_the_past(world, ada, model, remember):
    ada.asks("I live in Berlin")
    ada.asks("/new")
    old = remember("fact", "Ada lives in Berlin", at="2027-01-12", valid_to="2027-02-01")
    world.rows(
        "INSERT INTO sources SELECT 'memory', %s, 'message', id FROM messages WHERE text ~ 'Berlin' RETURNING id", old
    )
    remember("fact", "Ada now lives in a small flat in Lisbon", at="2027-02-01", is_disputed=True)
    now = shown(ada, model, "Where do I live?")
    assert now.index("fact from Ada (disputed): Ada now lives") < now.index("2027-01-12 to 2027-02-01, past fact")
    assert "Ada (outdated: this changed on 2027-02-01): I live in Berlin" in now
    before = shown(ada, model, "Where did I live before?")
    assert before.index("Ada lives in Berlin") < before.index("Lisbon")


def test_activation_spreads_two_steps_from_relevant_seeds_only(world, ada, model, remember):
    ids = [remember("concept", text) for text in ("Beekeeping", "Uncle Osric", "Tallinn", "Ferries")]
    for pair in pairwise(ids):
        world.rows("INSERT INTO memory_links VALUES (%s, %s, 'about') RETURNING 1", *pair)
    assert "Remembered" not in shown(ada, model, "What is 17 times 23?")
    context = shown(ada, model, "How is my beekeeping?")
    assert context.index("Beekeeping") < context.index("Osric") < context.index("Tallinn")
    assert "Ferries" not in context


def test_what_has_faded_ranks_lower_until_it_is_used(world, ada, remember):
    old = remember("episode", "Sailing to Arran", at="2025-01-01")
    remember("episode", "Sailing to Bute", at="2026-12-01")
    assert "Bute" in ada.asks("/recall sailing").splitlines()[0]
    world.rows("UPDATE memories SET uses = 3, used_at = '2027-01-12' WHERE id = %s RETURNING id", old)
    assert "Arran" in ada.asks("/recall sailing").splitlines()[0]


def test_a_turn_records_and_strengthens_what_it_drew_on(world, ada, bo, model, remember):
    used = [remember("profile", "A cellist from Leeds"), remember("fact", "Ada's cat is Pushkin")]
    remember("profile", "A student", valid_to="2026-07-01")
    remember("fact", "Ada drives a van")
    ada.asks("What is my cat called?")
    context = model.requests[-1].text
    assert "cellist" in context
    assert "student" not in context
    assert world.rows("SELECT source_id FROM sources WHERE source_kind = 'memory' ORDER BY 1") == [(i,) for i in used]
    assert world.rows("SELECT id FROM memories WHERE uses = 1 AND used_at IS NOT NULL ORDER BY 1") == [
        (i,) for i in used
    ]
    assert "Ada" not in shown(bo, model, "What is my cat called?")


def test_rules_apply_always_or_with_their_tool(ada, model, remember):
    remember("rule", "Answer in German")
    remember("hint", "Mornings mean 07:30", category="schedule")
    remember("hint", "Plans have three steps", category="task")
    ada.asks("Name a tree")
    assert [words in model.requests[-1].text for words in ("German", "07:30", "three steps")] == [True, True, False]
    ada.asks("Work on my taxes in the background")
    assert "three steps" in model.requests[-1].text


def test_archived_memories_need_a_search_and_working_notes_are_never_found(ada, model, remember):
    remember("fact", "Ada's kayak is yellow", is_archived=True)
    for kind in ("proposal", "lesson", "autobiography"):
        remember(kind, "A kayak secret")
    [row] = ada.asks("/recall kayak").splitlines()
    assert "(archived): Ada's kayak is yellow" in row
    ada.asks("/new")
    assert "Remembered" not in shown(ada, model, "What colour is my kayak?")
    assert "nothing about" in ada.asks("/recall zeppelin")


def test_a_deep_read_follows_a_lead_and_numbers_its_sources(ada, model, remember):
    remember("fact", "Ada's sister is Mirabel")
    remember("fact", "Mirabel repairs harpsichords")
    model.will(call("open_tools"), call("recall", query="sister", deep=True), "Harpsichords.")
    report = shown(ada, model, "Que fait-elle?")
    assert "[1] 2026-06-01, fact from Ada: Ada's sister" in report
    assert "[2] 2026-06-01, fact from Ada: Mirabel repairs" in report


def test_meaning_finds_what_shares_no_word(world, ada, model, remember):
    ada.asks("I am allergic to peanuts and shellfish")
    assert world.count("message_vectors") >= 1
    ada.asks("/new")
    assert "peanuts" in shown(ada, model, "Which foods must I avoid?")
    eventually(lambda: world.count("message_vectors") == 4)


def test_a_date_finds_what_was_said_then(ada, model, clock, remember):
    ada.asks("The plumber fixed the tap")
    clock.advance(days=1)
    ada.asks("/new")
    assert "plumber" in shown(ada, model, "What did I tell you yesterday?")

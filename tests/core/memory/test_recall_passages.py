"""Long messages are found, and shown, by passage."""

import json
from itertools import pairwise

import pytest

from core.memory import passages
from tests.support.memory_steps import forgets, pass_time
from tests.support.waiting import eventually

MINUTES = "The committee went through the quarterly figures and the parking arrangements once more. " * 20
ALLERGY = "\n\nBy the way, I am allergic to peanuts and shellfish, and eating either sends me to hospital at once, so I have to be careful at every meal.\n\n"  # noqa: E501


@pytest.fixture(autouse=True)
def _terse(request):
    if "model" in request.fixturenames:
        request.getfixturevalue("model").otherwise = lambda _: "Noted."


def tells_at_length(world, user, text):
    message = user.says(text)
    user.hears()
    pass_time(world, seconds=3)
    eventually(lambda: world.count("message_passages") == world.count("passage_sketches") > 0)
    user.asks("/new")
    return message


@pytest.mark.parametrize("text", [MINUTES, "x" * 1001, "这是一个很长的句子。" * 100, "a line\n" * 200])
def test_passages_cover_a_text_and_none_is_tiny(text):
    ranges = passages.split(text)
    assert (ranges[0][0], ranges[-1][1]) == (0, len(text))
    assert all(stop == start for (_, stop), (start, _) in pairwise(ranges))
    assert all(100 < stop - start <= passages.PASSAGE_LENGTH for start, stop in ranges)


def test_no_passage_ends_within_a_secret():
    for padding in range(370, 400, 3):
        text = f"{'x' * padding} 4111 1111 1111 1111 {'y' * 400}"
        assert any("4111 1111 1111 1111" in text[start:stop] for start, stop in passages.split(text))


def test_the_middle_of_a_long_message_is_found_by_meaning_and_its_cuts_are_marked(world, ada, model):
    tells_at_length(world, ada, MINUTES + ALLERGY + MINUTES)
    ada.asks("Which foods must I avoid?")
    [row] = [row for row in model.requests[-1].last.splitlines() if "allergic to peanuts" in row]
    assert ": …" in row
    assert row.endswith("…")
    assert len(row) < 600


def test_each_passage_that_matched_is_shown(world, ada, model):
    tells_at_length(world, ada, f"The boiler code is 7741. {MINUTES * 2} The boiler code for the annexe is 2210.")
    ada.asks("What are my boiler codes?")
    assert all(part in model.requests[-1].last for part in ("7741", "… …", "2210"))


def test_passages_are_made_anew_after_an_edit_and_go_with_their_message(world, ada, model):
    message = tells_at_length(world, ada, f"{MINUTES} The spare key is under the gnome. {MINUTES}")
    ada.edits(message, f"{MINUTES} The spare key is in the birdhouse. {MINUTES}")
    eventually(lambda: world.count("message_passages WHERE terms @@ to_tsquery('english', 'birdhouse')") == 1)
    assert world.count("message_passages WHERE terms @@ 'gnome'") == 0
    forgets(ada, "/forget birdhouse")
    assert world.count("message_passages") == world.count("passage_sketches") == 0


def test_messages_from_before_an_upgrade_get_passages_even_with_no_embedder(stopped):
    stopped.start().ada.asks(MINUTES)
    stopped.stop()
    stopped.rows("DELETE FROM message_passages RETURNING id")
    stopped.rows("DELETE FROM errands RETURNING kind")
    stopped.start(BETHINK_EMBEDDING_MODEL="none")
    eventually(lambda: stopped.count("message_passages") > 4)


def test_another_person_finds_none_of_them(world, ada, bo, model):
    tells_at_length(world, ada, MINUTES + ALLERGY + MINUTES)
    tells_at_length(world, bo, MINUTES)
    bo.asks("Am I allergic to peanuts?")
    assert "shellfish" not in model.requests[-1].text


def test_an_import_is_found_by_passage(program):
    rows = [{"id": "long", "text": MINUTES + ALLERGY + MINUTES}, {"id": "short", "text": "I must avoid the ring road"}]
    lines = (json.dumps(row | {"speaker": "Ada", "at": "2026-05-08T13:56:00Z"}) for row in rows)
    (program.folder / "chat.jsonl").write_text("\n".join(lines))
    assert program.run("import", "chat.jsonl", "--person", "ada").returncode == 0
    assert "allergic to peanuts" in program.run("recall", "dangerous foods", "--person", "ada").stdout


@pytest.mark.parametrize("padding", [3, 4])
def test_a_passage_comes_with_the_words_that_follow_it(world, ada, model, padding):
    opening = MINUTES[: 89 * padding]
    tells_at_length(world, ada, f"{opening}My new cardiologist is Dr. Okonkwo, at the clinic. {MINUTES}")
    ada.asks("Who is my cardiologist?")
    assert "Dr. Okonkwo" in model.requests[-1].last

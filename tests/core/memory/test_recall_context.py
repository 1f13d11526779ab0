"""How much is recalled, what comes with a hit, and the answer when there is no model."""

from datetime import UTC, datetime

import pytest

from core.memory import packing
from core.memory.hits import Hit
from tests.support.memory_steps import forgets, tells

NO_MODEL = {"BETHINK_MODEL": None, "OPENAI_BASE_URL": None}


@pytest.fixture
def recalled(world, ada, model):
    model.otherwise = lambda _: "Noted."

    def ask(question):
        ada.asks("/new")
        ada.asks(question)
        return model.requests[-1].last

    return ask


def test_a_question_about_memory_gets_plenty_and_a_doubtful_one_little(ada, clock, recalled):
    for number in range(16):
        ada.asks(f"In bed {number} of my allotment I have sown {'beans and peas and kale and chard, ' * 4}all in rows")
        clock.advance(hours=1)
    assert recalled("What have I sown in my allotment?").count("of my allotment") == 16
    assert recalled("How do I get a stain out of a bed sheet?").count("of my allotment") <= 4
    assert "allotment" not in recalled("Who wrote Middlemarch?")


def test_being_generous_leaves_out_what_is_unrelated(ada, clock, recalled):
    ada.asks("Quarterly VAT returns are tedious")
    clock.advance(days=1)
    ada.asks("My tortoise is called Archimedes")
    assert "VAT" not in recalled("What is my tortoise called?")


def test_a_question_brings_its_answer_and_an_answer_its_question(ada, model, recalled):
    model.will("Try the Zephyr 9.", "Which colour would you like?")
    ada.asks("Which dehumidifier suits a cellar?")
    ada.asks("Help me with a choice")
    ada.asks("Teal, like my kayak")
    assert "Zephyr 9" in recalled("Which dehumidifier was it?")
    assert "Which colour would you like?" in recalled("Anything about my kayak?")


def test_a_correction_comes_with_what_it_corrects(ada, recalled):
    ada.asks("The piano tuner comes on Tuesday")
    ada.asks("Sorry, make that the 19th")
    assert "make that the 19th" in recalled("When does the piano tuner come?")


def test_a_burst_of_short_messages_is_shown_together(program):
    rows = (
        f'{{"speaker": "Bo", "text": "{text}", "at": "2026-05-08T13:5{minute}:00Z"}}'
        for minute, text in enumerate(["found a venue for the wedding", "Ormskirk", "4200 all in"])
    )
    (program.folder / "chat.jsonl").write_text("\n".join(rows))
    assert program.run("import", "chat.jsonl").returncode == 0
    assert program.run("chat", typed="Where is the wedding venue?\n").returncode == 0
    assert all(text in program.model.requests[-1].last for text in ("Ormskirk", "4200 all in"))


def test_a_fact_that_changed_brings_the_one_that_holds(world, ada, clock, recalled):
    tells(world, ada, "I work at Initech", fact="Ada works at Initech")
    clock.advance(days=30)
    tells(world, ada, "Globex took me on", "supersede", "Globex employs Ada", about="Initech")
    clock.advance(days=30)
    tells(world, ada, "Hooli poached me", "supersede", "Hooli is Ada's firm", about="Globex")
    clock.advance(days=30)
    tells(world, ada, "Self-employed at last", "supersede", "Ada is a freelancer", about="Hooli")
    context = recalled("Am I still at Initech?")
    assert "(replaces what was said on 2027-" in context
    assert context.index("Ada is a freelancer") < context.index("Ada works at Initech")


@pytest.mark.parametrize(
    ("older", "newer", "question"),
    [
        ("My rent is 900 a month", "My rent is 1050 a month", "How much is my rent?"),
        ("Meine Miete beträgt 900 Euro", "Meine Miete beträgt 1050 Euro", "Was beträgt meine Miete?"),
        ("I live in Berlin", "I moved to a flat in Lisbon", "Where do I live?"),
    ],
)
def test_a_later_message_is_marked_as_an_update_though_nothing_was_learned(
    ada, clock, recalled, older, newer, question
):
    ada.asks(older)
    clock.advance(days=2)
    ada.asks(newer)
    assert f"2027-01-14, Ada (may update what they said on 2027-01-12): {newer}" in recalled(question)


def test_a_later_message_that_only_adds_is_no_update(ada, clock, recalled):
    ada.asks("My cat is called Pushkin")
    clock.advance(days=2)
    ada.asks("My cat loves sardines")
    assert "may update" not in recalled("What do you know of my cat?")


def test_no_beginning_of_what_is_packed_has_the_older_without_the_newer():
    at = datetime(2027, 1, 12, tzinfo=UTC)
    newer = Hit("message", 2, "member", "My rent is 1050", at)
    older = Hit("message", 1, "member", "My rent is 900", at, newer=newer)
    assert [hit.id for hit in packing.pack([older, newer])] == [2, 1]
    assert [hit.id for hit in packing.pack([older, newer], scale=0.008)] == [2]


@pytest.mark.parametrize(
    ("said", "question"),
    [
        ("My tortoise is called Archimedes", "what is my tortoise called"),
        ("The recycling goes out on Thursdays", "When does the recycling go out?"),
        ("Der Schlüssel liegt unter der Matte", "Wo liegt der Schlüssel?"),
    ],
)
def test_with_no_model_a_question_gets_the_best_hits(stopped, said, question):
    ada = stopped.start(**NO_MODEL).ada
    ada.asks(said)
    for _ in range(2):  # The first asking is no answer to the second.
        [row] = ada.asks(question).splitlines()[2:]
        assert row.endswith(f" 2027, Ada: {said}")


def test_with_no_model_a_general_question_or_a_statement_gets_no_hits(stopped):
    ada = stopped.start(**NO_MODEL).ada
    ada.asks("/remember my tortoise is called Archimedes")
    for text in ("How do I boil an egg?", "My tortoise is asleep"):
        assert ada.asks(text).startswith("I have no model")
    assert stopped.bo.asks("What is my tortoise called?").startswith("I have no model")


def test_forgetting_reaches_hits_that_were_shown_with_no_model(stopped):
    ada = stopped.start(**NO_MODEL).ada
    ada.asks("/remember my tortoise is called Archimedes")
    assert "Archimedes" in ada.asks("What is my tortoise called?")
    forgets(ada, "/forget Archimedes")
    assert stopped.count("messages WHERE text ILIKE '%%Archimedes%%'") == 0


def test_a_correction_in_any_language_comes_with_what_it_corrects(ada, recalled):
    ada.asks("Der Klavierstimmer kommt am Dienstag")
    ada.asks("Nein, doch erst am 19.")
    assert "erst am 19." in recalled("Wann kommt der Klavierstimmer?")


def test_a_question_updates_nothing(ada, clock, recalled):
    ada.asks("My rent is 900 a month")
    clock.advance(days=3)
    ada.asks("Should I offer 800 a month for my rent?")
    assert "(may update" not in recalled("How much is my rent?")

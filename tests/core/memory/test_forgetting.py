import json
import threading

import pytest

from tests.standins.model import say
from tests.support import samples
from tests.support.account_steps import FROM_FIRST, code_in, link, make_owner, shown_for
from tests.support.memory_steps import forgets, held, number_of, pass_time, tells
from tests.support.stage import stage_of
from tests.support.waiting import eventually
from tests.support.world import FAMILY

WOVEN = {
    "gist": "Ada spoke of Quintero.",
    "episode": {"text": "Ada began seeing Quintero.", "salience": 0.8},
    "concepts": [{"name": "Quintero", "text": "A therapist"}],
}


def test_forgetting_shows_its_matches_and_then_leaves_no_trace(world, ada, bo, model):
    link(ada, bo)
    model.otherwise = lambda asked: (
        "Quintero, you said." if "Quintero" in asked.last and "?" in asked.question else "Noted."
    )
    tells(world, ada, "I live in Berlin", fact="Ada lives in Berlin")
    tells(
        world, ada, "My therapist is Quintero", fact="Ada's therapist is Quintero", category="relationship", extra=WOVEN
    )
    model.chore_answers["Night"] = {"story": "Ada sees Quintero.", "changed": "Quintero."}
    pass_time(world, days=1)
    model.chore_answers["Night"] = {}
    (
        bo.asks("Whom do I see?"),
        bo.asks("/pin"),
        ada.asks("/memory"),
        ada.asks("/memory story"),
        ada.asks("The weather is fine"),
    )
    ada.says("/forget therapist")
    ada.presses(question := ada.hears(), "Keep")
    eventually(lambda: question.text == "Nothing was erased.")
    assert "fact: Ada's therapist is Quintero" in question.versions[0]

    done = forgets(ada, "forget about my therapist")
    assert all(place in done.text for place in ("backups", "files in your own folders", "platform's copy"))
    pass_time(world, days=2)
    assert "quintero" not in world.dump().lower()
    assert held(world) == ["Ada lives in Berlin"]
    assert world.count("messages WHERE text = 'The weather is fine'") == 1
    assert "Ada lives in Berlin" in shown_for(world, ada, "Name a prime")


@pytest.mark.full_world
def test_consolidation_that_began_earlier_cannot_commit(world, ada, model):
    gate = threading.Event()

    def slowly(asked):
        model.chore_answers["Consolidation"] = {"gist": ""}
        fact = {"op": "add", "text": "Ada sees Quintero", "sources": [number_of(asked, "garden")]}
        return say(gate, json.dumps({"gist": "On Quintero.", "operations": [fact]}))

    model.chore_answers["Consolidation"] = slowly
    ada.asks("I see Quintero"), ada.asks("I like my garden")
    world.clock.advance(minutes=11)
    eventually(lambda: model.chores)
    forgets(ada, "/forget Quintero")
    gate.set()
    pass_time(world, minutes=11)
    assert "Quintero" not in world.dump()
    assert "garden" in model.chores[-1].last


def test_a_reply_forgets_that_message_with_its_file_and_reminder(world, ada):
    file = ada.sends_file("scan.pdf", samples.pdf("Diagnosis axolotl"), "application/pdf")
    ada.hears()
    request = ada.says("remind me tomorrow to take the zolpidem")
    ada.hears()
    forgets(ada, "/forget", replying_to=file)
    assert "1 reminder" in forgets(ada, "/forget", replying_to=request).text
    world.settle()
    assert not any(word in world.dump() for word in ("axolotl", "zolpidem"))


def test_in_a_room_people_forget_only_their_own_words(world, model):
    ada, bo = world.ada.in_group(FAMILY), world.bo.in_group(FAMILY)
    ada.mentions("The gate code is 4471"), ada.hears(), bo.hears()
    assert bo.asks("/forget gate code").startswith("Nothing matches")
    ada.hears()
    ada.says("/forget gate code")
    bo.presses(ada.hears(), "Forget")
    assert "put to someone else" in ada.hears().text
    assert ada.asks("@bethink_bot forget about it").startswith("You said")


@pytest.mark.full_world
def test_deleting_a_message_on_the_platform_forgets_it(stopped):
    ada = stopped.add(stage_of("matrix")).ada
    stopped.start().model.chore_answers["Consolidation"] = lambda asked: (
        WOVEN | {"operations": [{"op": "add", "text": "Ada sees Quintero", "sources": [number_of(asked, "Quintero")]}]}
    )
    message = ada.says("My therapist is Quintero")
    ada.hears()
    pass_time(stopped, minutes=11)
    assert held(stopped)
    ada.deletes(message)
    eventually(lambda: "Quintero" not in stopped.dump())


def test_what_was_forgotten_is_not_imported_again(program):
    rows = [
        {"id": text, "speaker": "me", "text": text, "at": "2020-01-01T10:00:00Z"}
        for text in ("I see Quintero", "I keep bees")
    ]
    (program.folder / "old.jsonl").write_text("\n".join(map(json.dumps, rows)))
    program.run("import", "old.jsonl")
    assert "Forgotten" in program.run("chat", typed="/forget Quintero\n/1\n").stdout
    program.run("import", "old.jsonl")
    exported = program.run("export").stdout
    assert ("I keep bees" in exported, "Quintero" in exported) == (True, False)


def test_export_sends_what_the_chat_may_read_as_json_and_markdown(world, ada, bo):
    bo.asks("My secret is marmalade")
    tells(world, ada, "I live in Berlin", fact="Ada lives in Berlin")
    ada.asks("/export")
    eventually(lambda: len(ada.files) == 2)
    assert all(b"Ada lives in Berlin" in data and b"marmalade" not in data for data in ada.files.values())
    assert json.loads(ada.files["bethink-2027-01-12.json"])


def test_erase_removes_the_person_after_a_confirmation_and_nobody_else(world, ada, bo, model):
    make_owner(world, ada)
    kim = world.stranger
    kim.name = "Kimberly"
    kim.asks(code_in(ada.asks("/invite"))), ada.hears()
    tells(world, kim, "I breed axolotls", fact="Kimberly breeds axolotls")
    kim.asks("/pin"), kim.asks("remind me tomorrow to feed the axolotls"), kim.asks("/list axolotl add worms")
    kim.in_group(FAMILY).mentions("my axolotls are ill"), kim.in_group(FAMILY).mentions("add milk to our shopping list")
    bo.asks("I keep bees")
    world.settle()
    kim.says("/erase")
    question = kim.hears()
    assert "axolotl" in world.dump()
    kim.presses(question, "Erase everything")
    eventually(lambda: question.text.startswith("Everything is erased"))
    pass_time(world, seconds=5)
    assert "axolotl" not in world.dump().lower()
    assert not world.count("accounts WHERE name = 'Kimberly' OR address = '6660'") + world.count(
        "chats WHERE address = '6660'"
    )
    assert "private assistant" in kim.asks("Quasars")
    assert "bees" in bo.asks("/recall bees")
    assert world.rows("SELECT text FROM list_items") == [("milk",)]


def test_the_far_side_of_a_one_way_link_erases_only_itself(world, ada, bo):
    link(ada, bo, FROM_FIRST)
    ada.asks("I keep bees"), bo.asks("I breed axolotls")
    bo.says("/erase")
    bo.presses(bo.hears(), "Erase everything")
    eventually(lambda: "axolotl" not in world.dump())
    assert "bees" in ada.asks("/recall bees")

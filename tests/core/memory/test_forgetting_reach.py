"""How far forgetting goes: to every copy, and no further."""

import pytest

from core.memory import tombstones
from tests.support.account_steps import make_owner, shown_for
from tests.support.memory_steps import forgets, held, number_of, pass_time, tells
from tests.support.world import FAMILY


def test_a_reply_that_shares_only_an_everyday_word_stays_pinned(ada, model):
    model.will("Good luck.", "You need flour and eggs, you see.")
    ada.asks("I need to see my therapist Quintero tomorrow"), ada.asks("How are pancakes made?"), ada.asks("/pin")
    forgets(ada, "/forget Quintero")
    assert "No moments" not in ada.asks("/moments")


def test_long_afterwards_only_a_name_marks_a_reply_as_an_echo(world, ada, model):
    model.otherwise = lambda _: "Noted."
    said = ada.says("I spilled the flour at Quintero's")
    ada.hears()
    ada.asks("/new")
    for number in range(16):
        ada.asks(f"What is {number} squared?")
    model.will("Sift the flour.", "Ask Quintero.")
    ada.asks("Who wrote Middlemarch?"), ada.asks("Name a prime")
    forgets(ada, "/forget", replying_to=said)
    assert ("Sift the flour" in world.dump(), "Quintero" in world.dump()) == (True, False)


def test_a_reply_that_repeated_nothing_does_not_take_later_ones_with_it(world, ada, model):
    model.will("Noted.", "Tortoises eat dandelions.", "Dandelions are yellow.")
    said = ada.says("My neighbour's pet is called Archimedes")
    ada.hears()
    assert "Archimedes" in shown_for(world, ada, "What should my neighbour's pet eat?")
    assert "eat dandelions" in shown_for(world, ada, "What did you tell me that tortoises eat?")
    forgets(ada, "/forget", replying_to=said)
    assert ("eat dandelions" in world.dump(), "are yellow" in world.dump()) == (False, True)


def test_the_question_counts_all_that_would_go(ada):
    ada.asks("My therapist is Quintero"), ada.asks("/pin")
    asked, done = forgets(ada, "forget what I just said").versions
    assert "1 pinned moment" in done
    assert done.removeprefix("Forgotten").partition(".")[0] in asked


def test_a_quote_of_a_reply_goes_although_it_has_no_markup(world, ada, model):
    model.will("So **Quintero** is your therapist.", "Any time.")
    ada.says("My therapist is Quintero")
    ada.asks("That was quick of you", replying_to=ada.hears())
    forgets(ada, "/forget therapist")
    assert ("Quintero" in world.dump(), "quick of you" in world.dump()) == (False, True)


def test_a_reply_is_known_in_a_platforms_export_without_its_markup():
    assert tombstones.digest("So **Quintero** is\\- _it_") == tombstones.digest("So Quintero is- it")
    assert tombstones.digest("👍") != tombstones.digest("👎")


def test_a_note_goes_with_the_message_that_it_was_copied_from(world, ada):
    said = ada.says("the safe is behind the mirror")
    ada.hears(), ada.asks("/remember", replying_to=said)
    forgets(ada, "forget this", replying_to=said)
    assert "mirror" not in world.dump()


def test_forgetting_one_of_the_installs_notes_reaches_other_chats_and_keeps_the_rest(world, ada, bo, model):
    make_owner(world, ada)
    said = ada.says("/remember for everyone: the boss is Quintero")
    ada.hears(), ada.asks("/remember for everyone: we close at six")
    model.will("Ask Quintero.")
    bo.asks("Name a prime")
    forgets(ada, "/forget", replying_to=said)
    assert "Quintero" not in world.dump()
    assert "close at six" in shown_for(world, bo, "Name a colour")


def test_a_fact_that_was_also_told_elsewhere_stays(world, ada):
    tells(world, ada, "I live in Berlin", fact="Ada lives in Berlin")
    tells(world, ada, "I live in Berlin near Quintero", op="reinforce", about="Berlin")
    forgets(ada, "/forget Quintero")
    assert held(world) == ["Ada lives in Berlin"]


def test_a_later_summary_that_took_a_name_from_what_was_known_goes(world, ada):
    tells(world, ada, "My therapist is Quintero", fact="Ada's therapist is Quintero")
    tells(world, ada, "The session dragged", fact="Ada was bored", extra={"gist": "A dull hour with Quintero."})
    forgets(ada, "/forget therapist")
    assert ("Quintero" in world.dump(), held(world)) == (False, ["Ada was bored"])


def test_a_concept_goes_with_a_message_that_described_it_without_its_name(world, ada):
    ada.asks("My sister is Mira")
    concept = {"concepts": [{"name": "Mira", "text": "Has lupus"}]}
    said = ada.says("she has lupus")
    ada.hears()
    world.model.chore_answers["Consolidation"] = {"gist": ""} | concept
    pass_time(world, minutes=11)
    forgets(ada, "/forget", replying_to=said)
    assert "lupus" not in world.dump()


def test_in_a_room_a_shared_fact_does_not_take_the_other_persons_message(world, model):
    ada, bo = world.ada.in_group(FAMILY), world.bo.in_group(FAMILY)
    bo.mentions("Our cabin is in Tromso"), ada.hears()
    world.clock.advance(minutes=1)
    ada.mentions("Yes, the cabin is lovely"), ada.hears()
    model.chore_answers["Consolidation"] = lambda asked: {
        "gist": "",
        "operations": [
            {"op": "add", "text": "They have a cabin", "sources": [number_of(asked, "Bo: "), number_of(asked, "Ada: ")]}
        ],
    }
    pass_time(world, minutes=11)
    assert held(world)
    forgets(ada, "/forget cabin")
    assert (held(world), world.count("messages WHERE origin = 'member' AND text LIKE '%Tromso'")) == ([], 1)


def test_a_reminder_is_matched_by_its_own_words(world, ada):
    ada.asks("remind me tomorrow to take the pills")
    world.rows("UPDATE reminders SET text = 'take the zolpidem' RETURNING id")
    assert "1 reminder" in forgets(ada, "/forget zolpidem").text


def test_forgetting_everything_points_to_erase(ada):
    ada.asks("Everything is fine")
    assert "/erase" in ada.asks("/forget everything")
    assert "/erase" in ada.asks("forget everything about me")


def test_unrelated_facts_of_the_same_message_stay(world, ada, model):
    facts = ("Ada's babysitter is Maria", "Maria charges 20 euros", "Ada is allergic to walnuts", "Ada works at Acme")
    model.chore_answers["Consolidation"] = lambda asked: {
        "gist": "",
        "operations": [{"op": "add", "text": fact, "sources": [number_of(asked, "Ada: Our")]} for fact in facts],
    }
    ada.asks("Our babysitter Maria takes 20 euros while I work at Acme, oh and walnuts give me a rash")
    pass_time(world, minutes=11)
    asked, _ = forgets(ada, "/forget babysitter").versions
    assert "Ada works at Acme" in asked.partition("stays")[2]
    assert held(world) == list(facts[2:])
    assert not [word for word in ("babysit", "maria") if word in world.dump().lower()]


def test_what_has_not_been_learned_yet_stays_as_a_note(world, ada):
    ada.asks("Our babysitter is Maria. She is strict. I am allergic to walnuts.")
    ada.asks("remember that the babysitter comes at six and my locker is 42")
    forgets(ada, "/forget babysitter")
    assert sorted(world.rows("SELECT text FROM memories")) == [("I am allergic to walnuts.",), ("my locker is 42.",)]


def test_list_items_and_ones_own_words_in_rooms_go_and_other_peoples_stay(world, ada, bo, model):
    model.otherwise = lambda _: "Noted."
    room = ada.in_group(FAMILY)
    room.mentions("Our babysitter is late again"), room.hears()
    room.mentions("add babysitter snacks and milk to our shopping list")
    card = room.hears()
    ada.asks("add babysitter money, stamps to my todo list"), ada.asks("/list babysitter add keys")
    assert "2 list items" in forgets(ada, "/forget babysitter").text
    world.settle()
    assert "babysit" not in world.dump().lower() + card.text + str(card.buttons)
    assert world.rows("SELECT text FROM list_items ORDER BY id") == [("milk",), ("stamps",)]
    bo.in_group(FAMILY).mentions("add babysitter fee to our shopping list")
    world.settle()
    assert ada.asks("/forget babysitter fee").startswith("Nothing matches")


def test_forgetting_a_request_takes_the_items_that_it_added(world, ada):
    ada.asks("add milk to my shopping list")
    said = ada.says("add zolpidem to my shopping list")
    ada.hears()
    forgets(ada, "/forget", replying_to=said)
    world.settle()
    assert ("zolpidem" in world.dump(), world.rows("SELECT text FROM list_items")) == (False, [("milk",)])


@pytest.mark.parametrize(
    ("words", "said", "goes"),
    [
        ("няня", "Завтра отдам ключи няне", True),
        ("γιατρός", "Αύριο πάω στον γιατρό", True),
        ("Hund", "Das Futter des Hundes ist alle", True),
        ("doktor", "Yarın sabah bir doktora gideceğim", True),
        ("кот", "Это дом, который я купил", False),
        ("car", "We take care in the rain", False),
        ("hermana", "Mi hermano vive en la costa", False),
    ],
)
def test_a_word_is_forgotten_in_the_forms_that_its_language_gives_it(world, ada, model, words, said, goes):
    model.otherwise = lambda _: "Noted."
    ada.asks("/language en")
    ada.asks(f"/list errands add {words}"), ada.asks(said)
    forgets(ada, f"/forget {words}")
    assert (said not in world.dump()) == goes


@pytest.mark.parametrize(
    ("words", "said", "kept"),
    [
        ("babysitter", "Babysitters cost a lot. Anyway I took up the cello.", "Anyway I took up the cello."),
        ("няня", "Наша няня Марта. Я плачу няне в среду. Я её люблю. Я пью чай.", "Я пью чай."),
        ("Nanny", "Unsere Nanny heißt Eva und ich spiele Cello. Ich mag sie.", "ich spiele Cello."),
        ("保姆", "保姆叫小红。我很喜欢她。我对花生过敏。", "我对花生过敏。"),
    ],
)
def test_an_unrelated_sentence_stays_in_other_languages_too(world, ada, model, words, said, kept):
    model.otherwise = lambda _: "Noted."
    ada.asks("/language en")
    ada.asks(said)
    forgets(ada, f"/forget {words}")
    assert world.rows("SELECT text FROM memories WHERE kind = 'note'") == [(kept,)]


@pytest.mark.parametrize(
    "words", ["/forget everything about my babysitter", "delete what you know about my babysitter"]
)
def test_everything_about_something_means_that_thing(world, ada, words):
    ada.asks("Our babysitter is Marta")
    forgets(ada, words)
    assert "Marta" not in world.dump()

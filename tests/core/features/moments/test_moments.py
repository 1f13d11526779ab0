import pytest

from tests.standins.model import call, fail
from tests.support.memory_steps import calls_for
from tests.support.waiting import eventually
from tests.support.world import FAMILY

BEANS = "Fry an onion, add two tins of black beans, cumin and lime. Serve with rice."
TRAIN = "Take the 8:14 from Paddington and change at Reading."
NO_MODEL = {"BETHINK_MODEL": None, "OPENAI_BASE_URL": None}


def pinned(world, user, text):
    world.model.will(text)
    user.says("Any ideas?")
    user.pins(user.hears())
    return user.hears()


@pytest.mark.parametrize("emoji", ["✍", "🏆", "💯"])
def test_telegrams_stand_in_reactions_pin_and_others_do_not(world, ada, emoji):
    ada.says("Quasars")
    answer = ada.hears()
    ada.reacts(answer, "", "👍")
    world.settle()
    assert not ada.unread
    ada.reacts(answer, "👍", emoji)
    assert ada.hears().versions[0] == "📌 You said: Quasars\nExcerpt: You said: Quasars\nDate: Tue 12 Jan 2027, 10:15"


def test_the_reactions_can_be_chosen(stopped):
    ada = stopped.start(TELEGRAM_PIN_REACTIONS="❤️, 🔥").ada
    message = ada.says("Quasars")
    ada.hears(), ada.pins(message)
    stopped.settle()
    assert not ada.unread
    ada.reacts(message, "✍", "❤")
    assert "Excerpt: Quasars" in ada.hears().text


def test_any_part_pins_the_whole_reply_and_pinning_again_makes_no_second(world, ada, model):
    model.will("first " * 600 + "\n\n" + "second " * 500)
    ada.says("Write a lot")
    first, second = ada.hears(), ada.hears()
    ada.pins(second), ada.pins(first)
    assert "Excerpt: first first" in ada.hears().text
    assert "pinned already" in ada.asks("/pin", replying_to=first)
    assert world.rows("SELECT text LIKE 'first%second' FROM moments") == [(True,)]


def test_an_unseen_group_message_is_pinned_by_reply_or_native_pin_but_not_by_reaction(world):
    ada, sam = world.ada.in_group(FAMILY), world.stranger.in_group(FAMILY)
    code, ferry = sam.says("The gate code is 4471"), sam.says("The ferry is at ten")
    ada.pins(code)
    assert "reply to it with /pin" in ada.hears().text
    ada.says("/pin", replying_to=code)
    card = ada.hears()
    assert "Excerpt: The gate code is 4471" in card.text
    assert f"https://t.me/c/500/{code['message']['message_id']}" in str(card.params["entities"])
    sam.says(pinned_message=code["message"]), ada.says(pinned_message=ferry["message"])
    assert "Excerpt: The ferry is at ten" in ada.hears().text
    ada.presses(card, "Remove")
    world.settle()
    eventually(lambda: "4471" not in world.dump())


def test_a_rooms_moment_lasts_while_anyone_pins_it_and_only_they_can_remove_it(world):
    ada, bo = world.ada.in_group(FAMILY), world.bo.in_group(FAMILY)
    ada.mentions("Quasars")
    ada.pins(answer := ada.hears())
    bo.presses(ada.hears(), "Remove")
    assert "Only someone who pinned" in ada.hears().text
    bo.pins(answer)
    eventually(lambda: world.count("pins") == 2)
    ada.unpins(answer)
    world.settle()
    assert world.count("moments") == 1
    assert world.ada.asks("/moments").startswith("No moments yet")
    bo.unpins(answer)
    eventually(lambda: not world.count("moments") and not world.count("memories"))


def test_a_pin_taken_back_before_it_was_handled_leaves_nothing(world, ada):
    ada.says("Quasars")
    answer = ada.hears()
    world.start(roles=["gateway"])
    ada.pins(answer), ada.unpins(answer)
    eventually(lambda: not world.telegram.updates)
    world.start().settle()
    assert not world.count("moments")


def test_a_moment_is_found_by_meaning_years_later(world, ada, model, clock):
    pinned(world, ada, BEANS), pinned(world, ada, TRAIN)
    clock.advance(days=3650)
    ada.asks("/new")
    ada.asks("Do you remember that legume dish?")
    assert BEANS in model.requests[-1].last
    assert TRAIN not in model.requests[-1].text
    assert "Paddington" in ada.asks("/moments going by rail").split("\n\n")[1]
    world.start(**NO_MODEL)
    assert ada.asks("Do you remember that bean recipe?").startswith(BEANS)


def test_with_no_model_or_embedder_the_title_and_the_search_come_from_the_text(stopped):
    ada = stopped.start(**NO_MODEL, BETHINK_EMBEDDING_MODEL="none").ada
    message = ada.says(BEANS)
    ada.hears(), ada.pins(message)
    assert ada.hears().text.startswith("📌 Fry an onion, add two tins of black beans, cumin and lime\n")
    assert "cumin" in ada.asks("/moments bean")
    stopped.clock.advance(hours=4)
    eventually(lambda: stopped.count("moments WHERE sealed"))


def test_moments_are_paged_and_opened(stopped):
    ada = stopped.start(BETHINK_MOMENTS__PAGE=2).ada
    for number in range(3):
        ada.asks(f"Recipe number {number}"), ada.asks("/pin")
    ada.says("/moments recipe")
    page = ada.hears()
    assert list(page.buttons) == ["Open 1", "Open 2", "Next"]
    assert "You said: Recipe" in page.text
    ada.presses(page, "Next")
    eventually(lambda: list(page.buttons) == ["Open 3", "Previous"])
    ada.presses(page, "Open 3")
    assert ada.hears().text.startswith("You said: Recipe number")


def test_a_job_gathers_four_hours_either_side_updates_the_card_and_seals(world, ada, model, clock):
    ada.asks("long before")
    clock.advance(hours=5)
    ada.asks("just before")
    card = pinned(world, ada, BEANS)
    eventually(lambda: "📌 A scripted title\nExcerpt: Fry an onion" in card.text)
    assert "Summary: A scripted summary." in card.text
    clock.advance(hours=3)
    ada.asks("soon after")
    model.chore_answers["Caption"] = {"title": "Black beans", "summary": "It went well."}
    clock.advance(hours=1)
    eventually(lambda: "📌 Black beans" in card.text)
    assert [text in calls_for(world, "Caption")[-1].text for text in ("long before", "just before", "soon after")] == [
        False,
        True,
        True,
    ]
    assert (world.count("moments WHERE sealed"), len(calls_for(world, "Caption"))) == (1, 2)
    assert "background: " in ada.asks("/usage")


def test_the_title_waits_for_a_model_that_is_away(world, ada, model):
    caption, model.chore_answers["Caption"] = model.chore_answers["Caption"], fail(503)
    model.otherwise = fail(503)
    card = pinned(world, ada, BEANS)
    eventually(lambda: len(model.chores) > 1)
    model.chore_answers["Caption"] = caption
    eventually(lambda: "A scripted title" in card.text)


@pytest.mark.parametrize(
    ("asked", "kept"),
    [
        ("add milk to my shopping list", "☐ milk"),
        ("remind me in 2 hours to stir", "stir"),
        ("/timezone", "UTC"),
    ],
)
def test_pin_keeps_an_answer_that_code_wrote(world, ada, asked, kept):
    ada.asks("Quasars"), ada.asks(asked), ada.asks("/pin")
    [(text,)] = world.rows("SELECT text FROM moments")
    assert kept in text


def test_pin_passes_over_what_is_no_answer(world, ada):
    assert "no answer here" in ada.asks("/pin")
    assert "no answer here" in ada.asks("/pin")
    ada.asks("Quasars")
    ada.says("thanks"), world.settle()
    ada.asks("/pni")
    ada.says("/pin")
    card = ada.hears()
    assert "Excerpt: You said: Quasars" in card.text
    assert "pinned already" in ada.asks("/pin")
    assert "pinned already" in ada.asks("/pin")
    ada.presses(card, "Remove")
    eventually(lambda: card.text == "Unpinned.")
    assert "Excerpt: You said: Quasars" in ada.asks("/pin")


@pytest.mark.parametrize(("answer", "kept"), [(BEANS, "Fry an onion"), ("Fertig.", "☐ lime")])
def test_of_an_answer_and_its_confirmation_pin_keeps_the_one_that_says_more(world, ada, model, answer, kept):
    model.will(call("list", action="add", name="shopping", items=["lime"]), answer)
    ada.says("Schreib Limetten auf")
    world.settle()
    while ada.unread:
        ada.hears()
    assert kept in ada.asks("/pin")

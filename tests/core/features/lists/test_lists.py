import pytest

from core.features.lists import intents as list_intents
from core.features.lists import names
from tests.standins.model import call
from tests.support.account_steps import FROM_FIRST, link, shown_for
from tests.support.waiting import eventually
from tests.support.world import FAMILY


def rows(text):
    return [line for line in text.splitlines() if line[:1] in ("☐", "☑")]


def test_a_list_is_kept_by_plain_words_with_no_model(ada, model):
    added = ada.asks("add milk, eggs and mac and cheese to my shopping list")
    assert added == "Added milk, eggs, mac and cheese.\n\nShopping list\n☐ milk\n☐ eggs\n☐ mac and cheese"
    assert ada.asks("add Milk and 2 limes").startswith("Added 2 limes. Already there: milk.")
    assert rows(ada.asks("got the milk"))[-1] == "☑ milk"
    assert "☐ milk" in ada.asks("untick milk")
    assert ada.asks("remove lime and ham from the grocery list").startswith("Removed 2 limes. Not on the list: ham.")
    assert ada.asks("are eggs on my shopping list?").startswith("Yes, eggs")
    assert "Market list" in ada.asks("rename my shopping list to market")
    assert not rows(ada.asks("clear the market list"))
    assert len(rows(ada.asks("undo"))) == 3
    assert "Deleted" in ada.asks("delete my market list")
    assert ada.asks("what lists do I have?").startswith("No lists yet")
    assert len(rows(ada.asks("/list undo"))) == 3
    assert not model.requests


def test_part_of_a_name_changes_no_item(ada):
    ada.asks("/list shopping add oat milk, cat food")
    assert ada.asks("add tea to shopping").startswith("Added tea.")
    assert ada.asks("remove milk from my shopping list").startswith(
        "Not sure. Give the whole name if you mean oat milk"
    )
    assert ada.asks("I got a cat!").startswith("You said")
    assert rows(ada.asks("add go to the bank to my to do list")) == ["☐ go to the bank"]


def test_the_command_does_the_same(ada):
    assert rows(ada.asks("/list packing add tent, *socks*\ntorch")) == ["☐ tent", "☐ *socks*", "☐ torch"]
    assert "☑ tent" in ada.asks("/list packing tick tent")
    assert "Packing list, 2 open items" in ada.asks("/list")
    assert "Ada ticked off tent" in ada.asks("/list packing history")
    assert ada.asks("/list reading").startswith("There is no reading list")
    assert ada.asks("/list packing add").startswith("Say what to add")


def test_the_history_knows_when_something_was_last_bought(ada, clock):
    for _ in range(2):
        ada.asks("put coffee on the shopping list"), ada.asks("tick off coffee"), ada.asks("clear the ticked items")
        clock.advance(days=7)
    assert "ticked off coffee on the shopping list on Tue 19 Jan 2027" in ada.asks("when did I last buy coffee?")
    assert ada.asks("when did I last buy a car?").startswith("You said")


def test_a_card_updates_in_place_whoever_changes_the_list_and_wherever(world, ada, bo):
    ada_there = ada.in_group(FAMILY)
    bo.in_group(FAMILY)  # Bo is in the group, and has never said a word.
    ada_there.mentions("add milk and eggs to our shopping list")
    card = ada_there.hears()
    eventually(lambda: world.count("room_members") == 2)
    assert "Shopping list (shared)" in bo.asks("add bread to the shopping list")
    eventually(lambda: "☐ bread" in card.text)
    ada_there.presses(card, "✓ milk")
    eventually(lambda: "☑ milk" in card.text and "☑ milk" in bo.screen[0].text)
    assert len(ada_there.screen) == 1

    bo.in_group(FAMILY).leaves()
    assert bo.asks("what's on our shopping list?").startswith("There is no shopping list")
    bo.presses(bo.screen[0], "✓ eggs")
    assert "no longer yours" in bo.hears().text
    ada.asks("add a secret to the shopping list")
    world.settle()
    assert "secret" not in "".join(sent.text for sent in bo.screen)


def test_a_private_list_stays_out_of_rooms_and_a_one_way_link(world, ada, bo):
    ada.asks("add ring to my gifts list")
    room = ada.in_group(FAMILY)
    room.mentions("add milk to our shopping list"), room.hears()
    room.mentions("show my gifts list")
    assert room.hears().text.startswith("There is no gifts list")
    link(ada, bo, FROM_FIRST)
    assert bo.asks("/list").startswith("No lists yet")


@pytest.mark.full_world
def test_two_people_editing_at_once_lose_nothing_and_undo_only_their_own(world, ada, bo, monkeypatch):
    monkeypatch.setattr(world.telegram, "_check_flood", lambda _: None)
    for user in (ada, bo):
        user.in_group(FAMILY).mentions("add salt to our shopping list")
    eventually(lambda: world.count("inbox WHERE finished") == 2)
    for number in range(8):
        for user in (ada, bo):
            user.says(f"add {user.name} {number} and jam {number} to our shopping list")
    ada.says("/list shopping undo")
    eventually(lambda: world.count("inbox WHERE finished") == 19)
    items = [text for (text,) in world.rows("SELECT text FROM list_items WHERE state = 'open'")]
    assert len(items) == len(set(items))
    assert {"salt", *(f"Bo {number}" for number in range(8))} <= set(items)
    assert sum(text.startswith("Ada") for text in items) == 7


def test_a_list_enters_a_prompt_only_when_it_is_relevant(world, ada):
    ada.asks("/list shopping add saffron, leeks")
    assert "saffron" not in shown_for(world, ada, "Who wrote Middlemarch?")
    assert "saffron" in shown_for(world, ada, "What goes well with leeks?")
    assert "saffron" in shown_for(world, ada, "Could I make soup from my groceries?")


def test_the_model_changes_a_list_and_code_shows_it(ada, model):
    model.will(call("list", action="add", name="Einkauf", items=["Milch", "Brot"]), "Erledigt.")
    ada.says("Schreib Milch und Brot auf")
    assert rows(ada.hears().text) == ["☐ Milch", "☐ Brot"]


def test_a_long_list_is_paged_and_limits_are_stated(stopped):
    ada = stopped.start(BETHINK_LISTS__PAGE=2, BETHINK_LISTS__MOST_ITEMS=3).ada
    assert "can hold 3 items" in ada.asks("add a, b, c, d to my letters list")
    assert not stopped.count("lists")
    ada.says("add x, y, z to my letters list")
    ada.presses(card := ada.hears(), "Next")
    eventually(lambda: rows(card.text) == ["☐ z"])


@pytest.mark.parametrize(
    ("text", "verb", "name", "items"),
    [
        ("Could you put call mum and dad on my to-do list, please?", "add", "to-do", ("call mum and dad",)),
        ("add go to the gym to my list of things to do", "add", "things to do", ("go to the gym",)),
        ("shopping list:\n- milk\n- 1,000 nails", "add", "shopping", ("milk", "1,000 nails")),
        ('add "War and Peace" to my reading list', "add", "reading", ("War and Peace",)),
        ("cross bread off the shopping list", "tick", "shopping", ("bread",)),
        ("take everything off my todo list", "clear", "todo", ()),
        ("start a new packing list", "create", "packing", ()),
    ],
)
def test_requests_are_read(text, verb, name, items):
    order = list_intents.read(text)
    assert (order.verb, order.name, order.items, order.is_explicit) == (verb, name, items, True)


@pytest.mark.parametrize(
    "text",
    [
        "make a list of French rivers",
        "add Tom to my contact list",
        "add that to my shopping list",
        "add corn to my shopping list and remove wine",
        "how do I remove duplicates from a list",
        "remove duplicates from a list in python",
        "add two and two",
        "put me on the waiting list",
        "I got a new job",
    ],
)
def test_look_alikes_go_to_the_model(text):
    order = list_intents.read(text)
    assert order is None or not order.is_explicit


@pytest.mark.parametrize(
    "text",
    [
        'add "update runbook" (due Friday) to the ops list',
        'add "milk" but not "cream" to my shopping list',
        "add milk instead of cream to my shopping list",
        "add the ingredients for lasagne to my shopping list",
        "add milk to the top of my shopping list",
        "add batteries to my shopping and packing list",
        "add bagels to my new york list",
        "remove everything except milk from my shopping list",
        "rename my shopping list to market and clear it",
    ],
)
def test_a_request_that_code_cannot_wholly_read_goes_to_the_model(world, ada, text):
    assert ada.asks(text) == f"You said: {text}"
    assert not world.count("lists")


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ('add "salt and pepper", milk and eggs to my shopping list', ("salt and pepper", "milk", "eggs")),
        ("add “Love, Actually” and „Rot und Schwarz“ to my gifts list", ("Love, Actually", "Rot und Schwarz")),
        ('add 6" nails and 2" screws to my shopping list', ('6" nails', '2" screws')),
        ("add eggs (large and brown, 12) and tea to my shopping list", ("eggs (large and brown, 12)", "tea")),
        ('add "Who? What. A list" to my reading list', ("Who? What. A list",)),
        ("to-do: call the bank again", ("call the bank again",)),
        ("to-do: say thanks, please", ("say thanks",)),
        ("shopping list: ham as well", ("ham",)),
        ("add milk to my new shopping list", ("milk",)),
    ],
)
def test_no_word_of_an_item_is_lost(text, items):
    order = list_intents.read(text)
    assert (order.items, order.is_explicit) == (items, True)


def test_the_command_uses_all_of_its_words_or_changes_nothing(ada):
    whole = '☐ "update runbook" (due Friday)'
    assert rows(ada.asks('/list add "update runbook" (due Friday) to the ops list')) == [whole]
    assert rows(ada.asks('/list ops add "a, b" by noon, c, d')) == [whole, '☐ "a, b" by noon', "☐ c", "☐ d"]
    assert ada.asks("/list ops delete c").startswith("Removed c.")
    ada.asks("/list ops tick d")
    assert ada.asks("/list ops clear ticked").startswith("Cleared d.")
    assert "changed nothing" in ada.asks("/list ops clear tomorrow")
    assert len(rows(ada.asks("/list ops"))) == 2
    ada.asks("add Giotto to my art history list")
    assert rows(ada.asks("/list art history add Goya")) == rows(ada.asks("/list art history")) == ["☐ Giotto", "☐ Goya"]


def test_a_question_about_two_items_is_answered_for_both(ada):
    ada.asks("/list shopping add tea, jam"), ada.asks("tick off tea and jam")
    assert ada.asks("when did I last buy tea and jam?").count("You last ticked off") == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("C++ book", "C# book"),
        ("C book", "C# book"),
        (".NET guide", "NET guide"),
        ("🍎 juice", "🍊 juice"),
        ("$5 card", "€5 card"),
        ("A+ blood", "A- blood"),
        ("vitamin A", "vitamin"),
        ("1.5 l", "1/5 l"),
        ("2-3 eggs", "2 3 eggs"),
        ("दाल", "दिल"),
        ("ข้าว", "ข่าว"),
        ("Maße", "Masse"),
    ],
)
def test_items_that_differ_are_different(one, other):
    assert not names.is_same(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("Eggs!", "an egg"), ("café", "cafe\u0301"), ("МОЛОКО", "молоко"), ("❤️", "❤"), ("t-shirt", "T shirts")],
)
def test_an_item_is_the_same_however_it_was_typed(one, other):
    assert names.is_same(one, other)


def test_symbols_tell_items_and_lists_apart(ada):
    ada.asks("add C++ book, milk 🥛 and go to the bank to my errands list")
    assert ada.asks("add C# book to my errands list").startswith("Added C# book.")
    assert ada.asks("tick off C# book, milk and go to bank").startswith("Ticked off C# book, milk 🥛, go to the bank.")
    assert ada.asks("remove C book from my errands list").startswith("Not sure.")
    for name in ("C++", "C#", "team 🔴", "team 🔵", "दाल", "दिल"):
        assert rows(ada.asks(f"add {name} notes to my {name} list")) == [f"☐ {name} notes"]


@pytest.mark.parametrize(
    ("made", "said"),
    [
        ("Shopping list", "shopping"),
        ("My grocery list", "shopping"),
        ("🛒 Shopping List", "groceries"),
        ("To-Do List", "todo"),
        ("List of books", "books"),
        ("Wishlist", "wish"),
        ("New York", "new york"),
    ],
)
def test_a_list_is_one_list_however_it_is_named(world, ada, model, made, said):
    ada.asks("/list scratch add one"), ada.asks(f"/list scratch rename {made}")
    answer = ada.asks(f"add two to my {said} list" if said != "groceries" else "add two to groceries")
    assert rows(answer) == ["☐ one", "☐ two"]
    assert "list list" not in answer.lower()
    assert len(rows(ada.asks(f"/list {made} add three"))) == 3
    model.will(call("list", action="add", name=made, items=["four"]), "Fertig.")
    ada.says("Schreib vier auf")
    assert len(rows(ada.hears().text)) == 4
    assert world.count("lists") == 1


def stored_by_the_first_release(world, old_name, name, key):
    world.rows("UPDATE lists SET name = %s, key = %s WHERE name = %s RETURNING id", name, key, old_name)


def test_lists_of_the_first_release_are_found_and_twins_are_joined(world, ada):
    ada.asks("/list first add milk, tea, jam"), ada.asks("/list first tick tea")
    ada.asks("/list shopping add tea, jam, eggs"), ada.asks("/list third add templates")
    stored_by_the_first_release(world, "first", "Shopping list", "shopping list")
    stored_by_the_first_release(world, "third", "C++", "c")
    assert sorted(rows(ada.asks("what's on my shopping list?"))) == ["☐ eggs", "☐ jam", "☐ milk", "☐ tea"]
    assert "added milk" in ada.asks("/list shopping history")
    assert rows(ada.asks("/list C add pointers")) == ["☐ pointers"]
    assert rows(ada.asks("/list C++")) == ["☐ templates"]
    assert world.count("lists") == 3


def test_a_list_made_on_the_dashboard_is_the_one_in_chat(site):
    ada = site.world.ada
    browser = site.browser(ada)
    browser.submit("/lists", name="Shopping list")
    assert ada.asks("add milk to my shopping list") == "Added milk.\n\nShopping list\n☐ milk"
    assert "milk" in browser.submit("/lists", name="My groceries").text
    assert site.world.count("lists") == 1


def test_a_name_typed_without_its_accent_makes_no_second_list(world, ada):
    ada.asks("add beans to the Café list"), ada.asks("add cups to the cafe list")
    assert world.count("lists") == 1

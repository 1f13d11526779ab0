"""A correction ends every twin of a statement, and forgetting takes every version."""

import json

import pytest

from core.memory import statements
from tests.standins.model import call
from tests.support.account_steps import link, shown_for
from tests.support.memory_steps import forgets, held, number_of, pass_time, tells
from tests.support.world import FAMILY

STORY = {"story": "Ada keeps bees. She calls Lisbon home.", "changed": "She settled in Lisbon."}


def current(world):
    rows = world.rows("SELECT title, text FROM memories WHERE valid_to IS NULL AND kind NOT IN ('gist', 'episode')")
    return "\n".join(map(" ".join, rows))


def id_of_memory(world, text):
    return world.rows("SELECT id FROM memories WHERE text = %s AND kind <> 'profile'", text)[0][0]


def lives_in_lisbon(world, user):
    """As a note, a fact, a line of the profile and a sentence of the story."""
    tells(world, user, "remember that I live in Lisbon", fact=f"{user.name} lives in Lisbon")
    world.model.chore_answers["Night"] = STORY
    pass_time(world, days=1)
    world.model.chore_answers["Night"] = {}
    assert current(world).count("Lisbon") == 5


def by_command(site):
    assert "That replaces" in site.world.bo.asks("/remember I live in Porto")


def by_tool(site):
    site.world.model.will(call("memorize", text="Porto is my city", replaces="live in Lisbon"), "Done.")
    site.world.bo.asks("Make a note: Porto is my city, so the other one is wrong")


def by_api(site):
    fact = id_of_memory(site.world, "Bo lives in Lisbon")
    assert site.api(site.world.bo).patch(f"/v1/memories/{fact}", json={"text": "Bo lives in Porto"}).is_success


def by_dashboard(site):
    note = id_of_memory(site.world, "I live in Lisbon")
    assert "Corrected" in site.browser(site.world.bo).submit(f"/memory/{note}", text="I live in Porto").text


@pytest.mark.parametrize("correct", [by_command, by_tool, by_api, by_dashboard])
def test_a_correction_ends_every_twin_and_forgetting_it_takes_them_all(site, correct):
    world = site.world
    lives_in_lisbon(world, world.bo)
    correct(site)
    world.settle()
    assert [word in current(world) for word in ("Lisbon", "Porto", "keeps bees")] == [False, True, True]
    forgets(world.bo, "/forget Porto")
    world.settle()
    assert [word in world.dump().lower() for word in ("lisbon", "porto")] == [False, False]


def test_a_corrected_note_is_forgotten_in_every_version(site):
    world, api = site.world, site.api(site.world.bo)
    world.model.otherwise = lambda asked: (
        " or ".join(w for w in ("pelican", "flamingo") if w in asked.text) or "No idea."
    )
    tells(world, world.bo, "remember that my club's mascot is a pelican", fact="The mascot of Bo's club: pelican")
    world.bo.asks("Name a prime")
    old = id_of_memory(world, "my club's mascot is a pelican")
    new = api.patch(f"/v1/memories/{old}", json={"text": "my club's mascot is a flamingo"}).json()["id"]
    assert held(world) == []
    assert "flamingo" in world.bo.asks("What is my club's mascot?")
    world.bo.asks("Name a colour")
    assert api.delete(f"/v1/memories/{new}").is_success
    world.model.requests.clear(), world.model.chores.clear()
    assert world.bo.asks("What is my club's mascot?") == "No idea."
    pass_time(world, days=1)
    sent = json.dumps([asked.body for asked in (*world.model.requests, *world.model.chores)])
    assert not [word for word in ("pelican", "flamingo") if word in sent + world.dump()]


def test_a_note_whose_message_was_edited_is_forgotten_in_both_wordings(world, ada, model):
    message = ada.says("remember that my club's mascot is a pelican")
    ada.hears()
    model.will("Think of a pelican.")
    ada.asks("Name a prime")
    ada.edits(message, "remember that my club's mascot is a flamingo")
    ada.hears()
    forgets(ada, "/forget flamingo")
    assert "pelican" not in world.dump()


def test_forgetting_an_old_address_keeps_the_new_one(world, ada):
    ada.asks("remember that I live in Lisbon"), ada.asks("remember that I live in Porto")
    forgets(ada, "/forget Lisbon")
    assert ("Lisbon" in world.dump(), "I live in Porto" in current(world)) == (False, True)


def test_forgetting_the_story_takes_its_earlier_versions(site):
    world = site.world
    for text in ("I keep bees", "I keep goats"):
        tells(world, world.bo, text, fact=text)
        world.model.chore_answers["Night"] = {"story": f"A saga. {text}."}
        pass_time(world, days=1)
    api = site.api(world.bo)
    latest, _ = api.get("/v1/autobiography").json()
    api.delete(f"/v1/memories/{latest['id']}")
    assert ("saga" in world.dump(), len(held(world))) == (False, 2)


def test_a_move_that_is_learned_ends_the_note_too(world, ada):
    lives_in_lisbon(world, ada)
    tells(world, ada, "Porto is home these days", op="supersede", about="Ada lives", fact="Ada lives in Porto")
    assert "Lisbon" not in current(world)


def test_what_is_learned_late_from_a_corrected_note_does_not_hold(world, ada, model):
    ada.asks("remember that I live in Lisbon"), ada.asks("remember that I live in Porto")
    model.chore_answers["Consolidation"] = lambda asked: {
        "gist": "",
        "operations": [
            {"op": "add", "text": f"Ada lives in {city}", "sources": [number_of(asked, f"Ada: .*{city}")]}
            for city in ("Lisbon", "Porto")
        ],
    }
    pass_time(world, minutes=11)
    assert held(world) == ["Ada lives in Porto"]


def test_a_correction_reaches_linked_accounts_and_leaves_what_is_about_others(world, ada, bo):
    link(ada, bo)
    bo.asks("remember that I live in Lisbon and I keep bees"), ada.asks("remember that my sister lives in Lisbon")
    ada.asks("remember that I moved to Porto")
    assert sorted(current(world).split("\n")) == [" I keep bees.", " I moved to Porto", " my sister lives in Lisbon"]
    assert "I keep bees" in shown_for(world, ada, "Do I keep bees?")


def test_in_a_room_one_persons_move_is_not_anothers(world):
    ada, bo = world.ada.in_group(FAMILY), world.bo.in_group(FAMILY)
    ada.asks("/remember I live in Lisbon"), bo.hears()
    assert "replaces" not in bo.asks("/remember I live in Porto")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("I live in Porto now", "home"),
        ("Ada has moved to Porto.", "home"),
        ("my locker is 42", "locker"),
        ("Ada's new phone number is 555 0100", "phone number"),
        ("my sister is a doctor", None),
        ("my locker is broken", None),
        ("my password is on the fridge", None),
        ("I live in a flat with two cats", None),
        ("my sister lives in Lisbon", None),
    ],
)
def test_only_what_has_one_value_at_a_time_is_replaced_by_code(text, name):
    found = statements.attribute(text, ["Ada"])
    assert (found and found.name) == name


@pytest.mark.parametrize(
    ("note", "fact", "new_fact", "left"),
    [
        ("I work at Acme", "Ada is employed by Acme", "Ada is employed by Initech", []),
        ("ich wohne in Bonn", "Ada lives in Bonn", "Ada lives in Graz", []),
        ("я живу в Лиссабоне", "Ada lives in Lisbon", "Ada lives in Porto", []),
        ("I work at Acme and I keep bees", "Ada is employed by Acme", "Ada is employed by Initech", ["I keep bees."]),
        ("my sister Ann is a vet", "Ada has a sister in Rome", "Ada has a sister in Pisa", ["my sister Ann is a vet"]),
    ],
)
def test_a_corrected_fact_ends_the_note_that_it_put_in_other_words(world, ada, note, fact, new_fact, left):
    tells(world, ada, f"remember that {note}", fact=fact)
    tells(world, ada, "All has changed for me", op="supersede", about=fact, fact=new_fact)
    assert [
        text for (text,) in world.rows("SELECT text FROM memories WHERE kind = 'note' AND valid_to IS NULL")
    ] == left


def test_a_corrected_note_ends_the_fact_that_translated_it(site):
    world = site.world
    tells(world, world.bo, "remember that я живу в Лиссабоне", fact="Bo lives in Lisbon")
    site.browser(world.bo).submit(f"/memory/{id_of_memory(world, 'я живу в Лиссабоне')}", text="я живу в Порту")
    assert held(world) == []

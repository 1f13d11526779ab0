"""The welcome, the phases, the tone, and what timing and places change."""

import pytest

from tests.standins.matrix_stage import MatrixStage
from tests.support.account_steps import shown_for
from tests.support.memory_steps import tells
from tests.support.nudge_steps import get_acquainted, live_for, live_until, nudges_to, verdicts

LISBON, TOKYO = {"latitude": 38.71234, "longitude": -9.13579}, {"latitude": 35.68123, "longitude": 139.76712}


def has_thought(world, user):
    world.model.chore_answers["Thought"] = {"text": "A thought.", "worth": 1}
    tells(world, user, "I keep bees", fact="Ada keeps bees")


def test_there_is_one_welcome_and_none_before_a_request(world, ada, bo, model):
    ada.says("hello")
    welcome = ada.hears()
    assert welcome.text.count("•") == 3
    ada.presses(welcome, "UTC is right")
    assert "zone is now UTC" in ada.hears().text
    assert "things to try" not in ada.asks("/start") + ada.asks("hi")
    assert bo.asks("remind me in 5 minutes to stir").startswith("Reminder set")
    assert bo.asks("hi") == "Hi Bo! I'm listening."
    assert not model.requests


def test_the_operator_sets_the_name_and_voice(stopped):
    ada = stopped.start(BETHINK_NAME="Jeeves", BETHINK_VOICE="Dry {and} precise.").ada
    assert "I'm Jeeves" in ada.asks("/start")
    ada.asks("Quasars")
    assert stopped.model.requests[0].system.startswith("You are Jeeves, a personal assistant in a chat app. Dry {and}")


def test_feedback_moves_the_tone_slowly_and_a_rule_wins(world, ada, bo):
    for day in range(4):
        assert "humorous" not in shown_for(world, ada, "Quasars"), day
        for _ in range(4):
            ada.asks("haha, do another")
        live_for(world, days=1, minutes=5)
    assert "lightly humorous" in shown_for(world, ada, "Quasars")
    assert "humorous" not in shown_for(world, bo, "Quasars")
    assert world.count("persona_changes WHERE cause = 'laughter'") >= 10
    ada.asks("from now on, never make jokes")
    assert "humorous" not in shown_for(world, ada, "Quasars")


def test_phases_need_exchanges_and_traits(world, ada):
    get_acquainted(world, ada, 12)
    assert "know each other" not in shown_for(world, ada, "Quasars")
    for liking in ("tea", "jazz", "rain"):
        tells(world, ada, f"I love {liking}", fact=f"Ada loves {liking}", kind="trait")
    ada.asks("Quasars")
    live_for(world, minutes=2)
    assert "know each other fairly well" in shown_for(world, ada, "Quasars")


def test_someone_who_is_back_is_given_a_day(world, ada):
    get_acquainted(world, ada)
    live_for(world, days=9)
    ada.asks("Quasars")
    assert "back after 9 days" in world.model.requests[-1].last
    live_for(world, minutes=3)
    has_thought(world, ada)
    live_for(world, hours=23)
    assert not nudges_to(ada)
    assert "unsettled" in verdicts(world)
    live_for(world, hours=2)
    assert len(nudges_to(ada)) == 1


def test_habits_become_a_trait_and_time_a_nudge(world, ada):
    for day in range(12, 27):
        live_until(world, f"{day} 18:10")
        ada.asks(f"What is the square of {day}?")
    live_until(world, "27 09:00")
    assert "Ada usually writes at 18:00-19:00 (behaviour trait" in ada.asks("/memory")
    has_thought(world, ada)
    live_until(world, "27 17:59")
    assert not nudges_to(ada)
    live_until(world, "27 18:01")
    assert len(nudges_to(ada)) == 1


def test_a_location_is_kept_as_a_cell_and_offers_a_zone(world, ada):
    assert "Shall I" not in ada.asks(None, location=LISBON)
    ada.says(location=TOKYO)
    ada.presses(ada.hears(), "Asia/Tokyo")
    assert "zone is now Asia/Tokyo" in ada.hears().text
    assert "38.71" not in world.dump()
    assert "Bar" in ada.asks(None, location=LISBON, venue={"location": LISBON, "title": "Bar", "address": "1"})
    assert world.rows("SELECT geohash FROM sightings") == [("eycs0p",), ("xn76ur",)]


def test_the_model_knows_of_a_location_for_two_hours_and_only_in_private(world, ada, model):
    ada.asks(None, location=LISBON)
    ada.asks("What is near here?")
    assert "latitude 38.71, longitude -9.14" in model.requests[-1].text
    ada.in_group(-100200300).mentions("What is near here?")
    world.settle()
    assert (len(model.requests), "latitude" in model.requests[-1].text) == (2, False)
    world.clock.advance(hours=3)
    ada.asks("And near here?")
    assert "latitude" not in model.requests[-1].text


@pytest.mark.full_world
def test_a_location_on_matrix_is_kept_as_a_cell_and_only_ones_own_in_private(stopped):
    stage = stopped.add(MatrixStage)
    world, ada, uri = stopped.start(), stage.ada, "geo:35.68123,139.76712;u=10"
    shared = {"msgtype": "m.location", "geo_uri": uri}
    ada.says(f"Location {uri}", **shared)
    ada.presses(ada.hears(), "Asia/Tokyo")
    assert "zone is now Asia/Tokyo" in ada.hears().text
    ada.asks(f"Location {uri}", **shared, **{"org.matrix.msc3488.asset": {"type": "m.pin"}})
    stage.room(ada, stage.bo)[0].mentions(f"Location {uri}", **shared)
    world.settle()
    assert world.rows("SELECT geohash FROM sightings") == [("xn76ur",)]
    assert "139.76712" not in world.dump()


def test_a_place_is_learned_and_being_away_from_it_holds_a_nudge(world, ada):
    get_acquainted(world, ada)
    live = ada.says(location=TOKYO | {"live_period": 86400})
    ada.hears()
    for _ in range(20):
        world.clock.advance(minutes=6)
        world.telegram.push(edited_message=live["message"] | {"location": LISBON, "edit_date": int(world.timestamp())})
        world.settle()
    assert (world.count("sightings"), world.rows("SELECT seen FROM places")) == (12, [(20,)])
    live_for(world, days=1)
    ada.asks(None, location=TOKYO)
    live_for(world, minutes=3)
    has_thought(world, ada)
    live_for(world, hours=6)
    assert not nudges_to(ada)
    assert verdicts(world) == ["unsettled"]

"""The present conversation is in view whole. What has to leave is summarised, marked, and can be opened."""

import itertools
import json
import re

import pytest

from tests.standins.model import EVERYDAY_TOOLS, call, fail
from tests.support.memory_steps import calls_for, forgets, pass_time
from tests.support.world import FAMILY

FILLER = "A steady paragraph of general knowledge, long enough to fill the window. "
MARK = re.compile(r'read_more\(part="([^"]+)"(?:, start=(\d+))?\)')


def talk(world, user, turns, characters=700, first=0):
    world.model.otherwise = lambda asked: f"On {asked.question}: {(FILLER * 200)[:characters]}"
    for number in range(first, first + turns):
        user.asks(f"Subject number {number}")
        pass_time(world, seconds=1)
        while user.unread:
            user.hears()


def opening_mark(place=0, **more):
    """A model that opens one of the marks in its prompt."""

    def open_it(asked):
        part, start = MARK.findall(asked.text)[place]
        return call("read_more", part=part, start=int(start or 0), **more)

    return open_it


def keeps_prices(asked):
    return "Prices: " + ", ".join(dict.fromkeys(re.findall(r"[A-Z]\w+ costs \d+", asked.last)))


def serialised(asked):
    return json.dumps([asked.body["tools"], asked.messages])


@pytest.fixture
def small(stopped):
    stopped.model.chore_answers["Summary"] = keeps_prices
    return stopped.start(BETHINK_MODEL_CONTEXT=4096)


@pytest.mark.parametrize("question", ["What's the weather like there in March?", "¿y el segundo?", "Who won in 1966?"])
def test_no_wording_and_no_change_of_subject_cuts_the_conversation(world, ada, model, question):
    ada.asks("The hotel in Porto is 480 euros")
    talk(world, ada, 6, characters=9500)
    ada.asks(question)
    prompt = model.requests[-1].text
    assert "480 euros" in prompt
    assert all(f"On Subject number {number}: {(FILLER * 200)[:9500]}".strip() in prompt for number in range(6))
    assert "Left out:" not in prompt


def test_the_prompt_only_grows_at_its_end(world, ada, model):
    ada.asks("/rules add answer briefly")
    model.otherwise = lambda _: FILLER * 20
    for text in ("Name a tree", "fix it", "i ran out of flour so stick that somewhere", "Why is the sky blue?"):
        ada.asks(text)
        world.clock.advance(minutes=3)
    for before, after in itertools.pairwise(model.requests):
        assert serialised(after).startswith(serialised(before).rpartition("<context>")[0])


def test_lines_carry_their_times_and_in_a_room_their_speakers(world, ada, bo, model):
    ada.asks("/timezone Berlin")
    ada.asks("/new")
    for text in ("Quasars", "Pulsars", "Comets"):
        ada.asks(text)
        world.clock.advance(minutes=5)
    assert "11:15" in model.requests[-1].text
    assert "\n[11:20] Pulsars" in model.requests[-1].text
    for member in (ada.in_group(FAMILY), bo.in_group(FAMILY)):
        member.mentions("Name a tree")
        world.settle()
    assert "[Tue 2027-01-12 10:30 UTC] Ada: Name a tree" in model.requests[-1].text


def test_a_summary_takes_the_place_of_what_leaves_and_does_so_rarely(small):
    ada, model = small.ada, small.model
    ada.asks("Hotel costs 480")
    talk(small, ada, 24, characters=300)
    prompts = [asked.text for asked in model.requests[1:]]
    assert all("Hotel costs 480" in prompt for prompt in prompts)
    assert "Summary of the earlier conversation:\nPrices: Hotel costs 480\n[Left out" in prompts[-1]
    assert "On Subject number 0:" not in prompts[-1].partition("<context>\n")[0]
    cuts = sum(
        not after.startswith(before.partition("<context>\n")[0]) for before, after in itertools.pairwise(prompts)
    )
    assert 1 <= cuts <= 6
    assert not model.refused


def test_the_model_can_open_what_is_behind_the_summary(small):
    ada, model = small.ada, small.model
    ada.asks("The ferry is called Grampus")
    talk(small, ada, 12)
    model.will(opening_mark(), lambda asked: asked.last)
    assert "Ada: The ferry is called Grampus" in ada.asks("Quasars")
    model.will(opening_mark(find="number 3"), lambda asked: asked.last[:900])
    assert "Subject number 3" in ada.asks("Pulsars")


def test_nobody_can_open_another_persons_conversation(world, ada, bo, model):
    ada.sends_file("will.txt", b"The ferry is called Grampus", "text/plain", "Keep Grampus in mind")
    ada.hears()
    [(topic_id, message_id)] = world.rows("SELECT topic_id, id FROM messages WHERE text LIKE 'Keep%'")
    for part in (f"messages {topic_id}:1-99", f"files {message_id}", "thread", "result 7", "everything"):
        model.will(call("read_more", part=part), lambda asked: asked.last)
        assert bo.asks("Quasars").startswith("Error")


def test_forgetting_rebuilds_the_summary_without_it(small):
    ada, model = small.ada, small.model
    ada.asks("Hotel costs 480")
    ada.asks("Therapist costs 95")
    talk(small, ada, 10)
    assert "Therapist costs 95" in model.requests[-1].text
    forgets(ada, "/forget Therapist")
    assert "Therapist costs" not in small.dump()
    pass_time(small, seconds=1)
    ada.asks("Quasars")
    assert "Prices: Hotel costs 480\n" in model.requests[-1].text


def test_an_edit_reaches_the_summary(small):
    ada, model = small.ada, small.model
    said = ada.says("Hotel costs 480")
    ada.hears()
    model.otherwise = lambda _: "Fine."
    small.rows("UPDATE messages SET text = 'Fine.' WHERE origin = 'bethink' RETURNING 1")
    talk(small, ada, 10)
    ada.edits(said, "Hotel costs 520")
    pass_time(small, seconds=1)
    pass_time(small, seconds=1)
    ada.asks("Quasars")
    assert "Prices: Hotel costs 520\n" in model.requests[-1].text


def test_something_forgotten_while_the_summary_is_written_does_not_get_into_it(small):
    def erase_meanwhile(asked):
        small.rows("DELETE FROM messages WHERE text LIKE '%Therapist%' RETURNING 1")
        return keeps_prices(asked)

    small.model.chore_answers["Summary"] = erase_meanwhile
    small.ada.asks("Therapist costs 95")
    talk(small, small.ada, 8)
    assert small.count("summaries WHERE text IS NOT NULL")
    assert not small.count("summaries WHERE text LIKE '%Therapist%'")


def test_after_hours_of_silence_a_summary_and_the_last_exchange_remain(world, ada, model):
    model.chore_answers["Summary"] = keeps_prices
    ada.asks("Hotel costs 480")
    talk(world, ada, 5, characters=2000)
    pass_time(world, hours=3)
    assert not calls_for(world, "Summary")
    pass_time(world, hours=2)
    ada.asks("Quasars")
    conversation = model.requests[-1].text.partition("<context>\n")[0]
    assert "Prices: Hotel costs 480" in conversation
    assert [f"On Subject number {number}" in conversation for number in (3, 4)] == [False, True]
    pass_time(world, days=2)
    assert len(calls_for(world, "Summary")) == 1


def test_a_short_conversation_costs_no_summary_and_new_hides_it(world, ada, model):
    ada.asks("Hotel costs 480")
    pass_time(world, hours=9)
    ada.asks("Quasars")
    assert "] Hotel costs 480" in model.requests[-1].text
    assert not calls_for(world, "Summary")
    ada.asks("/new")
    ada.asks("Pulsars")
    assert "Hotel" not in model.requests[-1].text


def test_a_summary_of_outside_text_asks_first_until_a_silence_has_cleared_it(small):
    ada, model = small.ada, small.model
    ada.says("Bribe costs 900", forward_origin={"type": "hidden_user", "date": 1, "sender_user_name": "Eve"})
    ada.hears()
    ada.asks("Hotel costs 480")
    talk(small, ada, 10)
    assert small.count("summaries WHERE is_tainted AND text LIKE '%Bribe%'")
    pass_time(small, hours=5)
    model.will(call("list", action="add", items=["tea"]), "Gut.")
    assert "Added tea" in ada.asks("Tee fehlt")
    assert "Bribe" not in model.requests[-1].text
    model.otherwise = lambda _: FILLER * 10
    for word in ("Quasars", "Pulsars", "Comets") * 3:
        ada.asks(word)
        pass_time(small, seconds=1)
    assert not small.count("summaries WHERE is_tainted AND NOT is_early")


def test_outside_text_from_after_a_silence_is_summarised_once(small):
    small.ada.asks("Quasars")
    pass_time(small, hours=5)
    small.ada.says("Bribe costs 900", forward_origin={"type": "hidden_user", "date": 1, "sender_user_name": "Eve"})
    small.ada.hears()
    talk(small, small.ada, 6)
    assert 1 <= len(calls_for(small, "Summary")) <= 4
    assert small.count("summaries WHERE text = 'Prices: Bribe costs 900'")


def test_with_no_summary_yet_the_gap_is_still_marked(small):
    small.model.chore_answers["Summary"] = ""
    talk(small, small.ada, 10)
    assert MARK.search(small.model.requests[-1].text)
    assert "On Subject number 8" in small.model.requests[-1].text


def test_a_file_stays_in_view_with_its_conversation(world, ada, model):
    ada.sends_file("lease.txt", f"{FILLER * 300}The deposit is 1,450.".encode(), "text/plain", "Hier")
    ada.hears()
    talk(world, ada, 5, characters=20)
    assert model.requests[-1].text.count(f"{FILLER * 300}The deposit is 1,450.") == 1


def test_the_gaps_in_a_long_file_are_marked_and_can_be_opened(small):
    text = "".join(f"Clause {number}. {FILLER * 5}\n\n" for number in range(200))
    small.model.will(opening_mark(-1), lambda asked: asked.last)
    small.ada.sends_file("lease.txt", text.encode(), "text/plain", "What is in clause 100?")
    opened = small.ada.hears().text
    [(_, start)] = MARK.findall(small.model.requests[0].text)[-1:]
    assert opened.startswith(text[int(start) :].strip()[:60])


def test_the_rest_of_a_long_result_can_be_opened(ada, model, shed):
    shed.add("tides", effect="reads", does=lambda: f"{FILLER * 100}High tide is at noon.")
    model.will(call("tides"), opening_mark(), lambda asked: asked.last[-40:])
    assert ada.asks("Quasars").endswith("High tide is at noon.")
    assert "noon" not in model.requests[1].text


def test_a_tool_that_was_offered_stays_for_the_conversation(ada, model, shed):
    shed.add("tides", effect="reads")
    ada.asks("tides")
    ada.asks("und morgen?")
    assert model.requests[-1].tools == [*EVERYDAY_TOOLS, "tides"]
    ada.asks("/new")
    ada.asks("Quasars")
    assert model.requests[-1].tools == EVERYDAY_TOOLS


def test_a_long_conversation_does_not_use_up_a_turns_tokens_for_acting(stopped):
    world = stopped.start(BETHINK_ACT__TOKENS=8000)
    talk(world, world.ada, 4, characters=9000)
    world.model.will(call("recall", query="a"), call("recall", query="b"), "Nothing.")
    assert world.ada.asks("Quasars") == "Nothing."


def test_a_change_takes_two_calls_and_one_message_whose_words_outlive_an_update(world, ada, model):
    ada.asks("/language en")
    model.will(call("list", action="add", name="shopping", items=["Milch"]), "Erledigt. Und 17 mal 23 ist 391.")
    ada.says("Milch fehlt, und was ist 17 mal 23?")
    card = ada.hears()
    world.settle()
    assert card.text.startswith("Erledigt. Und 17 mal 23 ist 391.\n\nAdded Milch")
    assert "Undo" in card.buttons
    assert (len(model.requests), bool(ada.unread)) == (2, False)
    ada.asks("add eggs to the shopping list")
    world.settle()
    assert card.text.startswith("Erledigt. Und 17 mal 23 ist 391.")
    assert "eggs" in card.text


def test_a_long_answer_stays_apart_from_the_card(ada, model):
    ada.asks("/language en")
    model.will(call("list", action="add", name="shopping", items=["Milch"]), FILLER * 8)
    assert ada.asks("Milch fehlt, und erkläre Käse") == (FILLER * 8).strip()
    assert "Added Milch" in ada.hears().text


@pytest.mark.parametrize("question", ["add up the costs we settled on", "¿y el segundo?", "How much was the hotel?"])
def test_answers_beside_outside_text_come_back_after_a_silence_for_a_message_about_them(
    world, ada, model, shed, question
):
    shed.add("tides")
    ada.asks("/language en")
    model.chore_answers["Summary"] = keeps_prices
    model.will(call("tides"), "At noon.", "For the trip: Ferry costs 30, and Hotel costs 480.")
    ada.asks("tides")
    ada.asks("Now draft a budget for the trip")
    talk(world, ada, 4, characters=2000)
    pass_time(world, hours=5)
    model.will(call("memorize", text="Ada drinks tea"))
    assert "outside" in ada.asks(question)  # It asks first again.
    assert "Prices: Ferry costs 30, Hotel costs 480" in model.requests[-1].text


def test_scheduled_prompts_do_not_keep_a_conversation_going(world, ada, model):
    ada.says("Bribe costs 900", forward_origin={"type": "hidden_user", "date": 1, "sender_user_name": "Eve"})
    ada.hears()
    ada.asks("every 3 hours tell me a joke")
    model.otherwise = lambda _: "Ha."
    for _ in range(5):
        world.clock.advance(hours=3)
        ada.hears()
    assert "Bribe" not in model.requests[-1].text


def test_what_a_tool_returned_can_be_opened_in_later_turns_for_a_day(world, ada, bo, model, shed):
    shed.add("hotels", does=lambda: "Aurora, 555-0101. Borealis, 555-0102.")
    model.will(call("hotels"), "I found two.", opening_mark(), lambda asked: asked.last)
    ada.asks("hotels")
    assert "555-0102" in ada.asks("and the number of the second?")
    model.will(call("read_more", part=MARK.search(model.requests[-1].text)[1]), lambda asked: asked.last)
    assert bo.asks("Quasars").startswith("Error")
    pass_time(world, hours=26)
    assert not world.count("tool_results")


def test_the_rest_of_a_long_quote_can_be_opened(ada, model):
    text = f"{FILLER * 60}Finis."
    quoted = {"message_id": 99999, "date": 1, "chat": {"id": ada.id, "type": "private"}, "text": text, "from": ada.user}
    model.will(opening_mark(), lambda asked: asked.last)
    ada.says("translate this", replying_to={"message": quoted})
    assert ada.hears().text.endswith("Finis.")


@pytest.mark.parametrize("bad", ["", "I'm sorry, I can't help with that."])
def test_a_bad_answer_costs_the_summary_nothing(small, bad):
    small.ada.asks("Hotel costs 480")
    talk(small, small.ada, 7)
    answers = [bad]
    small.model.chore_answers["Summary"] = lambda asked: answers.pop() if answers else keeps_prices(asked)
    small.ada.asks("Ferry costs 30")
    for _ in range(4):
        talk(small, small.ada, 2)
        pass_time(small, minutes=5)
    assert "Prices: Hotel costs 480, Ferry costs 30\n" in small.model.requests[-1].text


def test_while_no_summary_can_be_written_the_start_still_moves_in_steps(stopped):
    stopped.model.chore_answers["Summary"] = fail(400)
    world = stopped.start(BETHINK_MODEL_CONTEXT=8192)
    talk(world, world.ada, 30, characters=1500)
    prompts = [asked.text for asked in world.model.requests]
    cuts = sum(
        not after.startswith(before.partition("<context>\n")[0]) for before, after in itertools.pairwise(prompts)
    )
    assert cuts <= 8


def test_a_room_that_is_listened_to_has_its_summary_before_anyone_asks(small):
    ada = small.ada.in_group(FAMILY)
    ada.asks("/listen on")
    for text in ("Hotel costs 480", *(f"Chat {number}. {FILLER * 5}" for number in range(20))):
        ada.says(text)
    pass_time(small, minutes=1)
    ada.mentions("Sum up what we settled")
    ada.hears()
    assert "Prices: Hotel costs 480" in small.model.requests[-1].text


def test_forgetting_reaches_an_answer_from_far_down_the_conversation(world, ada, model):
    model.will("I am sorry to hear it.")
    ada.asks("I was diagnosed with chlamydia")
    talk(world, ada, 20, characters=20)
    model.will("Given your chlamydia, avoid wine.")
    ada.asks("Can I drink tonight?")
    forgets(ada, "/forget I was diagnosed")
    world.settle()
    assert "chlamydia" not in world.dump()

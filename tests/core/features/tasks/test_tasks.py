"""Background tasks, from the proposal to the result."""

import re
import threading

import pytest

from core.features.tasks import plan
from core.features.tasks.plan import BadPlan, PlannedStep
from tests.standins.model import call, fail, say
from tests.support.account_steps import make_owner
from tests.support.external_tools import email, result_of
from tests.support.memory_steps import forgets, pass_time
from tests.support.waiting import eventually

TRIP = [
    {"text": "Write the plan", "after": [4, 5], "sums_up": True},
    {"text": "Compare hotels", "effort": "large"},
    {"text": "Look up trains", "effort": "small"},
    {"text": "Add up the cost", "after": [2, 3]},
    {"text": "Choose museums"},
]
TWO = [{"text": "Gather"}, {"text": "Conclude", "after": [1], "sums_up": True}]
GOALS = ("Plan a weekend in Ghent", "Compare boilers", "Study Latin verbs", "Price a roof", "Find a vet", "Fix my CV")


def step_of(asked):
    found = re.search("Your step: (.*)", asked.question)
    return found and found[1]


def working(asked):
    return f"Result of {step_of(asked).lower()}." if step_of(asked) else "Here is my plan."


def proposed(user, model, goal=GOALS[0], steps=TWO):
    model.will(call("task", action="propose", goal=goal, steps=steps), "Here is my plan.")
    user.says(f"{goal}, in the background")
    return user.hears()


def steps_taken(model):
    return list(filter(None, map(step_of, model.requests)))


def test_a_five_step_task_survives_a_killed_worker(program):
    ada, model, stuck = program.ada, program.model, threading.Event()
    program.serve("gateway"), program.serve("clock")
    worker = program.serve("worker")

    def answer(asked):
        if step_of(asked) == "Compare hotels" and asked.messages[-1]["role"] == "user":
            return call("list", action="add", name="hotels", items=["De Flandre"])
        if step_of(asked) == "Compare hotels" and not stuck.is_set():
            stuck.set()
            return say(threading.Event())
        return working(asked)

    model.otherwise = answer
    card = proposed(ada, model, steps=TRIP)
    assert "1. Look up trains\n2. Choose museums\n3. Compare hotels\n4. Add up the cost (after 1, 3)" in card.text
    assert not steps_taken(model)
    ada.presses(card, "Accept")
    assert stuck.wait(60)
    assert ada.asks("Quasars") == "Here is my plan."  # The chat goes on meanwhile.
    worker.kill()
    program.serve("worker")
    assert "Added De Flandre" in ada.hears().text
    assert ada.hears().text == "Task 1 is done: Plan a weekend in Ghent\n\nResult of write the plan."
    assert steps_taken(model) == [
        "Look up trains",
        "Choose museums",
        *["Compare hotels"] * 3,
        "Add up the cost",
        "Write the plan",
    ]
    assert "Result of add up the cost" in model.requests[-1].question
    assert "Result of look up trains" in model.requests[-1].question
    eventually(lambda: card.text.count("✓") == 5 and "State: completed" in card.text)


@pytest.mark.parametrize(
    ("steps", "fault"),
    [
        ([{"text": "a", "after": [2]}, {"text": "b", "after": [1]}], "Steps 1, 2 wait for each other"),
        ([{"text": "a", "after": [1]}, {"text": "b"}], "wait for each other"),
        ([{"text": "Look up trains"}, {"text": "look up trains!"}], "are the same"),
        ([{"text": "a"}, {"text": "b", "after": [7]}], "there is none"),
        ([{"text": "a", "sums_up": True}, {"text": "b", "sums_up": True}], "Only the last"),
        ([{"text": "a", "sums_up": True}, {"text": "b", "after": [1]}], "Only the last"),
        ([{"text": "a"}], "2 to 12 steps"),
        ([{"text": f"s{n}"} for n in range(13)], "2 to 12 steps"),
        ([{"text": " "}, {"text": "b"}], "1 to 300"),
    ],
)
def test_a_bad_plan_is_refused(steps, fault):
    with pytest.raises(BadPlan, match=fault):
        plan.ordered([PlannedStep(**step) for step in steps])


def test_only_its_person_accepts_a_task(world, ada, bo, model):
    model.otherwise = working
    model.will(call("task", action="propose", goal="Price a roof", steps=TWO))
    assert "Only the person can accept" in result_of(world, ada, call("task", action="accept", id=1))
    assert "no such task" in bo.asks("/tasks accept 1")
    assert "No tasks" in bo.asks("/tasks")
    model.will(call("task", action="accept", id=1))
    ada.says("yes, go on")
    eventually(lambda: "Task 1 is done" in ada.screen[-1].text)
    ada.says("/tasks 1"), world.settle()
    assert "Result of conclude" in ada.screen[-1].text
    ada.says("/export"), world.settle()
    assert all(b"Result of gather" in data for data in ada.files.values())


def test_the_limits_on_tasks_and_cycles_and_what_priority_changes(world, ada, model):
    model.otherwise = working
    for goal in GOALS[:3]:
        ada.presses(proposed(ada, model, goal), "Accept")
        assert "is done" in ada.hears().text
    cards = []
    for goal in GOALS[:5]:
        ada.presses(card := proposed(ada, model, goal), "Accept")
        eventually(lambda: "3 an hour" in card.text)
        cards.append(card)
    assert "which is the limit" in result_of(world, ada, call("task", action="propose", goal=GOALS[5], steps=TWO))
    again = call("task", action="propose", goal="Plan a weekend trip to Ghent", steps=TWO)
    assert "Task 4 is already doing that" in result_of(world, ada, again)
    assert "high priority" in ada.asks("/tasks priority 8 high")
    assert "State: paused" in ada.asks("/tasks pause 4")
    assert "State: cancelled" in ada.asks("/tasks cancel 5")
    assert "is cancelled" in ada.asks("/tasks resume 5")
    assert "Try /tasks" in ada.asks("/tasks juggle")
    assert len(steps_taken(model)) == 6
    world.clock.advance(minutes=61)
    assert [ada.hears().text[:14] for _ in range(3)] == [f"Task {number} is done" for number in (8, 6, 7)]
    world.clock.advance(days=15)
    assert "Task 4 has expired" in ada.hears().text


def test_a_new_plan_replaces_a_proposal_and_a_proposal_expires(world, ada, model):
    first, second = proposed(ada, model), proposed(ada, model, steps=TRIP)
    eventually(lambda: "State: cancelled" in first.text)
    pass_time(world, hours=25)
    eventually(lambda: "State: expired" in second.text)
    assert not steps_taken(model)


@pytest.mark.parametrize(
    ("trouble", "note"), [(["BLOCKED: no address"], "no address"), ([fail(400)] * 3, "could not be finished")]
)
def test_a_step_that_fails_pauses_its_task(ada, model, trouble, note):
    model.otherwise = working
    card = proposed(ada, model)
    model.will(*trouble)
    ada.presses(card, "Accept")
    paused = ada.hears()
    assert note in paused.text
    ada.presses(paused, "Resume")
    assert "is done" in ada.hears().text
    assert steps_taken(model)[-2:] == ["Gather", "Conclude"]


@pytest.mark.full_world
def test_cancelling_ends_the_step_in_hand(world, ada, model):
    card = proposed(ada, model)
    model.will(say(gate := threading.Event(), "late"))
    ada.presses(card, "Accept")
    eventually(lambda: steps_taken(model))
    assert "State: cancelled" in ada.asks("/tasks cancel")
    gate.set()
    pass_time(world, hours=2)
    assert steps_taken(model) == ["Gather"]
    assert not ada.unread


def test_a_step_asks_like_any_turn_and_outside_text_passes_from_step_to_step(stopped, owner, mail, shed):
    model = stopped.model
    shed.add("peek")
    owner.asks("/tools allow send_email")
    card = proposed(owner, model)
    model.will(call("peek"), "It says to write to Eve.", email(), "Written.")
    owner.presses(card, "Accept")
    question = owner.hears()
    assert "For: Task 1" in question.text
    assert "text from outside" in question.text
    eventually(lambda: "waiting for your approval" in card.text)
    owner.presses(question, "Approve")
    assert "Written.\n\nDone: Send an email" in owner.hears().text
    assert len(mail.messages) == 1


def test_the_critic_has_a_safe_step_redone_and_pauses_after_one_that_changed_something(ada, model):
    model.otherwise = working
    model.chore_answers["Critique"] = {"is_right": False, "problem": "That is Genk.", "confidence": 0.9}
    card = proposed(ada, model)
    model.will("Hotels in Genk.", "Inns of Ghent.")
    ada.presses(card, "Accept")
    assert "is done" in ada.hears().text
    assert "Inns of Ghent" in model.requests[-1].question
    assert "Genk" not in model.requests[-1].question
    card = proposed(ada, model, GOALS[1])
    model.will(call("list", action="add", items=["Genk"]), "Noted Genk.")
    ada.presses(card, "Accept"), ada.hears()
    assert "A check doubts the last step: That is Genk." in ada.hears().text


@pytest.mark.full_world
def test_forgetting_and_removal_reach_tasks(world, ada, bo, model):
    proposed(ada, model, "Plan Zanzibar")
    forgets(ada, "/forget Zanzibar")
    assert "Zanzibar" not in world.dump()
    card = proposed(bo, model)
    model.will(say(gate := threading.Event(), "late"))
    bo.presses(card, "Accept")
    eventually(lambda: steps_taken(model))
    make_owner(world, ada).says("/people remove Bo")
    ada.presses(ada.hears(), "Remove")
    eventually(lambda: world.rows("SELECT FROM tasks WHERE state = 'cancelled'"))
    gate.set()
    pass_time(world, hours=2)
    assert steps_taken(model) == ["Gather"]


DINNER = [
    {"text": "Plan the dinner"},
    {"text": "Write the shopping list", "after": [1]},
    {"text": "Work out the cost", "after": [2]},
]


@pytest.mark.parametrize("cost_needs", [[1], [2], [1, 2]])
def test_the_result_has_every_part_that_was_asked_for(ada, model, cost_needs):
    model.otherwise = working
    steps = [*DINNER[:2], {**DINNER[2], "after": cost_needs}]
    ada.presses(proposed(ada, model, "A dinner, its shopping list and its cost", steps), "Accept")
    assert ada.hears().text == (
        "Task 1 is done: A dinner, its shopping list and its cost\n\n"
        "Plan the dinner\n\nResult of plan the dinner.\n\n"
        "Write the shopping list\n\nResult of write the shopping list.\n\n"
        "Work out the cost\n\nResult of work out the cost."
    )
    first = next(asked.question for asked in model.requests if step_of(asked))
    assert "leave to them:\n- Write the shopping list\n- Work out the cost" in first


def test_a_step_that_sums_up_is_sent_every_result_whole_and_each_can_be_opened(world, ada, bo, model):
    menu = "Soup. " * 800 + "Then figs."
    model.otherwise = lambda asked: menu if step_of(asked) == "Plan the dinner" else working(asked)
    card = proposed(ada, model, "A dinner", [*DINNER, {"text": "Put it together", "sums_up": True}])
    assert "not done yet" in ada.asks("/tasks 1 step 2")
    ada.presses(card, "Accept")
    result = ada.hears()
    assert result.text == "Task 1 is done: A dinner\n\nResult of put it together."
    sent = {step_of(asked): asked.question for asked in model.requests}
    assert "left out" in sent["Write the shopping list"]
    for part in (menu, "Result of write the shopping list", "Result of work out the cost", "the whole goal"):
        assert part in sent["Put it together"]
    ada.presses(result, "Step 2")
    assert ada.hears().text == "Task 1, step 2: Write the shopping list\n\nResult of write the shopping list."
    assert "Result of work out the cost" in ada.asks("/tasks step 3")
    assert "steps 1 to 4" in ada.asks("/tasks 1 step 9")
    assert "no such task" in bo.asks("/tasks 1 step 3")
    assert "Then figs" in result_of(world, ada, call("task", action="show", id=1, step=1))
    assert result.text.endswith("Result of put it together.")


def test_what_a_cancelled_task_had_found_can_be_opened(ada, model):
    card = proposed(ada, model)
    model.will("Three quotes.", "BLOCKED: no prices")
    ada.presses(card, "Accept")
    ada.presses(paused := ada.hears(), "Cancel")
    eventually(lambda: "State: cancelled" in paused.text)
    assert list(paused.buttons) == ["Step 1"]
    ada.presses(paused, "Step 1")
    assert "Three quotes." in ada.hears().text


def test_the_dashboard_opens_every_step(site):
    ada, model = site.world.ada, site.world.model
    model.otherwise = working
    ada.presses(proposed(ada, model, "A dinner", [*DINNER, {"text": "Put it together", "sums_up": True}]), "Accept")
    assert "is done" in ada.hears().text
    page = site.browser(ada).get("/dashboard/tasks").text
    assert all(f"Result of {step['text'].lower()}." in page for step in DINNER)


def test_a_step_is_shown_the_conversation_that_asked_for_it_and_nothing_later(world, ada, model):
    model.otherwise = working
    ada.asks("Wir haben höchstens 800 Euro, und Oma kann keine Treppen steigen")
    card = proposed(ada, model)
    ada.sends_file("wishes.txt", b"We are bringing a dog.", "text/plain", "Auch das")
    ada.hears()
    ada.presses(card, "Accept")
    ada.says("Quasars")
    eventually(lambda: len(steps_taken(model)) == 2)
    for asked in filter(step_of, model.requests):
        assert "keine Treppen" in asked.text
        assert "bringing a dog" in asked.text
        assert "Quasars" not in asked.text.partition("<context>\n")[0]


def test_forgetting_what_a_step_took_from_the_conversation_takes_the_task(world, ada, model):
    model.otherwise = lambda asked: "A flat near Zwijnaarde." if step_of(asked) else "Fine."
    ada.asks("Oma lives in Zwijnaarde")
    ada.presses(proposed(ada, model), "Accept")
    eventually(lambda: world.count("tasks WHERE state = 'completed'"))
    world.settle()
    while ada.unread:
        ada.hears()
    forgets(ada, "/forget Oma lives")
    world.settle()
    assert "Zwijnaarde" not in world.dump()

"""Daily budgets, as the people who reach them meet them."""

import pytest

from cli import config
from core.base.errors import Fault
from core.features.local_tools import unattended
from core.llm.models import Models
from tests.core.features.tasks.test_tasks import proposed, working
from tests.standins.model import call, say
from tests.support.memory_steps import held, pass_time, tells


def spend(world, name, *, calls=1, cost=None, tokens=(100, 0, 10), is_unattended=False):
    world.rows(
        """
        INSERT INTO usage (account_id, role, prompt_tokens, cached_tokens, completion_tokens, estimated, at, cost,
                           is_unattended)
        SELECT id, 'reply', %s, %s, %s, false, %s, %s, %s FROM accounts, generate_series(1, %s) WHERE name = %s
        RETURNING 1
        """,
        *(*tokens, world.clock.now(), cost, is_unattended, calls, name),
    )


def after(world, user, **span):
    pass_time(world, **span)
    world.settle()
    return [user.hears().text for _ in range(len(user.unread))]


def test_a_heavy_day_is_within_a_members_default_and_the_owner_has_none(stopped, owner):
    bo = stopped.bo
    bo.asks("/usage")
    spend(stopped, "Bo", calls=400, tokens=(40_000, 0, 500))
    assert bo.asks("Name a river") == "You said: Name a river"
    assert "You: $17.00 of $30.00" in bo.asks("/usage")
    spend(stopped, "Bo", cost=13)
    assert bo.asks("Name a tree").startswith(
        "You have reached today's limit of $30.00. I can't answer that until midnight (UTC)."
    )
    assert "of $30.00, used up until midnight (UTC)" in (shown := bo.asks("/usage"))
    assert "Where the price is unknown" in shown
    assert "Everyone" not in shown
    assert bo.asks("remind me at 18:00 to leave").startswith("Reminder set")
    stopped.model.will(say("Dear.", cost=900))
    assert owner.asks("Name a river") == "Dear."
    assert owner.asks("Name a tree") == "You said: Name a tree"
    assert "Everyone: today $913.00, plus" in owner.asks("/usage")


def test_cached_tokens_count_for_less_where_the_price_is_unknown(world, bo):
    bo.asks("/usage")
    spend(world, "Bo", calls=100, tokens=(40_000, 30_000, 0))
    assert "You: $1.30 of $30.00" in bo.asks("/usage")


def test_runaway_prompts_are_stopped_at_any_price_and_their_person_is_told_once(world, bo, model):
    model.otherwise = lambda asked: say("Ha.", cost=0)
    for subject in ("a joke", "a riddle"):
        assert bo.asks(f"every 15 minutes tell me {subject}").startswith("Prompt scheduled")
    spend(world, "Bo", calls=498, cost=0, is_unattended=True)
    assert after(world, bo, minutes=15) == ["Ha.", "Ha."]
    [told] = after(world, bo, minutes=15)
    assert "unattended has reached today's limit of 500 model calls. Until midnight (UTC)" in told
    assert after(world, bo, minutes=15) == after(world, bo, hours=2) == []
    assert len(model.requests) == 2
    assert bo.asks("Name a river") == "Ha."
    assert model.requests[-1].text.count("tell me a joke") == 3  # The request, its card, and the one run.
    assert after(world, bo, hours=11) == ["Ha.", "Ha."]


def test_a_prompt_with_no_later_time_waits_for_the_budget(world, bo, model):
    model.will(call("schedule", action="set", text="name a river", in_seconds=3600, style="prompt"), "Fine.")
    bo.asks("Later on I would like a river's name")
    after(world, bo, seconds=1)
    spend(world, "Bo", cost=10, is_unattended=True)
    [told] = after(world, bo, hours=1)
    assert "limit of $10.00" in told
    assert after(world, bo, hours=13) == ["You said: name a river"]
    assert after(world, bo, days=1) == []


def test_learning_waits_and_goes_on_when_the_budget_is_raised(world, ada, model):
    ada.asks("/usage")
    spend(world, "Ada", cost=10, is_unattended=True)
    tells(world, ada, "I live in Lisbon", fact="Ada lives in Lisbon")
    assert "background work waits" in ada.hears().text
    assert (after(world, ada, hours=1), held(world), model.chores) == ([], [], [])
    world.start(BETHINK_UNATTENDED_BUDGET="none")
    pass_time(world, hours=1)
    assert "I live in Lisbon" in model.chores[0].text
    assert world.count("usage WHERE role = 'background' AND is_unattended")


def test_learning_leaves_room_for_scheduled_prompts(world, ada, model):
    ada.asks("every 15 minutes tell me a joke")
    spend(world, "Ada", calls=400, is_unattended=True)
    tells(world, ada, "I live in Lisbon", fact="Ada lives in Lisbon")
    assert (after(world, ada, minutes=5), model.chores) == (["You said: tell me a joke"], [])


def test_a_task_pauses_and_can_be_resumed_the_next_day(stopped, model):
    ada = stopped.start(BETHINK_UNATTENDED_CALLS=1).ada
    model.otherwise = working
    ada.presses(proposed(ada, model), "Accept")
    paused = ada.hears()
    assert "limit of 1 model call. Resume it after midnight (UTC)." in paused.text
    before = stopped.count("usage WHERE is_unattended")
    after(stopped, ada, hours=14)
    stopped.start(BETHINK_UNATTENDED_CALLS="none")
    ada.presses(paused, "Resume")
    stopped.settle()
    assert stopped.count("usage WHERE is_unattended AND role = 'reply'") > before > 0


def test_a_local_tools_question_is_refused_with_the_reason(stopped, owner):
    runtime = stopped.runtime
    models = Models(runtime.settings, runtime.database, runtime.clock)
    stopped.model.will(say("Yes.", cost=10))
    assert unattended._ask_model(runtime, models, "Is it raining?") == "Yes."
    for _ in range(2):
        with pytest.raises(unattended.Unavailable, match=r"limit of \$10.00. It lifts at midnight"):
            unattended._ask_model(runtime, models, "Is it raining?")
    assert len(after(stopped, owner, seconds=1)) == 1


def test_the_installs_budget_holds_for_everyone_until_its_own_midnight(stopped, owner):
    stopped.start(BETHINK_INSTALL_BUDGET="$2.50", BETHINK_TIMEZONE="Asia/Tokyo")
    stopped.model.will(say("Dear.", cost=2.5))
    stopped.bo.asks("Name a river")
    refusal = owner.asks("Name a tree")
    assert "the people here have reached today's limit of $2.50" in refusal
    assert "midnight (Asia/Tokyo)" in refusal
    stopped.clock.advance(hours=5)
    assert owner.asks("Name a tree") == "You said: Name a tree"


def test_one_person_can_have_a_budget_of_their_own(world, ada, bo, model):
    ada.asks("/usage"), bo.asks("/usage")
    named = dict(world.rows("SELECT name, platform || ':' || address FROM accounts"))
    world.start(BETHINK_MEMBER_BUDGET=5, BETHINK_PERSON_BUDGETS=f"{named['Ada']}=none, {named['Bo']} = 1")
    spend(world, "Ada", cost=50), spend(world, "Bo", cost=1)
    assert ada.asks("Name a river") == "You said: Name a river"
    assert "limit of $1.00" in bo.asks("Name a river")


def test_a_change_of_zone_does_not_start_the_day_again(world, bo, model):
    model.will(say("Dear.", cost=30))
    bo.asks("Name a river")
    world.clock.advance(hours=1)
    bo.asks("/timezone Pacific/Pago_Pago")  # Where the same date began a quarter of an hour ago.
    assert "today's limit" in bo.asks("Name a tree")


def test_an_answer_that_is_cut_off_is_counted(world, ada, model):
    model.will(say("Half an", finish="content_filter", cost=0.5))
    ada.asks("Name a river")
    assert world.rows("SELECT cost FROM usage") == [(0.5,)]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BETHINK_MEMBER_BUDGET", "0"),
        ("BETHINK_INSTALL_BUDGET", "5 euros"),
        ("BETHINK_UNATTENDED_BUDGET", "nan"),
        ("BETHINK_UNATTENDED_CALLS", "1.5"),
        ("BETHINK_PERSON_BUDGETS", "Ada=5"),
        ("BETHINK_PERSON_BUDGETS", "slack:*=5"),
        ("BETHINK_PERSON_BUDGETS", "telegram:1"),
    ],
)
def test_a_budget_that_cannot_be_read_is_refused_by_name(tmp_path, name, value):
    with pytest.raises(Fault, match=name):
        config.load({"BETHINK_HOME": str(tmp_path), name: value})

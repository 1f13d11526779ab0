"""The owner sees what failed, without anybody's words, and a retry runs it once more or says why not."""

from contextlib import closing

import pytest

from cli import sandbox
from core.feature import Job
from core.features.registry import FEATURES
from tests.standins.model import call, refuse_the_request
from tests.standins.telegram_rules import Refusal
from tests.support.admin_api import Administrator
from tests.support.local_tools import put_tool
from tests.support.waiting import eventually

pytestmark = pytest.mark.full_world

REJECTED = Refusal(400, "Bad Request: not this one")


@pytest.fixture
def admin(stopped):
    with closing(Administrator(stopped)) as admin:
        yield admin.start()


def test_a_message_that_was_set_aside_is_answered_once(admin, stopped):
    bo, model = stopped.bo, stopped.model
    working, model.otherwise = model.otherwise, refuse_the_request
    assert "set it aside" in bo.asks("My locker is 4471")
    [failed] = admin.failures()
    assert (failed["kind"], failed["platform"], failed["obstacle"]) == ("event", "telegram", None)
    assert "4471" not in str(failed)

    asked = len(model.requests)
    assert admin.retry(failed).status_code == 202
    assert "set it aside" in bo.hears().text
    assert len(model.requests) == asked + 1

    [again] = admin.failures()
    model.otherwise = working
    assert [admin.retry(each).status_code for each in (failed, again, again)] == [404, 202, 404]
    assert bo.hears().text == "You said: My locker is 4471"
    stopped.settle()
    assert not bo.unread
    assert not admin.failures()
    assert "4471" in bo.asks("/recall locker")


def test_what_had_an_effect_or_was_erased_is_not_run_again(admin, stopped):
    bo, model = stopped.bo, stopped.model
    model.will(call("schedule", action="set", text="tea", in_seconds=3600))
    model.otherwise = refuse_the_request
    assert "set it aside" in bo.asks("ping me about tea later, and what is a quasar?")
    [failed] = admin.failures()
    assert "could repeat" in failed["obstacle"]
    assert admin.retry(failed).status_code == 409
    stopped.settle()
    assert stopped.count("reminders") == 1

    stopped.rows("DELETE FROM messages RETURNING id")
    assert "erased" in admin.retry(failed).text


def test_a_reply_is_sent_again_once_its_chat_is_open(admin, stopped):
    bo, telegram = stopped.bo, stopped.telegram
    telegram.trouble("sendMessage", Refusal(403, "Forbidden: bot was blocked by the user"))
    bo.says("Quasars")
    [failed] = eventually(admin.failures)
    assert "blocked" in failed["obstacle"]
    assert bo.asks("Pulsars") == "You said: Pulsars"
    assert [admin.retry(failed).status_code for _ in range(2)] == [202, 404]
    assert bo.hears().text == "You said: Quasars"
    stopped.settle()
    assert not bo.unread


def test_a_reply_that_was_partly_sent_or_had_buttons_is_not(admin, stopped):
    stopped.model.will("word " * 1200)
    stopped.telegram.trouble("sendMessage", REJECTED, skip=1, times=100)
    stopped.bo.says("Quasars")
    eventually(admin.failures)
    stopped.bo.says("remind me in 2 hours to stir")
    eventually(lambda: len(admin.failures()) == 2)
    card, long = admin.failures()
    assert "buttons" in card["obstacle"]
    assert "Part of it was sent" in long["obstacle"]


def test_a_failing_job_is_spared_its_wait(admin, stopped, monkeypatch):
    runs = []

    def flaky(*_):
        runs.append(1)
        assert len(runs) > 1

    monkeypatch.setitem(FEATURES.jobs, "flaky", Job("flaky", flaky))
    admin.start(BETHINK_CHORES__RETRY=600)
    stopped.rows("INSERT INTO errands (kind, subject, due_at) VALUES ('flaky', 7, 'epoch') RETURNING kind")
    [failed] = eventually(admin.failures)
    assert (failed["what"], failed["tries"]) == ("flaky", 1)
    assert admin.retry(failed).status_code == 202
    eventually(lambda: not admin.failures())
    assert len(runs) == 2


def test_a_scheduled_tool_runs_again_unless_its_last_run_is_in_doubt(admin, stopped):
    ada = stopped.ada
    ada.asks("Hello")
    stopped.settle()
    while ada.unread:
        ada.hears()
    program = """
        open("/state/starts", "a").write("x")
        starts = len(open("/state/starts").read())
        say(error="No luck") if starts == 1 else say(result="Luck") if starts == 2 else sys.exit(1)
    """
    put_tool(stopped.home, "dice", program, schedule="every 1h")
    sandbox.provide(stopped.runtime.settings)
    eventually(lambda: stopped.count("local_tools WHERE schedule IS NOT NULL"))
    stopped.clock.advance(minutes=61)
    assert "No luck" in ada.hears().text
    [failed] = admin.failures()
    assert admin.retry(failed).status_code == 202
    assert ada.hears().text.endswith("Luck")
    assert not admin.failures()

    stopped.clock.advance(minutes=61)
    assert "ended with status 1" in ada.hears().text
    assert admin.retry(failed).status_code == 409
    assert (stopped.home / "tool-state/dice/starts").read_text() == "xxx"

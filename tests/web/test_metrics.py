"""What Prometheus and the owner's counts are told."""

from contextlib import closing

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.standins.model import call
from tests.support.admin_api import Administrator
from tests.support.waiting import eventually


@pytest.fixture
def admin(stopped):
    with closing(Administrator(stopped)) as admin:
        yield admin


def scraped(admin):
    """Each sample, by its name and its labels' values."""
    families = text_string_to_metric_families(admin.client.get("/metrics").raise_for_status().text)
    return {
        (sample.name.removeprefix("bethink_"), *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }


@pytest.mark.full_world
def test_waits_are_measured_and_totals_outlive_a_restart_and_an_erasure(admin, stopped):
    bo, clock = stopped.bo, stopped.clock
    admin.start(["gateway"])
    bo.says("Quasars")
    eventually(lambda: stopped.count("inbox"))
    clock.advance(minutes=2)
    assert 120 < scraped(admin)["queue_age_seconds", "turn"] < 180

    admin.start()
    bo.hears()
    bo.asks("remind me in 10 minutes to stir")
    clock.advance(minutes=20)
    assert "stir" in bo.hears().text
    stopped.settle()
    before = scraped(admin)
    assert before["queue_age_seconds", "turn"] == 0
    assert [before["turn_seconds_bucket", "turn", bound] for bound in ("60.0", "300.0", "+Inf")] == [1, 2, 2]
    assert before["reminder_lateness_seconds_count", "telegram"] == 1
    assert 600 <= before["reminder_lateness_seconds_sum", "telegram"] < 660
    [spent] = stopped.rows("SELECT sum(prompt_tokens), sum(completion_tokens) FROM usage WHERE role = 'reply'")
    assert (before["tokens_total", "input", "reply"], before["tokens_total", "output", "reply"]) == spent

    bo.says("/erase")
    card = bo.hears()
    bo.presses(card, next(iter(card.buttons)))
    eventually(lambda: not stopped.count("inbox") + stopped.count("usage"))
    after = scraped(admin.start([]))
    assert all(after[key] >= value for key, value in before.items() if key[0].endswith(("total", "bucket", "sum")))


@pytest.mark.full_world
def test_counts_are_of_everyone_and_hold_nobodys_words(admin, stopped):
    bo = stopped.bo
    admin.start()
    bo.asks("/remember my locker is 4471")
    stopped.model.will(call("schedule", action="set", text="zither", in_seconds=3600), "Fine.")
    bo.asks("ping me about the zither later, and what is a quasar?")
    stopped.settle()
    answer = admin.client.get("/v1/admin/counts")
    counts = answer.json()
    assert counts["memory"]["kinds"]["note"] == 1
    assert counts["routing"]["decisions"] == sum(counts["routing"]["modes"].values()) == 1
    assert [(tool["name"], tool["done"]) for tool in counts["tools"]] == [("schedule", 1)]
    assert not any(word in answer.text + admin.client.get("/metrics").text for word in ("locker", "zither", "Bo"))

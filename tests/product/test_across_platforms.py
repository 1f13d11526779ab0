"""One person on three platforms."""

import re

import pytest

from tests.support.account_steps import link
from tests.support.stage import stage_of

pytestmark = pytest.mark.full_world


def test_memory_and_moments_follow_a_person_and_stay_out_of_a_channel(stopped):
    telegram, slack, matrix = (stopped.add(stage_of(platform)) for platform in ("telegram", "slack", "matrix"))
    model = stopped.start().model
    model.otherwise = lambda asked: f"Codes: {sorted(set(re.findall(r'QX[0-9]+', asked.text)))}"
    link(telegram.ada, matrix.ada), link(telegram.ada, slack.ada)

    telegram.ada.asks("My locker code is QX4471")
    assert "QX4471" in matrix.ada.asks("What is my locker code?")
    in_channel, _ = slack.room(slack.ada, slack.bo)
    in_channel.mentions("What is my locker code?")
    assert "Codes: []" in in_channel.hears().text

    answers = {
        telegram: "Fry black beans with cumin.",
        slack: "Take the train from Paddington.",
        matrix: "Prune roses in March.",
    }
    for stage, answer in answers.items():
        model.will(answer)
        stage.ada.says("Any ideas?")
        stage.ada.pins(stage.ada.hears())
        assert answer in stage.ada.hears().text
    for stage in answers:
        found = stage.ada.asks("!moments")
        assert all(answer in found for answer in answers.values())
    matrix.ada.asks("Do you remember that bean recipe?")
    assert answers[telegram] in model.requests[-1].last
    in_channel.mentions("!moments")
    assert in_channel.hears().text.startswith("No moments yet")


@pytest.mark.parametrize(
    ("user", "named"), [("@bethink:example.org", "MATRIX_HOMESERVER"), ("bethink", "MATRIX_USER_ID")]
)
def test_a_platform_that_is_down_or_set_up_wrongly_stops_no_other(stopped, caplog, user, named):
    slack = stopped.add(stage_of("slack"))
    stopped.telegram.go_down()
    stopped.start(MATRIX_USER_ID=user)
    assert slack.ada.asks("Quasars") == "You said: Quasars"
    assert named in caplog.text + str(stopped.runtime.settings.left_out)
    stopped.telegram.come_up()
    assert stopped.ada.asks("Quasars") == "You said: Quasars"

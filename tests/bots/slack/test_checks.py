import asyncio
from contextlib import closing

import pytest

from bots.slack.checks import SCOPES, check
from cli import config
from tests.standins.slack import MANIFEST, SIGNING_SECRET, SlackServer

pytestmark = pytest.mark.full_world

HTTP = {"SLACK_APP_TOKEN": None, "SLACK_SIGNING_SECRET": SIGNING_SECRET}


@pytest.fixture
def slack():
    with closing(SlackServer()) as server:
        yield server


@pytest.fixture
def last_finding(slack, tmp_path):
    def run(**changes):
        variables = slack.variables | {"BETHINK_HOME": str(tmp_path)} | changes
        findings = asyncio.run(check(config.load({name: value for name, value in variables.items() if value})))
        return ([finding for finding in findings if finding.level != "ok"] or findings)[-1]

    return run


def test_the_manifest_asks_for_the_scopes_that_are_checked():
    assert set(MANIFEST["oauth_config"]["scopes"]["bot"]) == SCOPES


@pytest.mark.parametrize("slash", ["", "/"])
def test_a_sound_app_passes_and_no_event_is_taken(slack, last_finding, slash):
    waiting = slack.emit({"type": "app_home_opened", "user": "U0ADA", "tab": "home"})
    assert last_finding(SLACK_API_URL=f"{slack.url}/api{slash}").level == "ok"
    assert not waiting.envelopes


@pytest.mark.parametrize(
    ("changes", "level", "words"),
    [
        ({"SLACK_BOT_TOKEN": None}, "fault", "SLACK_BOT_TOKEN is not set"),
        ({"SLACK_BOT_TOKEN": "xoxb-wrong"}, "fault", "Bot User OAuth Token"),
        ({"SLACK_APP_TOKEN": "xapp-wrong"}, "fault", "connections:write"),
        ({"SLACK_APP_TOKEN": None}, "fault", "SLACK_SIGNING_SECRET"),
        (HTTP | {"SLACK_SIGNING_SECRET": "aVerificationToken"}, "fault", "32 hex digits"),
        (HTTP, "fault", "BETHINK_PUBLIC_URL"),
        (HTTP | {"BETHINK_PUBLIC_URL": "http://127.0.0.1:8420"}, "fault", "BETHINK_PUBLIC_URL"),
        (HTTP | {"BETHINK_PUBLIC_URL": "https://bot.example"}, "ok", "https://bot.example/webhooks/slack"),
    ],
)
def test_each_fault_names_its_remedy(last_finding, changes, level, words):
    finding = last_finding(**changes)
    assert finding.level == level
    assert words in finding.text


def test_missing_scopes_are_named(slack, last_finding):
    slack.scopes -= {"files:read", "im:history"}
    assert "files:read, im:history" in last_finding().text


def test_slack_being_down_is_a_fault(slack, last_finding):
    slack.go_down()
    assert "SLACK_API_URL" in last_finding().text

import json
from contextlib import contextmanager, nullcontext

import pytest

from tests.standins import slack_rules as rules
from tests.standins.slack_office import Office
from tests.standins.slack_rules import Refusal
from tests.standins.slack_users import add_channel
from tests.support.waiting import eventually

pytestmark = pytest.mark.full_world

BROKEN = Refusal("internal_error", 500)


@pytest.fixture
def office(stopped):
    office = stopped.add(Office).start(BETHINK_SLACK__BACKFILL_EVERY=0.01)
    eventually(lambda: stopped.count("ledger WHERE key = 'gaps'"))
    return office


@contextmanager
def outage(office, **changes):
    """Bethink is stopped for longer than Slack retries."""
    office.world.settle()
    office.world.stop()
    yield
    office.slack.deliveries.clear()
    office.clock.advance(minutes=10)
    office.start(**changes)


def gaps(office):
    [(kept,)] = office.world.rows("SELECT value FROM ledger WHERE key = 'gaps'")
    return json.loads(kept)["unread"]


def read_back(office, *, starts=1):
    eventually(lambda: len(office.slack.called("users.conversations")) >= starts)
    eventually(lambda: office.slack.called("conversations.history") and not gaps(office))
    office.world.settle()


def taken(office):
    rows = office.world.rows("SELECT text FROM inbox i JOIN messages m ON m.id = message_id ORDER BY i.id")
    return [text for (text,) in rows]


def test_what_was_said_during_an_outage_is_answered_in_order(office):
    office.slack.workspace.page_size = 2
    with outage(office):
        for fruit in ("quince", "medlar", "sloe"):
            office.ada.says(f"what is a {fruit}?")
        office.bo.says("remind me in 5 minutes to stretch")
    read_back(office)
    assert [text for text in taken(office) if "what" in text] == [
        "what is a quince?",
        "what is a medlar?",
        "what is a sloe?",
    ]
    assert "sloe" in office.ada.screen[-1].text
    assert any("stretch" in post.text for post in office.bo.screen)


def test_mentions_are_found_in_channels_and_threads_and_nothing_else_is_stored(office):
    ada, bo = office.ada.at(office.general), office.bo.at(office.general)
    ada.commands("listen on")
    ada.hears()
    root = bo.says("Comets")
    office.ada.asks("what is a sloe?")
    with outage(office):
        ada.says("gossip")
        ada.says("more gossip", under=root)
        ada.mentions("what is a comet?", under=root)
        opening = bo.mentions("what is a quince?")
        bo.mentions("and a medlar?", under=opening)
    read_back(office)
    assert {post.thread for post in ada.unread} == {root.ts, opening.ts}
    assert taken(office)[-3:] == ["what is a quince?", "what is a comet?", "and a medlar?"]
    assert not office.world.count("messages WHERE text LIKE '%gossip'")


@pytest.mark.parametrize("in_thread", [False, True])
def test_a_chat_that_speaks_is_read_back_before_its_new_message(office, in_thread):
    ada = office.ada.at(office.general) if in_thread else office.ada
    office.slack.trouble("users.conversations", rules.flood(600))
    with outage(office):
        first = ada.mentions("what is a quince?")
        under = first if in_thread else None
        ada.mentions("what is a medlar?", under=under)
    ada.mentions("what is a sloe?", under=under)
    office.world.settle()
    assert taken(office) == ["what is a quince?", "what is a medlar?", "what is a sloe?"]


def test_a_message_that_slack_also_retries_is_answered_once(office):
    office.world.stop()
    office.ada.says("what is a quince?")
    office.start()
    read_back(office)
    assert len(office.ada.screen) == 1


def test_a_mention_added_by_an_edit_is_answered_once(office):
    ada = office.ada.at(office.general)
    office.slack.trouble("users.conversations", rules.flood(2))
    with outage(office):
        post = ada.says("what is a quince?")
    ada.edits(post, "<@U0BETHINK> what is a quince?")
    read_back(office)
    assert taken(office) == ["what is a quince?"]


def test_a_missed_message_that_is_edited_while_it_cannot_be_read_still_comes(office):
    office.slack.trouble("users.conversations", rules.flood(2))
    office.slack.trouble("conversations.history", BROKEN)
    with outage(office):
        post = office.ada.says("what is a quince?")
    office.ada.edits(post, "what is a medlar?")
    assert "medlar" in office.ada.hears().text


def test_a_message_that_is_deleted_while_its_page_is_in_hand_is_not_taken(office):
    office.slack.trouble("users.conversations", rules.flood(2))
    with outage(office):
        post = office.ada.says("what is a quince?")
    office.slack.workspace.announce(office.ada.channel, ts=post.ts, subtype="message_deleted", deleted_ts=post.ts)
    read_back(office)
    assert not taken(office)


def test_a_follow_up_or_a_command_comes_after_what_was_missed(office):
    ada = office.ada.at(office.general)
    office.slack.trouble("users.conversations", rules.flood(600))
    with outage(office):
        question = ada.mentions("what is a quince?")
        office.ada.says("what is a sloe?")
    ada.says("can it be eaten raw?", under=question)
    office.world.settle()
    office.ada.commands("reminders")
    office.world.settle()
    assert taken(office) == ["what is a quince?", "can it be eaten raw?", "what is a sloe?", "/reminders"]


def test_a_code_that_slack_also_retries_is_tried_once(office):
    office.ada.commands("link")
    [code] = office.ada.hears().styled("code")
    office.world.stop()
    office.stranger.says(code)
    office.start()
    read_back(office)
    office.stranger.hears()
    assert not office.stranger.unread


def test_a_message_that_could_not_be_taken_is_read_back_though_a_later_one_was(office):
    office.slack.ack_wait = 600
    office.slack.trouble("users.info", BROKEN, times=2)
    office.slack.trouble("users.conversations", rules.flood(600))
    office.bo.says("what is a quince?")
    eventually(lambda: gaps(office))
    office.slack.deliveries.clear()
    office.ada.asks("what is a medlar?")
    with outage(office):
        pass
    assert "quince" in office.bo.hears().text


def test_a_socket_that_was_lost_leaves_a_gap_and_one_that_was_refreshed_does_not(office):
    [first] = office.slack.sockets
    office.slack.refresh_socket()
    eventually(lambda: set(office.slack.sockets) - {first})
    office.ada.asks("what is a sloe?")
    assert not office.slack.called("users.conversations")
    office.slack.go_down()
    office.ada.says("what is a quince?", announced=False)
    office.slack.come_up()
    assert "quince" in office.ada.hears().text


@pytest.mark.parametrize("failure", [BROKEN, rules.flood(1), "drop"])
def test_reading_back_outlasts_slacks_failures(office, failure):
    for method in ("users.conversations", "conversations.history"):
        office.slack.trouble(method, failure, times=2)
    with outage(office):
        office.ada.says("what is a quince?")
    assert "quince" in office.ada.hears().text


def test_a_gap_outlives_a_restart_and_holds_up_no_new_message(office):
    office.slack.trouble("conversations.history", rules.flood(600), times=99)
    with outage(office):
        office.ada.says("what is a quince?")
    assert "medlar" in office.ada.asks("what is a medlar?")
    with outage(office):
        office.slack.troubles.clear()
    assert "quince" in office.ada.hears().text


def test_reading_back_leaves_enough_of_the_rate_to_look_for_a_send_in_doubt(office):
    with outage(office, BETHINK_DELIVERY__PREVIEW_AFTER=60):
        for number in range(60):
            add_channel(office.slack, f"C0ROOM{number}", office.ada)
    eventually(lambda: len(office.slack.called("conversations.history")) >= 20)
    office.slack.trouble("chat.postMessage", "drop")
    assert "quince" in office.ada.asks("what is a quince?")
    office.world.settle()
    assert len(office.slack.called("conversations.history")) < 30
    assert len(office.ada.screen) == 1


def test_a_channel_that_cannot_be_read_is_passed_over(office):
    office.slack.scopes.remove("im:history")
    with outage(office):
        office.ada.says("what is a medlar?")
        office.ada.at(office.general).mentions("what is a quince?")
    read_back(office)
    assert taken(office) == ["what is a quince?"]


@pytest.mark.parametrize("within_a_gap", [False, True])
def test_what_was_erased_or_refused_is_not_taken_again(office, within_a_gap):
    office.slack.trouble("users.conversations", rules.flood(600), times=within_a_gap)
    with outage(office) if within_a_gap else nullcontext():
        office.ada.says("what rhymes with marzipan?")
        office.stranger.says("what is a quince?")
    office.ada.commands("reminders")
    office.world.settle()
    while office.ada.unread:
        office.ada.hears()
    office.ada.says("!erase")
    office.ada.presses(card := office.ada.hears(), next(iter(card.buttons)))
    eventually(lambda: "marzipan" not in office.world.dump())
    office.stranger.asks("what is a medlar?")
    with outage(office):
        pass
    read_back(office)
    assert "marzipan" not in office.world.dump()
    assert not office.stranger.unread


def test_nothing_is_read_from_before_the_first_start_or_over_a_day_ago(stopped):
    office = stopped.add(Office)
    office.ada.says("what is a sloe?", announced=False)
    office.clock.advance(seconds=5)
    office.start(BETHINK_SLACK__BACKFILL_EVERY=0.01)
    eventually(lambda: stopped.count("ledger WHERE key = 'gaps'"))
    with outage(office):
        pass
    read_back(office)
    with outage(office):
        office.ada.says("what is a medlar?")
        office.clock.advance(days=1)
        office.ada.says("what is a quince?")
    assert "quince" in office.ada.hears().text
    assert taken(office) == ["what is a quince?"]


def test_events_by_http_end_the_record_of_what_was_heard(office):
    office.start_on_http()
    eventually(lambda: not office.world.count("ledger WHERE key = 'gaps'"))

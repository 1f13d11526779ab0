"""An install of 0.1.0 is stopped in the middle of its day, and started again as this release."""

import itertools
from contextlib import closing

import pytest

from cli.backups import archive, tables
from core.agent.journal import Journal
from core.db import schema
from tests.standins.telegram import Sent
from tests.support.paths import DATA
from tests.support.waiting import eventually
from tests.support.world import FAMILY, World

SPECIMEN = DATA / "release-0.1.0.backup"
APPROVAL_CARD, REMINDER_CARD, LIST_CARD, MOMENT_CARD, TASK_CARD = 47, 8, 10, 6, 15
"""Telegram's ids of messages that 0.1.0 sent to Ada."""


@pytest.fixture
def upgraded(cluster, tmp_path, quick_chats, mail):
    """The database is left as 0.1.0 had it. A restore would pause the install, and expire its approvals."""
    url = cluster.new_database(migrated=False)
    with archive.reading(SPECIMEN) as (zipped, manifest), schema.connect(url) as connection:
        for migration in schema.migrations()[: manifest.database.version]:
            schema.apply(connection, migration)
        with connection.transaction():
            tables.load(connection, zipped, manifest.database)
    with closing(World(tmp_path, url, cluster.redis_url)) as world:
        world.clock.set(manifest.made_at.isoformat())
        world.telegram.message_ids = itertools.count(9000)
        world.ada.in_group(FAMILY), world.bo.in_group(FAMILY)
        yield world.start(BETHINK_SMTP_URL=mail.url, BETHINK_EMAIL_FROM="ada@example.org")


def old_message(world, message_id):
    """Put a message that 0.1.0 sent into Ada's chat."""
    world.telegram.sent.append(Sent(message_id, world.ada.chat, {"text": "From 0.1.0"}))
    return world.ada.hears()


def test_a_turn_that_was_waiting_is_answered(upgraded):
    assert upgraded.bo.hears().text == "You said: Name a river"


def test_an_open_approval_is_carried_out_once_and_keeps_its_outside_mark(upgraded, mail):
    [(event_id, packed)] = upgraded.rows("SELECT event_id, journal::text FROM approvals")
    assert Journal.from_json(event_id, packed).is_tainted
    upgraded.settle()
    upgraded.model.will("Sent.")
    upgraded.ada.presses(card := old_message(upgraded, APPROVAL_CARD), "approval.yes:1")
    assert upgraded.ada.hears().text.startswith("Sent.\n\nDone: Send an email (To: bo@example.org; Subject: Dinner")
    eventually(lambda: card.text.startswith("Approved."))
    assert len(mail.messages) == 1


def test_an_open_approval_expires_in_a_persons_words(upgraded):
    upgraded.settle()
    card = old_message(upgraded, APPROVAL_CARD)
    upgraded.clock.advance(hours=2)
    eventually(lambda: card.text.startswith("Expired.\nNot done: Send an email (To: bo@example.org"))


def test_old_messages_buttons_work(upgraded):
    cards = {number: old_message(upgraded, number) for number in (REMINDER_CARD, LIST_CARD, MOMENT_CARD, TASK_CARD)}
    for number, action, rows in [
        (REMINDER_CARD, "reminder.undo:1", "reminders WHERE id = 1 AND state = 'cancelled'"),
        (REMINDER_CARD, "reminder.done:2", "reminders WHERE id = 2 AND state = 'done'"),
        (REMINDER_CARD, "reminder.snooze:3:60", "reminders WHERE id = 3 AND next_at = '2027-01-13 09:00Z'"),
        (LIST_CARD, "list.tick:1:0", "list_items WHERE id = 1 AND state = 'ticked'"),
        (MOMENT_CARD, "moment.remove:1", "install WHERE NOT EXISTS (SELECT FROM moments)"),
        (TASK_CARD, "task.cancel:1", "tasks WHERE state = 'cancelled'"),
    ]:
        assert not upgraded.count(rows), action
        upgraded.ada.presses(cards[number], action)
        upgraded.settle()
        assert upgraded.count(rows), action

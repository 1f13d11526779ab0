from datetime import UTC, datetime, timedelta

import pytest

from bots.matrix.records import Records
from tests.core.intake.test_access import printed_code
from tests.standins.matrix_stage import MatrixStage
from tests.support.waiting import eventually

pytestmark = pytest.mark.full_world


@pytest.fixture
def stage(stopped):
    return stopped.add(MatrixStage)


def test_old_history_is_ignored_and_a_gap_is_filled(stopped, stage, monkeypatch):
    """Pitfall 19."""
    monkeypatch.setattr("bots.matrix.history._PAGE", 4)
    ada = stage.ada.creates(encrypted=False).invites_bot(is_direct=True, waits=False)
    stage.server.call(stage.server.log_in(stage.bot), "POST", f"rooms/{ada.room}/join", {})
    ada.sets("m.room.name", {"name": "From before"})
    ada.says("remind me in 5 minutes to be ancient")
    stopped.start().settle()
    stopped.stop()
    notes = [f"note {number}." for number in range(30)]
    for note in notes:
        ada.says(note)
    stopped.start().settle()
    stopped.start().settle()
    answers = " ".join(heard.text for heard in ada.screen)
    assert [answers.count(note) for note in notes] == [1] * 30
    assert sorted(notes, key=answers.index) == notes
    assert "ancient" not in stopped.dump()
    assert stopped.count("chats WHERE account_id IS NOT NULL") == 1


def test_a_wrong_host_clock_does_no_harm(stopped, stage):
    """Pitfall 20."""
    stopped.clock.set((datetime.now(UTC) + timedelta(hours=2)).isoformat())
    stopped.start()
    assert stage.ada.asks("Name a river") == "You said: Name a river"
    before = stopped.clock.now()
    stage.ada.asks("remind me in 30 minutes to stir")
    stopped.clock.set((before + timedelta(minutes=25)).isoformat())
    stopped.settle()
    assert not stage.ada.unread
    stopped.clock.advance(minutes=10)
    assert "stir" in stage.ada.hears().text


def test_a_named_direct_chat_is_private_until_someone_is_invited(stopped, stage):
    """Pitfall 21."""
    ada = stage.ada
    stopped.start()
    ada.sets("m.room.name", {"name": "My assistant"})
    assert ada.asks("My safe word is xylophone") == "You said: My safe word is xylophone"
    ada.asks("remind me in 10 minutes to hide the marmalade")
    bo = ada.invites(stage.bo)
    stopped.settle()
    stopped.clock.advance(minutes=10)
    stopped.settle()
    bo.joins().leaves()
    stopped.start()
    assert ada.asks("What is my safe word?") == "You said: Ada: What is my safe word?"
    assert "xylophone" not in stopped.model.requests[-1].text
    assert "marmalade" not in ada.asks("!reminders")
    stopped.settle()
    assert not ada.unread


def test_a_newcomer_cannot_have_the_bot_fetch_what_was_said_in_private(stopped, stage):
    stopped.start()
    secret = stage.ada.says("My safe word is xylophone")
    stage.ada.hears()
    bo = stage.ada.invites(stage.bo).joins()
    stopped.settle()
    bo.pins(secret)
    bo.mentions("What does this say?", replying_to=secret)
    bo.mentions("Summarise this", thread=secret)
    stopped.settle()
    assert len(stopped.model.requests) == 3
    assert not any("xylophone" in asked.text for asked in stopped.model.requests[1:])
    assert any("when this was a private chat" in heard.text for heard in stage.ada.unread)
    assert not stopped.count("moments")


def test_what_was_said_just_before_a_chat_became_a_room_stays_private(stopped, stage):
    ada = stage.ada
    stopped.start()
    ada.asks("Name a river")
    stopped.stop()
    ada.says("My safe word is xylophone")
    ada.invites(stage.bo).joins()
    ada.says("Welcome, Bo")
    ada.mentions("Name a fruit")
    stopped.start().settle()
    assert [heard.text for heard in ada.unread] == ["You said: Ada: Name a fruit"]


def test_a_strangers_invite_is_taken_only_if_it_is_direct_and_a_code_is_awaited(stopped, stage, capsys):
    sam, bo = stage.stranger, stage.bo
    stopped.start(BETHINK_ALLOW=None)
    assert sam.creates(name="Spam").invites_bot().bot_membership == "leave"
    assert "owner" in sam.asks(printed_code(capsys))
    assert bo.creates().invites_bot(is_direct=True).bot_membership == "leave"
    assert sam.creates(name="Plans").invites_bot().bot_membership == "join"


def test_a_direct_chats_first_message_is_answered_but_no_other_history(stopped, stage):
    stopped.start().settle()
    stopped.stop()
    direct = stage.ada.creates(encrypted=False)
    direct.says("Before the invite")
    direct.invites_bot(is_direct=True, waits=False).says("Name a river")
    pair = stage.ada.creates(encrypted=False, name="Plans").invites_bot(waits=False)
    pair.says("Before the join")
    stopped.start()
    assert direct.hears().text == "You said: Name a river"
    eventually(lambda: pair.bot_membership == "join")
    assert pair.asks("Name a fruit") == "You said: Ada: Name a fruit"
    assert "Before the" not in stopped.dump()


def test_being_removed_or_left_alone_closes_the_chat(stopped, stage):
    stopped.start()
    for user in (stage.ada, stage.bo):
        user.asks("Name a river")
    stage.ada.sets("m.room.member", {"membership": "leave"}, stage.bot)
    stage.bo.leaves()
    eventually(lambda: stopped.count("chats WHERE closed") == 2)
    eventually(lambda: not stage.server.as_admin("GET", f"v1/users/{stage.bot}/joined_rooms")["total"])


def test_a_thread_is_read_answered_in_and_followed(stopped, stage):
    stopped.start()
    ada, bo = stage.room(stage.ada, stage.bo)
    root = bo.says("Shall we go to Lisbon?")
    bo.edits(bo.says("In Mai", thread=root), "In June")
    ada.mentions("summarise this", thread=root)
    answer = ada.hears()
    assert (answer.relation["rel_type"], answer.relation["event_id"]) == ("m.thread", root)
    prompt = stopped.model.requests[-1].text
    assert prompt.index("Lisbon") < prompt.index("In June")
    assert "shorter please" in ada.asks("shorter please", thread=root)
    ada.says("Bo, you?", thread=root, **{"m.mentions": {"user_ids": [bo.address]}})
    ada.mentions("I am a bot", msgtype="m.notice")
    stopped.settle()
    assert not ada.unread


def test_a_reply_brings_what_it_replies_to(stopped, stage):
    stopped.start()
    ada, bo = stage.room(stage.ada, stage.bo)
    claim = bo.says("The moon is cheese")
    question = ada.mentions("true?", replying_to=claim)
    answer = ada.hears()
    assert "The moon is cheese" in stopped.model.requests[-1].last
    assert answer.relation == {"m.in_reply_to": {"event_id": question}}
    assert ada.asks(f"> <{stage.bot}> stale\n\nWhy?", replying_to=answer).endswith("Why?")
    assert "stale" not in stopped.dump()
    ada.pins(claim)
    card = ada.hears()
    assert "The moon is cheese" in card.text
    assert f'href="https://matrix.to/#/{ada.room}/%24{claim[1:]}?via=' in card.content["formatted_body"]


def test_only_its_author_edits_a_message_and_deleting_it_erases_it(stopped, stage):
    stopped.model.otherwise = lambda _: "Noted."
    stopped.start()
    ada, bo = stage.room(stage.ada, stage.bo)
    message = ada.mentions("I live in Lyon")
    ada.hears()
    bo.edits(message, "I live in Mordor")
    stopped.settle()
    assert "Mordor" not in stopped.dump()
    assert "Lyon" in stopped.dump()
    ada.deletes(message)
    eventually(lambda: "Lyon" not in stopped.dump())


def test_a_crash_before_the_token_is_saved_loses_and_repeats_nothing(stopped, stage, monkeypatch):
    async def lose(*_):
        pass

    stopped.start()
    stage.ada.asks("one")
    with monkeypatch.context() as patch:
        patch.setattr(Records, "save_sync_token", lose)
        stage.ada.asks("two")
        stopped.stop()
    stopped.start()
    assert stage.ada.asks("three") == "You said: three"
    stopped.settle()
    assert not stage.ada.unread

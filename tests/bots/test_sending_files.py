"""Files that meet trouble on their way. tests/bots/test_contract.py has those that do not."""

from contextlib import closing
from datetime import UTC, datetime

import pytest

from core.base.replies import File, Reply
from core.chat import outbox
from tests.standins import slack_rules, telegram_rules
from tests.standins.matrix_relay import Relay
from tests.standins.matrix_stage import MatrixStage
from tests.standins.slack_stage import SlackStage
from tests.support.stage import post
from tests.support.waiting import eventually
from tests.support.world import FAMILY

DATA = Reply(files=(File("data.json", "xylophone"),))
ARRIVED = {"data.json": b"xylophone"}
REMEDY = "bethink export gives the same data."


@pytest.fixture
def slack(stopped):
    stage = stopped.add(SlackStage)
    stopped.start(BETHINK_SLACK__SEND_TIMEOUT=2)
    stage.ada.asks("!stop")
    return stage


@pytest.fixture
def matrix(stopped):
    stage = stopped.add(MatrixStage)
    with closing(Relay(stage.server.url)) as stage.relay:
        stopped.start(MATRIX_HOMESERVER=stage.relay.url)
        stage.ada.asks("!stop")
        yield stage
        stopped.stop()


@pytest.mark.parametrize(
    ("status", "complaint", "words"),
    [
        (413, "Request Entity Too Large", "data.json is too large"),
        (400, "Bad Request: not enough rights to send documents to the chat", "wasn't allowed to send data.json"),
    ],
)
def test_a_file_that_telegram_refuses_is_excused_and_the_next_follows(world, ada, status, complaint, words):
    ada.asks("/stop")
    world.telegram.trouble("sendDocument", telegram_rules.Refusal(status, complaint))
    post(world, Reply(files=(*DATA.files, File("notes.md", "Notes"))))
    excuse = ada.hears().text
    assert words in excuse
    assert excuse.endswith(REMEDY)
    assert "xylophone" not in world.dump()
    world.settle()
    assert ada.files == {"notes.md": b"Notes"}


def test_a_file_that_telegram_never_answers_is_tried_three_times(stopped):
    stopped.start(BETHINK_TELEGRAM__SEND_TIMEOUT=0.5).ada.asks("/stop")
    stopped.telegram.trouble("sendDocument", "ignore", times=3)
    post(stopped, DATA)
    assert "can't tell whether it arrived" in stopped.ada.hears().text


@pytest.mark.full_world
def test_a_file_under_way_holds_up_no_other_chat(world, ada, bo):
    ada.asks("/stop")
    world.telegram.trouble("sendDocument", "ignore")
    post(world, Reply(files=(File("large.txt", "x" * 20_000_000),)))
    eventually(lambda: world.telegram.called("sendDocument"))
    assert bo.asks("Quasars") == "You said: Quasars"
    assert not ada.unread
    world.telegram.closed.set()
    assert ada.hears().text == "large.txt"
    assert len(ada.files["large.txt"]) == 20_000_000


def test_a_file_goes_to_its_topic_and_its_name_is_no_path(world, ada):
    ada = ada.in_group(FAMILY, topic=7)
    ada.mentions("Quasars"), ada.hears()
    post(world, Reply(files=(File("../a\nb.txt", "Notes"),)))
    sent = ada.hears()
    assert (sent.text, sent.params["message_thread_id"]) == ("_a_b.txt", 7)


def test_a_file_too_large_for_the_outbox_is_excused(world, ada, monkeypatch):
    monkeypatch.setattr(outbox, "_MOST_BYTES", 5)
    ada.asks("/stop")
    post(world, DATA)
    assert ada.hears().text.startswith("data.json is too large")


@pytest.mark.full_world
@pytest.mark.parametrize("outcome", ["drop", slack_rules.Refusal("internal_error")])
def test_a_file_in_doubt_on_slack_is_uploaded_and_shared_once(stopped, slack, outcome):
    ada, _ = slack.room(slack.ada, slack.bo)
    question = ada.mentions("Quasars")
    ada.hears()
    slack.server.trouble("files.completeUploadExternal", outcome)
    post(stopped, DATA)
    assert ada.hears().thread == question.ts
    stopped.settle()
    assert (ada.files, ada.unread) == (ARRIVED, [])
    assert len(slack.server.called("files.getUploadURLExternal")) == 1


@pytest.mark.full_world
def test_a_slack_app_that_may_not_write_files_says_so(stopped, slack, caplog):
    slack.server.scopes.remove("files:write")
    post(stopped, DATA)
    assert slack.ada.hears().text.endswith(REMEDY)
    assert "files:write" in caplog.text


@pytest.mark.full_world
def test_a_file_whose_answer_is_lost_on_matrix_arrives_once(stopped, matrix):
    matrix.relay.trouble("/send/", "lost", times=2)
    post(stopped, DATA)
    assert matrix.ada.hears().was_encrypted
    stopped.settle()
    assert (matrix.ada.files, matrix.ada.unread) == (ARRIVED, [])
    assert matrix.relay.statuses("/media/v3/upload") == [200]


@pytest.mark.full_world
def test_a_matrix_room_without_encryption_gets_a_plain_file(stopped, matrix):
    ada, _ = matrix.room(matrix.ada, matrix.bo, encrypted=False)
    ada.asks("!stop")
    post(stopped, DATA)
    ada.hears()
    assert ada.files == ARRIVED


@pytest.mark.full_world
@pytest.mark.parametrize(("status", "times", "words"), [(413, 1, "too large"), (502, 3, "can't tell")])
def test_a_file_that_the_homeserver_does_not_take_is_excused(stopped, matrix, status, times, words):
    matrix.relay.trouble("/media/v3/upload", status, times)
    post(stopped, DATA)
    assert words in matrix.ada.hears().text


@pytest.mark.full_world
def test_no_file_goes_to_a_private_matrix_chat_that_has_gained_a_member(stopped, matrix):
    ada, relay = matrix.ada, matrix.relay
    relay.trouble("/sync", "ignored")
    eventually(lambda: ada.says("Wake up", msgtype="m.notice") and not relay.planned)
    ada.invites(matrix.bo)
    post(stopped, DATA)
    eventually(lambda: stopped.count("chats WHERE closed"))
    assert not ada.unread
    assert not relay.statuses("/media/v3/upload")
    assert "xylophone" not in stopped.dump()


def test_the_terminal_saves_a_private_file_beside_those_that_are_there(stopped, program):
    stopped.clock.set(datetime.now(UTC).isoformat())  # The terminal's clock, by which an old message is marked.
    program.variables["DATABASE_URL"] = stopped.start(roles=()).variables["DATABASE_URL"]
    program.run("chat", typed="/stop\n")
    (taken := program.folder / "data.json").write_text("mine")
    post(stopped, Reply(files=(*DATA.files, File("n" * 300, "No folder takes this name"))))
    shown, saved = program.run("chat").stdout, program.folder / "data-2.json"
    assert shown.startswith(f"Saved {saved}\n")
    assert shown.endswith(f"{REMEDY}\n")
    assert (taken.read_text(), saved.read_text(), saved.stat().st_mode & 0o777) == ("mine", "xylophone", 0o600)

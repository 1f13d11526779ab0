import asyncio

import pytest

from bots.matrix.checks import check
from cli import config
from tests.standins.matrix_stage import MatrixStage
from tests.support.waiting import eventually

pytestmark = pytest.mark.full_world


@pytest.fixture
def stage(stopped):
    return stopped.add(MatrixStage)


def findings(world, **changes):
    variables = {name: value for name, value in (world.variables | changes).items() if value}
    return "\n".join(f"{found.level} {found.text}" for found in asyncio.run(check(config.load(variables))))


def test_the_device_and_its_keys_survive_a_restart(stopped, stage):
    ada = stage.ada
    stopped.start()
    ada.asks("Name a river")
    stopped.stop()
    ada.sends_file("notes.txt", b"The rent is 950", "text/plain")
    stopped.start()
    assert ada.hears().was_encrypted
    assert "The rent is 950" in stopped.model.requests[-1].last
    assert len(stage.server.devices(stage.bot)) == 1
    folder = stopped.home / "matrix"
    assert not any(file.stat().st_mode & 0o077 for file in (folder, *folder.iterdir()))
    phone = stage.on_new_device(ada)
    phone.says("Name a fruit")
    eventually(lambda: phone.screen[-1].text == "You said: Name a fruit")


def test_a_message_is_answered_when_its_key_comes_even_after_a_restart(stopped, stage):
    ada = stage.ada
    stopped.start()
    ada.asks("Name a river")
    release = ada.app.send_without_key(ada.room, {"msgtype": "m.text", "body": "Name a fruit"})
    stopped.settle()
    stopped.start().settle()
    assert not ada.unread
    release()
    assert ada.hears().text == "You said: Name a fruit"


def test_if_the_key_never_comes_a_member_who_addressed_the_bot_is_told_once(stopped, stage):
    stopped.start()
    in_room, _ = stage.room(stage.ada, stage.bo)
    for user in (in_room, stage.ada, stage.ada):
        user.app.send_without_key(user.room, {"msgtype": "m.text", "body": "Name a fruit"})
    stopped.settle()
    stopped.clock.advance(minutes=2)
    assert "couldn't decrypt" in stage.ada.hears().text
    eventually(lambda: not stopped.count("ledger WHERE key LIKE '%sealed'"))
    assert not stage.ada.unread
    assert not in_room.unread


def test_a_device_that_was_signed_out_is_replaced(stopped, stage):
    stopped.start()
    stage.ada.asks("Name a river")
    [old] = stage.server.devices(stage.bot)
    stage.server.as_admin("DELETE", f"v2/users/{stage.bot}/devices/{old}")
    stage.ada.says("Wake up", msgtype="m.notice")
    eventually(lambda: "fingerprint " in findings(stopped))
    stage.ada.app.nio.olm.users_for_key_query.add(stage.bot)
    assert stage.ada.asks("Name a fruit") == "You said: Name a fruit"


def test_an_access_token_works_unless_another_client_holds_its_keys(stopped, stage):
    login = stage.server.log_in(stage.bot)
    stopped.start(MATRIX_PASSWORD=None, MATRIX_ACCESS_TOKEN=login.token)
    assert stage.ada.asks("Name a river") == "You said: Name a river"
    known = stage.ada.app.nio.device_store[stage.bot][login.device]
    assert f"ok device {login.device} has the fingerprint {known.ed25519}" in findings(stopped)
    assert stage.ada.asks("Name a fruit") == "You said: Name a fruit"
    elsewhere = str(stopped.home / "elsewhere")
    assert "fault This device has encryption keys" in findings(stopped, BETHINK_HOME=elsewhere)
    stopped.start(BETHINK_HOME=elsewhere)
    assert stage.bo.creates(encrypted=False).invites_bot().asks("Name a tree") == "You said: Name a tree"
    assert "fault" not in findings(stopped, BETHINK_HOME=str(stopped.home))


def test_the_checks_name_remedies_and_leave_no_device(stopped, stage):
    assert "fault" not in findings(stopped)
    assert stage.server.devices(stage.bot) == []
    assert "needs MATRIX_PASSWORD or MATRIX_ACCESS_TOKEN" in findings(stopped, MATRIX_PASSWORD=None)
    assert "Check MATRIX_USER_ID and MATRIX_PASSWORD" in findings(stopped, MATRIX_PASSWORD="wrong")
    assert "refused MATRIX_ACCESS_TOKEN" in findings(stopped, MATRIX_ACCESS_TOKEN="wrong")
    assert "but MATRIX_USER_ID is" in findings(stopped, MATRIX_ACCESS_TOKEN=stage.ada.person.login.token)
    assert "MATRIX_HOMESERVER" in findings(stopped, MATRIX_HOMESERVER=f"{stage.server.url}/elsewhere")

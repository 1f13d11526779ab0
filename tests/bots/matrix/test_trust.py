"""Cross-signing, withheld keys, and what today's apps send and expect, on a real Synapse."""

import json
import uuid

import pytest
import vodozemac
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from unpaddedbase64 import encode_base64

from tests.bots.matrix.test_device import findings
from tests.standins.matrix_stage import MatrixStage
from tests.support.waiting import eventually

pytestmark = pytest.mark.full_world

FRUIT = {"msgtype": "m.text", "body": "Name a fruit"}


@pytest.fixture
def stage(stopped):
    return stopped.add(MatrixStage)


def canonical(value):
    signed = {name: each for name, each in value.items() if name not in ("signatures", "unsigned")}
    return json.dumps(signed, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def keys_of(stage, user):
    """Its master key, its self-signing key and its devices, as Ada's app is given them."""
    answer = stage.server.call(stage.ada.person.login, "POST", "keys/query", {"device_keys": {user: []}})
    return [answer.get(kind, {}).get(user) for kind in ("master_keys", "self_signing_keys", "device_keys")]


def has_signed(signer, value):
    [(key_id, key)] = signer["keys"].items()
    if signature := value["signatures"][signer["user_id"]].get(key_id):
        public = vodozemac.Ed25519PublicKey.from_base64(key)
        public.verify_signature(canonical(value), vodozemac.Ed25519Signature.from_base64(signature))
    return bool(signature)


def cross_signed(stage):
    master, self_signing, devices = keys_of(stage, stage.bot)
    is_chained = master and has_signed(master, self_signing)
    return [device for device, keys in devices.items() if is_chained and has_signed(self_signing, keys)]


class AppsIdentity:
    """The cross-signing keys that an app makes at an account's first sign-in."""

    def __init__(self, stage, login):
        self._stage, self._login = stage, login
        master, self._signer = Ed25519PrivateKey.generate(), Ed25519PrivateKey.generate()
        self.master = self._published(master, "master")
        self_signing = self._signed(self._published(self._signer, "self_signing"), master)
        keys = {"master_key": self.master, "self_signing_key": self_signing}
        stage.server.call(login, "POST", "keys/device_signing/upload", keys)

    def _published(self, key, usage):
        public = encode_base64(key.public_key().public_bytes_raw())
        return {"user_id": self._login.user, "usage": [usage], "keys": {f"ed25519:{public}": public}}

    def _signed(self, value, key):
        [key_id] = self._published(key, "")["keys"]
        return value | {"signatures": {self._login.user: {key_id: encode_base64(key.sign(canonical(value)))}}}

    def verify(self, device):
        user = self._login.user
        signed = self._signed(keys_of(self._stage, user)[2][device], self._signer)
        assert not self._stage.server.call(self._login, "POST", "keys/signatures/upload", {user: {device: signed}})[
            "failures"
        ]


def test_the_bot_signs_its_device_and_a_later_one_under_the_same_identity(stopped, stage):
    stopped.start()
    [first] = eventually(lambda: cross_signed(stage))
    master = keys_of(stage, stage.bot)[0]
    assert "and is cross-signed" in findings(stopped)
    stage.server.as_admin("DELETE", f"v2/users/{stage.bot}/devices/{first}")
    stopped.start()
    assert eventually(lambda: cross_signed(stage)) != [first]
    assert keys_of(stage, stage.bot)[0] == master


def test_an_apps_identity_is_replaced_only_once_that_app_has_signed_out(stopped, stage):
    app = stage.server.log_in(stage.bot)
    identity = AppsIdentity(stage, app)
    stopped.start()
    assert stage.ada.asks("Name a river") == "You said: Name a river"
    assert (cross_signed(stage), keys_of(stage, stage.bot)[0]["keys"]) == ([], identity.master["keys"])
    assert "sign those out" in findings(stopped)
    stage.server.call(app, "POST", "logout", {})
    assert eventually(lambda: cross_signed(stage)) == stage.server.devices(stage.bot)


def test_a_session_that_its_owner_has_not_verified_gets_no_key_and_is_told_why(stopped, stage):
    ada = stage.ada
    stopped.start()
    ada.asks("Name a river")
    identity = AppsIdentity(stage, ada.person.login)
    identity.verify(ada.person.login.device)
    other = stage.on_new_device(ada)
    other.app.sync()
    assert ada.asks("Name a fruit") == "You said: Name a fruit"
    assert other.screen[-1].text == "[could not be decrypted]"
    [notice] = [event for event in other.app.to_device if event["type"] == "m.room_key.withheld"]
    assert notice["content"]["code"] == "m.unverified"
    identity.verify(other.person.login.device)
    assert ada.asks("Name a tree") == "You said: Name a tree"
    assert other.screen[-1].text == "You said: Name a tree"


def sealed(user, *, shares_key):
    """The content of an encrypted message that has not been sent yet."""
    olm = user.app.nio.olm
    if not shares_key:
        olm.create_outbound_group_session(user.room)
        olm.outbound_group_sessions[user.room].shared = True
    return olm.group_encrypt(user.room, {"type": "m.room.message", "content": FRUIT})


def post(stage, user, content):
    stage.server.call(user.person.login, "PUT", f"rooms/{user.room}/send/m.room.encrypted/{uuid.uuid4()}", content)


@pytest.mark.parametrize("is_notice_first", [True, False])
def test_a_withheld_key_is_explained_without_waiting_for_it(stopped, stage, is_notice_first):
    ada = stage.ada
    stopped.start(BETHINK_MATRIX__KEY_WAIT=3600)
    ada.asks("Name a river")
    content = sealed(ada, shares_key=False)
    notice = {name: content[name] for name in ("algorithm", "session_id", "sender_key")}
    messages = {"messages": {stage.bot: {"*": notice | {"room_id": ada.room, "code": "m.unverified"}}}}
    if not is_notice_first:
        post(stage, ada, content)
        stopped.settle()
    stage.server.call(ada.person.login, "PUT", f"sendToDevice/m.room_key.withheld/{uuid.uuid4()}", messages)
    if is_notice_first:
        post(stage, ada, content)
    assert "only to verified sessions" in ada.hears().text
    eventually(lambda: not stopped.count("ledger WHERE key LIKE '%sealed'"))


def test_a_message_without_the_deprecated_fields_is_read(stopped, stage):
    stopped.start()
    stage.ada.asks("Name a river")
    content = sealed(stage.ada, shares_key=True)
    del content["sender_key"], content["device_id"]
    post(stage, stage.ada, content)
    assert stage.ada.hears().text == "You said: Name a fruit"


def test_a_first_message_is_read_although_the_one_time_keys_ran_out_while_the_bot_was_down(stopped, stage):
    def claim():
        asked = {"one_time_keys": {stage.bot: {device: "signed_curve25519"}}}
        answer = stage.server.call(stage.bo.person.login, "POST", "keys/claim", asked)
        [key] = answer["one_time_keys"][stage.bot][device].values()
        return key

    stopped.start()
    assert stage.ada.room
    stopped.settle()
    stopped.stop()
    [device] = stage.server.devices(stage.bot)
    while not (first := claim()).get("fallback"):
        pass
    stage.ada.says("Name a fruit")
    stopped.start()
    assert stage.ada.hears().text == "You said: Name a fruit"
    stopped.settle()
    stopped.stop()
    while not (second := claim()).get("fallback"):
        pass
    assert second["key"] != first["key"]

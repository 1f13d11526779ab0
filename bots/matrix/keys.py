"""End-to-end encryption, by nio's Olm machine."""

import asyncio
import logging
import uuid
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

import nio
from cachetools import LRUCache
from nio.crypto import Olm
from nio.store import SqliteStore

from bots.common.adapter import Rejected, SendError
from bots.matrix.client import Client, path
from bots.matrix.cross_signing import CrossSigning, PublishedKeys
from bots.matrix.device import Device
from bots.matrix.payloads import ENCRYPTED, MEMBER, MESSAGE, REDACTION, Json, RoomEvent, items, number, table, text
from core.base import atomic
from core.config.settings import Settings

log = logging.getLogger(__name__)

Devices = set[tuple[str, str]]
"""Each as its user and its id."""

FOREIGN_KEYS = (
    "This device has encryption keys that are not in Bethink's data folder, so encrypted rooms will not work."
    " Its token came from another client, or the folder was lost. Use MATRIX_PASSWORD, or the token of a new login."
)

_WITHHELD = "m.room_key.withheld"
_MEGOLM = "m.megolm.v1.aes-sha2"
_KEY_TYPE = "signed_curve25519"
_MAX_WITHHELD_KEPT = 1000
_FEDERATION_WAIT = 5000  # Milliseconds, so that one dead server cannot use up a send's time.


async def published_fingerprint(client: Client, device: Device) -> str:
    answer = await client.post(path("keys", "query"), {"device_keys": {device.user: [device.id]}})
    return text(answer, "device_keys", device.user, device.id, "keys", f"ed25519:{device.id}")


class Keys:
    def __init__(self, client: Client, settings: Settings, device: Device) -> None:
        logging.getLogger("nio").setLevel(logging.ERROR)  # Its warnings quote decrypted messages.
        store = device.file(settings, ".db")
        store.touch(0o600)
        self._client = client
        self._device = device
        self._store = SqliteStore(device.user, device.id, str(store.parent), database_name=store.name)
        self._olm = Olm(device.user, device.id, self._store)
        self._fingerprint: str = self._olm.account.identity_keys["ed25519"]
        atomic.write_text(device.file(settings, ".fingerprint"), self._fingerprint)
        self._is_foreign = False
        # Counted, so that a change during a query is not taken for one that the query saw.
        self._changes: Counter[str] = Counter()
        self._queried: dict[str, int] = {}
        self._readers: dict[str, tuple[Devices, Devices]] = {}
        self._unverified: dict[str, set[str]] = {}
        self._withheld: LRUCache[tuple[str, str], str] = LRUCache(_MAX_WITHHELD_KEPT)
        self._lacks_fallback_key = False
        self._cross_signing = CrossSigning(client, settings, device)
        self._signed_at_change: int | None = None
        self._sharing: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def close(self) -> None:
        self._store.database.close()

    async def publish(self) -> None:
        """Upload the device's keys and cross-sign it.

        Another client's keys are never overwritten: that would break it, and others would refuse the new ones.
        """
        published = await published_fingerprint(self._client, self._device)
        self._is_foreign = published not in ("", self._fingerprint)
        if self._is_foreign:
            log.error("matrix.foreign_keys %s", FOREIGN_KEYS)
            return
        self._olm.account.shared = bool(published)
        with suppress(Rejected):  # Rooms without encryption still work, and `maintain` reports it.
            await self._upload()
        with suppress(SendError):
            await self._cross_sign()
        log.info("matrix.device id=%s fingerprint=%s", self._device.id, self._fingerprint)

    def store_from_sync(self, sync: Json) -> None:
        """Store the keys in a sync. The next sync makes the server drop them."""
        for source in items(sync, "to_device", "events"):
            if text(source, "type") in (ENCRYPTED, "m.room_key_request"):
                try:
                    self._olm.handle_to_device_event(nio.ToDeviceEvent.parse_event(source))
                except Exception as error:  # Anyone can send one, and nio raises all sorts.
                    log.warning("matrix.unreadable_key %s", type(error).__name__)
            elif text(source, "type") == _WITHHELD:
                session = (text(source, "sender"), text(source, "content", "session_id"))
                self._withheld[session] = text(source, "content", "code")
        unused = sync.get("device_unused_fallback_key_types")  # A server that has no fallback keys leaves it out.
        self._lacks_fallback_key = isinstance(unused, list) and _KEY_TYPE not in unused
        self._changes.update(items(sync, "device_lists", "changed") + items(sync, "device_lists", "left"))
        self._olm.uploaded_key_count = number(sync, "device_one_time_keys_count", _KEY_TYPE)

    async def maintain(self) -> None:
        """Top up one-time keys, mend broken sessions, and answer those who missed a key of ours."""
        olm = self._olm
        if self._is_foreign:
            return
        await self._upload()
        unknown = olm.users_for_key_query
        olm.users_for_key_query = set()
        await self._query(unknown)
        olm.collect_key_requests()
        if olm.wedged_devices or olm.key_request_devices_no_session:
            await self._claim(olm.get_users_for_key_claiming())
        for message in list(olm.outgoing_to_device_messages):
            with suppress(Rejected):
                await self._to_devices(message.type, message.as_dict())
            olm.handle_response(nio.ToDeviceResponse(message))
        await self._cross_sign()

    def withheld(self, event: RoomEvent) -> str | None:
        """Return the code with which its sender has refused the bot this event's key, if they have."""
        session_id = text(event.content, "session_id")
        return self._withheld.get((event.sender, session_id)) if session_id else None

    def decrypt(self, event: RoomEvent) -> RoomEvent:
        """Return the event decrypted, or as it was if its key is not here."""
        if event.type != ENCRYPTED or event.is_redacted:
            return event
        try:
            encrypted = nio.Event.parse_event(
                event.source | {"room_id": event.room, "content": self._with_sender_key(event)}
            )
            decrypted = (
                self._olm.decrypt_megolm_event(encrypted).source if isinstance(encrypted, nio.MegolmEvent) else None
            )
        except Exception:  # Besides a missing key, nio raises all sorts for what a faulty client encrypted.
            return event
        if decrypted is None:
            return event
        # The server could not authorise what it could not read, so nothing in here may pass for a redaction.
        kind = text(decrypted, "type")
        if kind in (ENCRYPTED, MEMBER, REDACTION):
            return replace(event, type="", content={})
        return replace(event, type=kind, content=table(decrypted, "content"))

    def _with_sender_key(self, event: RoomEvent) -> Json:
        """Return the content with two fields that senders may omit since Matrix 1.3, and that nio still needs."""
        session_id = text(event.content, "session_id")
        holders = [key for key, sessions in self._olm.inbound_group_store[event.room].items() if session_id in sessions]
        for device in self._olm.device_store.active_user_devices(event.sender):
            if device.curve25519 in holders:
                return event.content | {"sender_key": device.curve25519, "device_id": device.id}
        return event.content | ({"sender_key": holders[0], "device_id": ""} if holders else {})

    async def encrypt(self, room: str, members: Collection[str], content: Json) -> Json:
        """Encrypt content for these members' devices, less any that its owner could have verified and has not."""
        olm = self._olm
        async with self._sharing[room]:
            await self._query(members)
            readers = {(user, device.id) for user in members for device in olm.device_store.active_user_devices(user)}
            excluded = {(user, device) for user, device in readers if device in self._unverified.get(user, ())}
            excluded.discard((self._device.user, self._device.id))
            if (readers, excluded) != self._readers.get(room) or olm.should_share_group_session(room):
                await self._share(room, list(members), excluded)
                self._readers[room] = readers, excluded
            encrypted: Json = olm.group_encrypt(room, {"type": MESSAGE, "content": content})
        return encrypted | ({"m.relates_to": content["m.relates_to"]} if "m.relates_to" in content else {})

    async def _share(self, room: str, members: list[str], excluded: Devices) -> None:
        """Start a new group session, and send its key to the members' devices.

        nio's own method counts a session as shared even if sending its key failed, and nobody could read the reply.
        """
        olm = self._olm
        olm.create_outbound_group_session(room)
        session = olm.outbound_group_sessions[room]
        session.users_ignored.update(excluded)
        if missing := olm.get_missing_sessions(members):
            await self._claim(missing)
        for devices, messages in olm.share_group_session_parallel(room, members, ignore_unverified_devices=True):
            await self._to_devices(ENCRYPTED, messages)
            session.users_shared_with.update(devices)
        if excluded:
            await self._send_withheld_notice(room, session.id, excluded)
        session.shared = True

    async def _send_withheld_notice(self, room: str, session_id: str, devices: Devices) -> None:
        """Tell these devices that they get no key, so that their apps can say why messages cannot be read."""
        notice = {
            "algorithm": _MEGOLM,
            "room_id": room,
            "session_id": session_id,
            "sender_key": self._olm.account.identity_keys["curve25519"],
            "code": "m.unverified",
            "reason": "Verify this session to read these messages.",
        }
        messages: defaultdict[str, Json] = defaultdict(dict)
        for user, device in devices:
            messages[user][device] = notice
        await self._to_devices(_WITHHELD, {"messages": messages})

    async def _cross_sign(self) -> None:
        """Sign the device at the start, and whenever the account's sessions or keys have changed."""
        changes = self._changes[self._device.user]
        if changes != self._signed_at_change:
            await self._cross_signing.sign_device(self._fingerprint)
            self._signed_at_change = changes

    async def _upload(self) -> None:
        keys = self._olm.share_keys() if self._olm.should_upload_keys else {}
        if self._lacks_fallback_key:
            keys["fallback_keys"] = self._fallback_keys()
        if keys:
            self._olm.save_account()  # First, or a crash would publish keys whose private halves are lost.
            answer = await self._client.post(path("keys", "upload"), keys)
            self._olm.handle_response(nio.KeysUploadResponse.from_dict(answer))

    def _fallback_keys(self) -> Json:
        """Return a key for when the one-time keys run out, as they can while the bot is down. nio makes none."""
        account = self._olm.account._account
        signer = f"ed25519:{self._device.id}"
        if not account.fallback_key:  # Or the last upload failed, and that one has yet to go.
            account.generate_fallback_key()
        [(key_id, key)] = account.fallback_key.items()
        fallback = {"key": key.to_base64(), "fallback": True}
        signatures = {self._device.user: {signer: self._olm.sign_json(fallback)}}
        return {f"{_KEY_TYPE}:{key_id}": fallback | {"signatures": signatures}}

    async def _query(self, users: Collection[str]) -> None:
        stale = {user: self._changes[user] for user in users if self._queried.get(user) != self._changes[user]}
        if stale:
            asked = {"device_keys": {user: [] for user in stale}, "timeout": _FEDERATION_WAIT}
            answer = await self._client.post(path("keys", "query"), asked)
            self._olm.handle_response(nio.KeysQueryResponse.from_dict({"failures": {}} | answer))
            for user in stale.keys() & table(answer, "device_keys").keys():
                self._queried[user] = stale[user]
                self._unverified[user] = PublishedKeys.in_answer(answer, user).unverified()

    async def _claim(self, devices: Mapping[str, Collection[str]]) -> None:
        wanted = {user: dict.fromkeys(ids, _KEY_TYPE) for user, ids in devices.items()}
        answer = await self._client.post(path("keys", "claim"), {"one_time_keys": wanted, "timeout": _FEDERATION_WAIT})
        self._olm.handle_response(nio.KeysClaimResponse.from_dict({"failures": {}} | answer))

    async def _to_devices(self, kind: str, messages: Json) -> None:
        await self._client.put(path("sendToDevice", kind, uuid.uuid4().hex), messages)

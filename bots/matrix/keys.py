"""End-to-end encryption, by nio's Olm machine."""

import asyncio
import logging
import uuid
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

import nio
from nio.crypto import Olm
from nio.store import SqliteStore

from bots.adapter import Rejected
from bots.matrix.client import Client, path
from bots.matrix.device import Device, write_private
from bots.matrix.payloads import ENCRYPTED, MEMBER, MESSAGE, REDACTION, Json, RoomEvent, items, number, table, text
from core.settings import Settings

log = logging.getLogger(__name__)

FOREIGN_KEYS = (
    "This device has encryption keys that are not in Bethink's data folder, so encrypted rooms will not work."
    " Its token came from another client, or the folder was lost. Use MATRIX_PASSWORD, or the token of a new login."
)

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
        write_private(device.file(settings, ".fingerprint"), self._fingerprint)
        self._is_foreign = False
        # Counted, so that a change during a query is not taken for one that the query saw.
        self._changes: Counter[str] = Counter()
        self._queried: dict[str, int] = {}
        self._readers: dict[str, set[tuple[str, str]]] = {}
        self._sharing: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def close(self) -> None:
        self._store.database.close()

    async def publish(self) -> None:
        """Never over another client's keys: that would break it, and others would refuse the new ones."""
        published = await published_fingerprint(self._client, self._device)
        self._is_foreign = published not in ("", self._fingerprint)
        if self._is_foreign:
            log.error("matrix.foreign_keys %s", FOREIGN_KEYS)
            return
        self._olm.account.shared = bool(published)
        with suppress(Rejected):  # Rooms without encryption still work, and `tend` reports it.
            await self._upload()
        log.info("matrix.device id=%s fingerprint=%s", self._device.id, self._fingerprint)

    def absorb(self, sync: Json) -> None:
        """Stores the keys in a sync. The next sync makes the server drop them."""
        for source in items(sync, "to_device", "events"):
            if text(source, "type") in (ENCRYPTED, "m.room_key_request"):
                try:
                    self._olm.handle_to_device_event(nio.ToDeviceEvent.parse_event(source))
                except Exception as error:  # Anyone can send one, and nio raises all sorts.
                    log.warning("matrix.unreadable_key %s", type(error).__name__)
        self._changes.update(items(sync, "device_lists", "changed") + items(sync, "device_lists", "left"))
        self._olm.uploaded_key_count = number(sync, "device_one_time_keys_count", "signed_curve25519")

    async def tend(self) -> None:
        """Tops up one-time keys, mends broken sessions, and answers those who missed a key of ours."""
        olm = self._olm
        if self._is_foreign:
            return
        await self._upload()
        unknown, olm.users_for_key_query = olm.users_for_key_query, set()
        await self._query(unknown)
        olm.collect_key_requests()
        if olm.wedged_devices or olm.key_request_devices_no_session:
            await self._claim(olm.get_users_for_key_claiming())
        for message in list(olm.outgoing_to_device_messages):
            with suppress(Rejected):
                await self._to_devices(message.type, message.as_dict())
            olm.handle_response(nio.ToDeviceResponse(message))

    def decrypt(self, event: RoomEvent) -> RoomEvent:
        """Without its key, the event comes back as it was."""
        if event.type != ENCRYPTED or event.is_redacted:
            return event
        try:
            sealed = nio.Event.parse_event(event.source | {"room_id": event.room})
            clear = self._olm.decrypt_megolm_event(sealed).source if isinstance(sealed, nio.MegolmEvent) else None
        except Exception:  # Besides a missing key, nio raises all sorts for what a faulty client encrypted.
            return event
        if clear is None:
            return event
        # The server could not authorise what it could not read, so nothing in here may pass for a redaction.
        kind = text(clear, "type")
        if kind in (ENCRYPTED, MEMBER, REDACTION):
            return replace(event, type="", content={})
        return replace(event, type=kind, content=table(clear, "content"))

    async def encrypt(self, room: str, members: Collection[str], content: Json) -> Json:
        """For every device of these members, verified or not."""
        olm = self._olm
        async with self._sharing[room]:
            await self._query(members)
            readers = {(user, device.id) for user in members for device in olm.device_store.active_user_devices(user)}
            if readers != self._readers.get(room) or olm.should_share_group_session(room):
                await self._share(room, list(members))
                self._readers[room] = readers
            sealed: Json = olm.group_encrypt(room, {"type": MESSAGE, "content": content})
        return sealed | ({"m.relates_to": content["m.relates_to"]} if "m.relates_to" in content else {})

    async def _share(self, room: str, members: list[str]) -> None:
        """nio's own counts a session as shared even if sending its key failed, and nobody could read the reply."""
        olm = self._olm
        olm.create_outbound_group_session(room)
        session = olm.outbound_group_sessions[room]
        if missing := olm.get_missing_sessions(members):
            await self._claim(missing)
        for devices, messages in olm.share_group_session_parallel(room, members, ignore_unverified_devices=True):
            await self._to_devices(ENCRYPTED, messages)
            session.users_shared_with.update(devices)
        session.shared = True

    async def _upload(self) -> None:
        if self._olm.should_upload_keys:
            keys = self._olm.share_keys()
            self._olm.save_account()  # First, or a crash would publish keys whose private halves are lost.
            answer = await self._client.post(path("keys", "upload"), keys)
            self._olm.handle_response(nio.KeysUploadResponse.from_dict(answer))

    async def _query(self, users: Collection[str]) -> None:
        stale = {user: self._changes[user] for user in users if self._queried.get(user) != self._changes[user]}
        if stale:
            asked = {"device_keys": {user: [] for user in stale}, "timeout": _FEDERATION_WAIT}
            answer = await self._client.post(path("keys", "query"), asked)
            self._olm.handle_response(nio.KeysQueryResponse.from_dict({"failures": {}} | answer))
            self._queried |= {user: stale[user] for user in stale.keys() & table(answer, "device_keys").keys()}

    async def _claim(self, devices: Mapping[str, Collection[str]]) -> None:
        wanted = {user: dict.fromkeys(ids, "signed_curve25519") for user, ids in devices.items()}
        answer = await self._client.post(path("keys", "claim"), {"one_time_keys": wanted, "timeout": _FEDERATION_WAIT})
        self._olm.handle_response(nio.KeysClaimResponse.from_dict({"failures": {}} | answer))

    async def _to_devices(self, kind: str, messages: Json) -> None:
        await self._client.put(path("sendToDevice", kind, uuid.uuid4().hex), messages)

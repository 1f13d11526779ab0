"""Cross-signing, which nio lacks: an account vouches for its devices, and apps shun any other device."""

import base64
import logging
import secrets
from dataclasses import dataclass
from typing import Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from nio import Api
from pydantic import BaseModel, Field, ValidationError

from bots.common.adapter import Gone, Rejected
from bots.matrix.client import Client, NeedsAuthentication, path
from bots.matrix.device import DEVICE_NAME, Device, password_login
from bots.matrix.payloads import Json, items, table, text
from bots.matrix.settings import MatrixSettings
from core.base import atomic
from core.config.settings import Settings

log = logging.getLogger(__name__)

NOT_SIGNED = (
    "The bot's device is not cross-signed, so apps that exclude such devices cannot talk to it in encrypted rooms."
    " Bethink signs it once the account has no other session: sign those out, and set MATRIX_PASSWORD."
)


def _to_base64(data: bytes) -> str:
    """Encode as base64 with no padding, as Matrix writes it."""
    return base64.b64encode(data).decode().rstrip("=")


def _from_base64(written: str) -> bytes:
    return base64.b64decode(f"{written}==")


def _signed_bytes(value: Json) -> bytes:
    signed = {name: each for name, each in value.items() if name not in ("signatures", "unsigned")}
    return str(Api.to_canonical_json(signed)).encode()


def _is_signed(value: Json, user: str, key: str, key_id: str | None = None) -> bool:
    """Return whether this public key has signed the value. A cross-signing key is its own id."""
    signature = text(value, "signatures", user, f"ed25519:{key_id or key}")
    try:
        Ed25519PublicKey.from_public_bytes(_from_base64(key)).verify(_from_base64(signature), _signed_bytes(value))
    except (InvalidSignature, ValueError):
        return False
    return True


def _public_key(published: Json) -> str:
    return next((key for key in table(published, "keys").values() if isinstance(key, str)), "")


@dataclass(frozen=True)
class PublishedKeys:
    """What the homeserver has of one account's keys."""

    user: str
    master: Json
    self_signing: Json
    devices: Json

    @classmethod
    def in_answer(cls, answer: Json, user: str) -> Self:
        """Read from the answer to a query for keys."""
        return cls(user, *(table(answer, kind, user) for kind in ("master_keys", "self_signing_keys", "device_keys")))

    @classmethod
    async def fetch(cls, client: Client, user: str) -> Self:
        return cls.in_answer(await client.post(path("keys", "query"), {"device_keys": {user: []}}), user)

    def has_signed(self, device_id: str) -> bool:
        """Return whether a chain of signatures runs from the master key to this device."""
        if not _is_signed(self.self_signing, self.user, _public_key(self.master)):
            return False
        return _is_signed(table(self.devices, device_id), self.user, _public_key(self.self_signing))

    def unverified(self) -> set[str]:
        """Return the devices that their owner has not signed. An account with no cross-signing has none."""
        return {device_id for device_id in self.devices if self.master and not self.has_signed(device_id)}


def _new_seed() -> str:
    return secrets.token_hex(32)


class _Identity(BaseModel):
    """The private halves of the bot's cross-signing keys."""

    master: str = Field(default_factory=_new_seed, repr=False)
    self_signing: str = Field(default_factory=_new_seed, repr=False)
    user_signing: str = Field(default_factory=_new_seed, repr=False)

    def _private(self, usage: str) -> Ed25519PrivateKey:
        return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(getattr(self, usage)))

    def public(self, usage: str) -> str:
        return _to_base64(self._private(usage).public_key().public_bytes_raw())

    def sign(self, value: Json, user: str, usage: str) -> Json:
        signature = _to_base64(self._private(usage).sign(_signed_bytes(value)))
        signatures = table(value, "signatures", user) | {f"ed25519:{self.public(usage)}": signature}
        return {name: each for name, each in value.items() if name != "unsigned"} | {"signatures": {user: signatures}}

    def for_upload(self, user: str) -> Json:
        upload = {}
        for usage in type(self).model_fields:
            key = {"user_id": user, "usage": [usage], "keys": {f"ed25519:{self.public(usage)}": self.public(usage)}}
            upload[f"{usage}_key"] = key if usage == "master" else self.sign(key, user, "master")
        return upload


class CrossSigning:
    def __init__(self, client: Client, settings: Settings, device: Device) -> None:
        self._client = client
        self._settings = settings
        self._device = device
        self._has_tried_password = False

    async def sign_device(self, fingerprint: str) -> None:
        """Have the account vouch for the device with this fingerprint, unless that would harm another session."""
        user, device_id = self._device.user, self._device.id
        published = await PublishedKeys.fetch(self._client, user)
        device_keys = table(published.devices, device_id)
        if published.has_signed(device_id) or not _is_signed(device_keys, user, fingerprint, device_id):
            return
        identity = self._load_identity()
        is_ours = _public_key(published.self_signing) == identity.public("self_signing")
        if not (is_ours or await self._publish(identity, replaces=bool(published.master))):
            log.warning("matrix.not_cross_signed %s", NOT_SIGNED)
            return
        signed = identity.sign(device_keys, user, "self_signing")
        await self._client.post(path("keys", "signatures", "upload"), {user: {device_id: signed}})

    def _load_identity(self) -> _Identity:
        """Return the account's cross-signing keys, making them if there are none.

        They are saved before they are published, and per account, so that a new device does not alarm people's apps.
        """
        file = self._device.account_file(self._settings, ".identity")
        try:
            return _Identity.model_validate_json(file.read_bytes())
        except (FileNotFoundError, ValidationError):
            identity = _Identity()
            atomic.write_text(file, identity.model_dump_json())
            return identity

    async def _publish(self, identity: _Identity, *, replaces: bool) -> bool:
        """Return whether the account has these keys now. The password is tried once, or two installs would duel."""
        if replaces and (self._has_tried_password or await self._has_other_sessions()):
            return False
        target = path("keys", "device_signing", "upload")
        keys = identity.for_upload(self._device.user)
        try:
            try:
                await self._client.post(target, keys)
            except NeedsAuthentication as challenge:
                if self._has_tried_password or not MatrixSettings.of(self._settings).matrix_password:
                    return False
                self._has_tried_password = True
                await self._client.post(target, keys | {"auth": password_login(self._settings) | challenge.session})
        except (NeedsAuthentication, Gone, Rejected):
            return False
        return True

    async def _has_other_sessions(self) -> bool:
        devices = items(await self._client.get(path("devices")), "devices")
        return any(
            text(each, "device_id") != self._device.id and text(each, "display_name") != DEVICE_NAME for each in devices
        )

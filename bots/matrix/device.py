"""The bot's device: signing in, and the files that make it the same device after a restart."""

import asyncio
import fcntl
import hashlib
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bots.common.adapter import Gone, InDoubt, Rejected, Unreachable
from bots.matrix.client import Client, SignedOut, path
from bots.matrix.payloads import Json, text
from bots.matrix.settings import MatrixSettings
from core.base import atomic
from core.base.errors import Fault
from core.config.settings import Settings

DEVICE_NAME = "Bethink"

_LOCK_POLL = 0.1


class Device(BaseModel):
    model_config = ConfigDict(frozen=True)

    homeserver: str
    user: str
    id: str
    token: str = Field(repr=False)

    def file(self, settings: Settings, suffix: str) -> Path:
        """Return the path of one of this device's files. It is named by a hash, since ids may hold any character."""
        return _folder(settings) / (hashlib.sha256(f"{self.user} {self.id}".encode()).hexdigest()[:16] + suffix)

    def account_file(self, settings: Settings, suffix: str) -> Path:
        """Return the path of a file that the account's later devices share."""
        return _folder(settings) / (hashlib.sha256(self.user.encode()).hexdigest()[:16] + suffix)

    def fingerprint(self, settings: Settings) -> str:
        """Return its public key. That is kept beside the key store, which only a listening gateway may open."""
        file = self.file(settings, ".fingerprint")
        return file.read_text() if file.exists() else ""


def require_settings(settings: Settings) -> None:
    matrix = MatrixSettings.of(settings)
    needs = {
        "MATRIX_HOMESERVER (such as https://matrix.example.org)": matrix.matrix_homeserver,
        "MATRIX_USER_ID (such as @bethink:example.org)": matrix.matrix_user_id,
        "MATRIX_PASSWORD or MATRIX_ACCESS_TOKEN": matrix.matrix_password or matrix.matrix_access_token,
    }
    if missing := [name for name, value in needs.items() if not value]:
        raise Fault(f"Matrix needs {' and '.join(missing)}. Run bethink setup.")


async def sign_in(client: Client, settings: Settings) -> Device:
    """Sign in as the same device as last time, unless that was signed out."""
    require_settings(settings)
    async with _folder_lock(settings):
        device, is_signed_in = await resume(client, settings)
        if not (device and is_signed_in):
            device = await log_in(client, settings, device.id if device else None)
        atomic.write_text(_folder(settings) / "device.json", device.model_dump_json())
    return device


async def resume(client: Client, settings: Settings) -> tuple[Device | None, bool]:
    """Return the device that exists already, if one does, and whether its token still works."""
    matrix = MatrixSettings.of(settings)
    configured_token = matrix.matrix_access_token
    saved = _saved_device(settings)
    if configured_token:
        client.token = configured_token.get_secret_value()
    else:
        client.token = saved.token if saved else ""
    if not client.token:
        return None, False
    try:
        async with _explain_errors(client):
            who = await client.get(path("account", "whoami"))
    except SignedOut as signed_out:
        if configured_token:
            raise Fault("The homeserver refused MATRIX_ACCESS_TOKEN. Set a new one, or use MATRIX_PASSWORD.") from None
        return (saved if signed_out.keeps_device else None), False
    return _checked_device(client, settings, text(who, "user_id"), text(who, "device_id")), True


def password_login(settings: Settings) -> Json:
    matrix = MatrixSettings.of(settings)
    assert matrix.matrix_password
    return {
        "type": "m.login.password",
        "identifier": {"type": "m.id.user", "user": matrix.matrix_user_id},
        "password": matrix.matrix_password.get_secret_value(),
    }


async def log_in(client: Client, settings: Settings, device_id: str | None) -> Device:
    client.token = ""
    matrix = MatrixSettings.of(settings)
    login = password_login(settings) | {"initial_device_display_name": DEVICE_NAME}
    async with _explain_errors(client):
        try:
            answer = await client.post(path("login"), login | ({"device_id": device_id} if device_id else {}))
        except (Gone, Rejected) as refusal:
            raise Fault(
                f"The homeserver refused to sign in {matrix.matrix_user_id} ({refusal}). Check MATRIX_USER_ID and"
                " MATRIX_PASSWORD. If the server has no password login, set MATRIX_ACCESS_TOKEN."
            ) from None
    client.token = text(answer, "access_token")
    return Device(homeserver=client.url, user=answer["user_id"], id=answer["device_id"], token=client.token)


def _checked_device(client: Client, settings: Settings, user: str, device_id: str) -> Device:
    matrix = MatrixSettings.of(settings)
    if user.lower() != str(matrix.matrix_user_id).lower():
        raise Fault(f"MATRIX_ACCESS_TOKEN is {user}'s, but MATRIX_USER_ID is {matrix.matrix_user_id}. Correct one.")
    if not device_id:
        raise Fault("MATRIX_ACCESS_TOKEN has no device, so it cannot encrypt. Use a login's token, or MATRIX_PASSWORD.")
    return Device(homeserver=client.url, user=user, id=device_id, token=client.token)


def _folder(settings: Settings) -> Path:
    return settings.home / "matrix"


def _saved_device(settings: Settings) -> Device | None:
    """Return the saved device if it is this account's. Its token is never shown to another server."""
    try:
        device = Device.model_validate_json((_folder(settings) / "device.json").read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
    matrix = MatrixSettings.of(settings)
    is_same_user = device.user.lower() == str(matrix.matrix_user_id).lower()
    return device if is_same_user and device.homeserver == matrix.matrix_homeserver else None


@asynccontextmanager
async def _folder_lock(settings: Settings) -> AsyncIterator[None]:
    """Lock the devices' folder, so that two gateways that start together do not make a device each."""
    folder = _folder(settings)
    folder.mkdir(0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        while True:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                await asyncio.sleep(_LOCK_POLL)
        yield
    finally:
        os.close(descriptor)


@asynccontextmanager
async def _explain_errors(client: Client) -> AsyncIterator[None]:
    try:
        yield
    except SignedOut:
        raise
    except (Unreachable, InDoubt, Rejected, Gone) as cause:
        raise Unreachable(
            f"Cannot reach a homeserver at {client.url} ({cause}). Check the network, and that MATRIX_HOMESERVER is"
            " the address that clients connect to."
        ) from None

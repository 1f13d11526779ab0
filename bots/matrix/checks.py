"""What `setup` and `doctor` say about Matrix. It never syncs or opens the key store, so a gateway can be running."""

from bots.common.adapter import RateLimited, SendError
from bots.matrix.client import Client, path
from bots.matrix.cross_signing import NOT_SIGNED, PublishedKeys
from bots.matrix.device import Device, log_in, require_settings, resume
from bots.matrix.keys import FOREIGN_KEYS, published_fingerprint
from bots.matrix.settings import MatrixSettings
from core.base.errors import Fault
from core.config.live import Finding
from core.config.settings import Settings

_PART = "Matrix"
_NOT_STARTED = "The bot's keys are made when Bethink starts. Run bethink doctor after that to see their fingerprint."


async def check(settings: Settings) -> list[Finding]:
    client = Client(settings)
    try:
        require_settings(settings)
        return await _check_account(client, settings)
    except RateLimited as rate_limit:
        return [
            Finding("fault", _PART, f"The homeserver is limiting sign-ins. Try again in {rate_limit.seconds:.0f} s.")
        ]
    except (Fault, SendError) as error:
        return [Finding("fault", _PART, str(error))]
    except OSError as error:
        return [Finding("fault", _PART, f"Cannot read {error.filename}. Run this as the user that runs Bethink.")]
    finally:
        await client.close()


async def _check_account(client: Client, settings: Settings) -> list[Finding]:
    device, is_signed_in = await resume(client, settings)
    if device and is_signed_in:
        findings = [Finding("ok", _PART, f"signed in as {device.user}"), await _check_keys(client, settings, device)]
        try:
            # A wrong password would show only once the device is signed out.
            if not MatrixSettings.of(settings).matrix_access_token:
                await _try_password(client, settings)
        except RateLimited as rate_limit:
            text = (
                f"The homeserver is limiting sign-ins, so the password can be tried only in {rate_limit.seconds:.0f} s."
            )
            findings.append(Finding("note", _PART, text, blocks_saving=True))
        return findings
    user = await _try_password(client, settings)
    return [Finding("ok", _PART, f"signed in as {user}"), Finding("note", _PART, _NOT_STARTED)]


async def _try_password(client: Client, settings: Settings) -> str:
    """Sign in and out again, which leaves no device, and return the account's id."""
    trial = await log_in(client, settings, None)
    await client.post(path("logout"), {})
    return trial.user


async def _check_keys(client: Client, settings: Settings, device: Device) -> Finding:
    """Check the device's keys. The fingerprint shown is this disk's, as the server's word would prove nothing."""
    own = device.fingerprint(settings)
    published = await published_fingerprint(client, device)
    if not published:
        return Finding("note", _PART, _NOT_STARTED)
    if published != own:
        return Finding("fault", _PART, FOREIGN_KEYS)
    described = f"device {device.id} has the fingerprint {own}"
    if (await PublishedKeys.fetch(client, device.user)).has_signed(device.id):
        return Finding("ok", _PART, f"{described}, and is cross-signed")
    return Finding("note", _PART, f"{described}. {NOT_SIGNED}")

"""What `doctor` and `setup` can find out about the Slack app."""

import re
from contextlib import aclosing
from urllib.parse import urlsplit

from bots.common.adapter import RateLimited, SendError
from bots.slack.client import NO_EVENT_SOURCE, Client
from bots.slack.settings import SlackSettings
from core.base import webhooks
from core.base.errors import Fault
from core.config.live import Finding
from core.config.settings import Settings
from core.net import addresses

SCOPES = frozenset(
    {"app_mentions:read", "chat:write", "commands", "users:read"}
    | {f"{things}:{right}" for things in ("files", "reactions") for right in ("read", "write")}
    | {f"{chats}:{right}" for chats in ("channels", "groups", "im", "mpim") for right in ("history", "read")}
)

_PART = "Slack"


async def check(settings: Settings) -> list[Finding]:
    """Check the tokens and scopes. It never opens the socket, so it takes no events from a running gateway."""
    try:
        async with aclosing(Client(settings)) as client:
            me = await client.sign_in()
            findings = [Finding("ok", _PART, f"signed in as @{me.user} in {me.team or me.team_id}")]
            if client.scopes is not None and (missing := ", ".join(sorted(SCOPES - client.scopes))):
                remedy = "Add them on the app's OAuth & Permissions page, and reinstall it."
                findings.append(Finding("fault", _PART, f"The app lacks these bot scopes: {missing}. {remedy}"))
            if SlackSettings.of(settings).slack_app_token:
                return [*findings, await _check_socket_mode(client)]
            return [*findings, _check_http_events(settings)]
    except (Fault, SendError) as error:
        return [Finding("fault", _PART, str(error))]


async def _check_socket_mode(client: Client) -> Finding:
    try:
        await client.socket_url()
    except RateLimited:
        text = "Slack is too busy to check SLACK_APP_TOKEN. Try again in a minute."
        return Finding("note", _PART, text, blocks_saving=True)
    except SendError as error:
        return Finding("fault", _PART, f"Socket Mode could not be checked ({error}). Check the network.")
    except Fault as fault:
        return Finding("fault", _PART, str(fault))
    return Finding("ok", _PART, "events come by Socket Mode")


def _check_http_events(settings: Settings) -> Finding:
    """Check the settings for HTTP events. Only a request from Slack can prove the signing secret right."""
    secret = SlackSettings.of(settings).slack_signing_secret
    if not secret:
        return Finding("fault", _PART, NO_EVENT_SOURCE)
    if not re.fullmatch("[0-9a-f]{32}", secret.get_secret_value()):
        remedy = "Copy the Signing Secret from the app's Basic Information page."
        return Finding("fault", _PART, f"SLACK_SIGNING_SECRET is not 32 hex digits, as Slack's are. {remedy}")
    path = webhooks.path("slack")
    if not settings.public_url or addresses.is_plainly_local(urlsplit(settings.public_url).hostname or ""):
        remedy = "Set BETHINK_PUBLIC_URL to that address, or SLACK_APP_TOKEN to do without one."
        return Finding("fault", _PART, f"Events come by HTTP, so Slack needs a public address for {path}. {remedy}")
    return Finding("ok", _PART, f"events come by HTTP; the app's request URLs must be {settings.public_url}{path}")

"""Webhook mode: Telegram posts each update, and posts it again until it gets a 200."""

import asyncio
import hashlib
import hmac
from urllib.parse import urlsplit

from telegram import Bot, WebhookInfo

from bots.common.adapter import Rejected, SendError
from bots.common.context import AdapterContext
from bots.telegram.client import Client, translate_errors
from bots.telegram.settings import TelegramSettings
from bots.telegram.translate import PLATFORM, UPDATES
from core.base import webhooks
from core.base.errors import Fault
from core.base.webhooks import HookRequest
from core.config.settings import Settings
from core.net import addresses

_HOSTED_API = "api.telegram.org"
_PORTS = (None, 443, 80, 88, 8443)


def address(settings: Settings) -> str:
    """Return the webhook's URL, or raise `Fault` if Telegram could not post to it.

    A Bot API server of one's own takes any address.
    """
    needs = "TELEGRAM_WEBHOOK needs BETHINK_PUBLIC_URL: the https address at which Telegram can reach Bethink"
    if not settings.public_url:
        raise Fault(f"{needs}. Set it on the host, or turn the webhook off.")
    url = urlsplit(settings.public_url)
    is_reachable = url.scheme == "https" and url.port in _PORTS and not addresses.is_plainly_local(url.hostname or "")
    if urlsplit(TelegramSettings.of(settings).telegram_api_url).hostname == _HOSTED_API and not is_reachable:
        raise Fault(f"{needs}, on the internet and on port 443, 80, 88 or 8443.")
    return settings.public_url + webhooks.path(PLATFORM)


def delivery_problem(hook: WebhookInfo) -> str | None:
    """Return why Telegram cannot deliver updates, if it cannot.

    Telegram keeps its last error long after it is over, so that counts only while updates wait.
    """
    if hook.last_error_message and hook.pending_update_count:
        return f"Telegram cannot deliver to {hook.url} ({hook.last_error_message}). Check BETHINK_PUBLIC_URL."
    return None


async def keep_registered(client: Client, context: AdapterContext) -> None:
    """Register the webhook, and keep asking Telegram whether it is still set and whether updates get through."""
    settings, interval = context.settings, context.settings.health.patience
    await _register(client.bot, settings)
    context.beat(interval)
    had_problem = False
    while True:
        await asyncio.sleep(interval)
        try:
            await client.sign_in()
            with translate_errors():
                hook = await client.bot.get_webhook_info()
            if hook.url != address(settings):
                await _register(client.bot, settings)
            problem = delivery_problem(hook)
        except SendError as error:
            problem = str(error)
        if problem and had_problem:  # Once may be an update that is on its way.
            context.explain(problem)
        else:
            context.beat(interval)
        had_problem = bool(problem)


def _secret(bot: Bot) -> str:
    """Return the webhook's secret. It is derived from the token, so every role knows it and nobody sets it."""
    return hmac.new(bot.token.encode(), b"bethink webhook", hashlib.sha256).hexdigest()


async def _register(bot: Bot, settings: Settings) -> None:
    try:
        with translate_errors():
            # With one connection, a chat's updates arrive in order.
            await bot.set_webhook(
                address(settings), max_connections=1, allowed_updates=UPDATES, secret_token=_secret(bot)
            )
    except Rejected as refusal:
        raise Fault(f"Telegram refused the webhook ({refusal}). Check BETHINK_PUBLIC_URL.") from None


def is_genuine(bot: Bot, request: HookRequest) -> bool:
    given = request.headers.get("x-telegram-bot-api-secret-token", "")
    return hmac.compare_digest(given.encode(), _secret(bot).encode())

"""Webhook mode: Telegram posts each update, and posts it again until it gets a 200."""

import hashlib
import hmac

from telegram import Bot

from bots.adapter import Rejected
from bots.telegram.client import translated
from bots.telegram.translate import PLATFORM, UPDATES
from core import webhooks
from core.errors import Fault
from core.settings import Settings
from core.webhooks import HookRequest


def address(settings: Settings) -> str:
    if not settings.public_url:
        raise Fault("TELEGRAM_WEBHOOK needs BETHINK_PUBLIC_URL: the https address at which Telegram can reach Bethink.")
    return settings.public_url + webhooks.path(PLATFORM)


def _secret(bot: Bot) -> str:
    """Derived from the token, so that every role knows it and nobody has to set it."""
    return hmac.new(bot.token.encode(), b"bethink webhook", hashlib.sha256).hexdigest()


async def register(bot: Bot, settings: Settings) -> None:
    try:
        with translated():
            # With one connection, a chat's updates arrive in order.
            await bot.set_webhook(
                address(settings), max_connections=1, allowed_updates=UPDATES, secret_token=_secret(bot)
            )
    except Rejected as refusal:
        raise Fault(f"Telegram refused the webhook ({refusal}). Check BETHINK_PUBLIC_URL.") from None


def is_genuine(bot: Bot, request: HookRequest) -> bool:
    given = request.headers.get("x-telegram-bot-api-secret-token", "")
    return hmac.compare_digest(given.encode(), _secret(bot).encode())

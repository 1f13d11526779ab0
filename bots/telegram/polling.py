"""Long polling that confirms an update only once it is stored. The library's own confirms it before."""

import asyncio
import logging
import time
import warnings
from collections.abc import Awaitable, Callable
from typing import Any

from telegram import Bot, error

from bots.common.adapter import RateLimited, SendError, Unreachable
from bots.common.context import AdapterContext
from bots.telegram.client import translate_errors
from bots.telegram.settings import TelegramSettings, TelegramTuning
from bots.telegram.translate import UPDATES
from core.base.clock import backoff
from core.base.errors import Fault

log = logging.getLogger(__name__)

_MIN_EMPTY_POLL = 0.05  # In case a proxy answers at once.


async def poll(bot: Bot, context: AdapterContext, receive_update: Callable[[dict[str, Any]], Awaitable[None]]) -> None:
    """Fetch updates for ever, and pass each to `receive_update`."""
    # `get_updates` would read a whole batch at once, and fail on all of it for one update.
    warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'")
    tuning = TelegramSettings.of(context.settings).telegram
    offset = None
    failures = 0
    wait = 0  # The first poll returns at once, so it is soon known that polling works.
    while True:
        began = time.monotonic()
        try:
            with translate_errors():
                updates = await _fetch(bot, tuning, offset, wait)
        except SendError as cause:
            failures += 1
            log.warning("telegram.poll_failed %s", cause)
            if failures > 1:
                context.explain(f"Polling fails: {cause}.")
            await asyncio.sleep(cause.seconds if isinstance(cause, RateLimited) else backoff(0.25, 5, failures))
            continue
        failures, wait = 0, tuning.long_poll
        # An offset confirms for good, so it is sent once and never kept: ids can start again lower down.
        offset = None
        for raw in updates:
            await receive_update(raw)
            offset = raw["update_id"] + 1
        context.beat(tuning.long_poll + tuning.stall_margin)
        if not updates:
            await asyncio.sleep(began + _MIN_EMPTY_POLL - time.monotonic())


async def _fetch(bot: Bot, tuning: TelegramTuning, offset: int | None, wait: int) -> list[dict[str, Any]]:
    timeout = tuning.long_poll + tuning.stall_margin
    parameters = {"timeout": wait, "allowed_updates": UPDATES, "offset": offset}
    try:
        async with asyncio.timeout(timeout):  # A read timeout alone misses a connection that trickles.
            updates: list[dict[str, Any]] = await bot.do_api_request("getUpdates", parameters, read_timeout=timeout + 1)
            return updates
    except TimeoutError:
        raise Unreachable(f"polling stalled for {timeout:g} s, and was restarted") from None
    except error.InvalidToken:
        raise Fault("Telegram no longer accepts TELEGRAM_BOT_TOKEN. Get a new one from @BotFather.") from None
    except error.Conflict as conflict:
        if "webhook" not in conflict.message.lower():
            raise Unreachable("another program is polling with this bot's token; stop it") from None
        log.warning("telegram.webhook_removed it cannot be set while Bethink polls")
        await bot.delete_webhook()
        return []

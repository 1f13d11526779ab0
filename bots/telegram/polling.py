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
from bots.telegram.client import translated
from bots.telegram.settings import TelegramSettings, TelegramTuning
from bots.telegram.translate import UPDATES
from core.base.clock import backoff
from core.base.errors import Fault

log = logging.getLogger(__name__)

_SHORTEST_EMPTY_POLL = 0.05  # In case a proxy answers at once.


async def poll(bot: Bot, context: AdapterContext, take: Callable[[dict[str, Any]], Awaitable[None]]) -> None:
    # `get_updates` would read a whole batch at once, and fail on all of it for one update.
    warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'")
    tuning = TelegramSettings.of(context.settings).telegram
    offset = None
    failures = 0
    wait = 0  # The first poll returns at once, so it is soon known that polling works.
    while True:
        began = time.monotonic()
        try:
            with translated():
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
            await take(raw)
            offset = raw["update_id"] + 1
        context.beat(tuning.long_poll + tuning.stall_margin)
        if not updates:
            await asyncio.sleep(began + _SHORTEST_EMPTY_POLL - time.monotonic())


async def _fetch(bot: Bot, tuning: TelegramTuning, offset: int | None, wait: int) -> list[dict[str, Any]]:
    patience = tuning.long_poll + tuning.stall_margin
    asked = {"timeout": wait, "allowed_updates": UPDATES, "offset": offset}
    try:
        async with asyncio.timeout(patience):  # A read timeout alone misses a connection that trickles.
            updates: list[dict[str, Any]] = await bot.do_api_request("getUpdates", asked, read_timeout=patience + 1)
            return updates
    except TimeoutError:
        raise Unreachable(f"polling stalled for {patience:g} s, and was restarted") from None
    except error.InvalidToken:
        raise Fault("Telegram no longer accepts TELEGRAM_BOT_TOKEN. Get a new one from @BotFather.") from None
    except error.Conflict as conflict:
        if "webhook" not in conflict.message.lower():
            raise Unreachable("another program is polling with this bot's token; stop it") from None
        log.warning("telegram.webhook_removed it cannot be set while Bethink polls")
        await bot.delete_webhook()
        return []

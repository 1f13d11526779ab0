"""The Bot API client, and its errors in the gateway's terms."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import httpx
from telegram import Bot, User, error
from telegram.request import HTTPXRequest

from bots.common.adapter import Gone, InDoubt, Moved, RateLimited, Rejected, SendError, Unreachable
from bots.telegram.settings import TelegramSettings
from core.base.errors import Fault
from core.config.settings import Settings

PRIVACY_MODE = (
    "Privacy mode is on, so in groups the bot gets commands and replies but not @mentions. To change that,"
    " send /setprivacy to @BotFather, choose Disable and add the bot to the group again; or make it a group admin."
)

_CONNECTION_ERRORS = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
_CHAT_GONE_ERRORS = (
    "chat not found",
    "not enough rights",
    "have no rights",
    "chat_write_forbidden",
    "user is deactivated",
)


class Client:
    def __init__(self, settings: Settings) -> None:
        own = TelegramSettings.of(settings)
        assert own.telegram_bot_token
        warnings.filterwarnings("ignore", ".*attribute `retry_after` will be")  # Both types are handled.
        timeout = own.telegram.send_timeout
        self._root = own.telegram_api_url
        self._request = HTTPXRequest(read_timeout=timeout, write_timeout=timeout, pool_timeout=timeout)
        self.bot = Bot(
            own.telegram_bot_token.get_secret_value(),
            base_url=f"{self._root}/bot",
            base_file_url=f"{self._root}/file/bot",
            request=self._request,
            get_updates_request=self._request,
        )

    async def sign_in(self) -> User:
        try:
            return await self.bot.get_me()
        except error.InvalidToken:
            raise Fault("Telegram refused TELEGRAM_BOT_TOKEN. Copy it again from @BotFather.") from None
        except error.RetryAfter as rate_limit:
            raise _translate(rate_limit) from None
        except (error.TelegramError, KeyError, TypeError) as cause:
            raise Unreachable(
                f"Cannot reach Telegram at {self._root} ({cause}). Check the network and TELEGRAM_API_URL."
            ) from None

    async def close(self) -> None:
        await self._request.shutdown()


@contextmanager
def translate_errors() -> Iterator[None]:
    """Raise the library's errors as `SendError`s."""
    try:
        yield
    except error.TelegramError as cause:
        raise _translate(cause) from None


def _translate(cause: error.TelegramError) -> SendError:
    match cause:
        case error.RetryAfter():
            wait = cause.retry_after
            return RateLimited(wait.total_seconds() if isinstance(wait, timedelta) else wait)
        case error.ChatMigrated():
            return Moved(str(cause.new_chat_id))
        case error.Forbidden():
            return Gone(cause.message)
        case error.BadRequest():  # Before the network's errors, as it is a subclass of them.
            is_gone = any(text in cause.message.lower() for text in _CHAT_GONE_ERRORS)
            return Gone(cause.message) if is_gone else Rejected(cause.message)
        case error.NetworkError() if cause.__cause__ and isinstance(cause.__cause__, httpx.HTTPError):
            never_sent = isinstance(cause.__cause__, _CONNECTION_ERRORS)
            return Unreachable(cause.message) if never_sent else InDoubt(cause.message)
    return Unreachable(cause.message)

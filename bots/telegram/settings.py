"""Telegram's settings."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, PositiveFloat, PositiveInt, SecretStr

from core.config.fields import Url, matching
from core.config.platform import FormField, PlatformSettings
from core.config.tuning import SettingsGroup


def _split_emoji(value: object) -> object:
    """Return the reactions as Telegram lists them, which is without the variation selector."""
    entries = value.replace(",", " ").split() if isinstance(value, str) else value
    return [str(entry).replace("\ufe0f", "") for entry in entries] if isinstance(entries, list) else entries


BotToken = Annotated[SecretStr, matching(r"(?a)\d+:[\w-]+", "must look like 123456:ABC-def, as @BotFather gave it")]
ApiUrl = Annotated[Url, AfterValidator(lambda url: url.removesuffix("/bot"))]
Reactions = Annotated[tuple[str, ...], BeforeValidator(_split_emoji)]


class TelegramTuning(SettingsGroup):
    """Internal. Times are in seconds."""

    long_poll: PositiveInt = 25
    stall_margin: PositiveFloat = 10
    send_timeout: PositiveFloat = 10


class TelegramSettings(PlatformSettings):
    telegram_bot_token: Annotated[
        BotToken | None,
        FormField(
            "Bot token", "Send /newbot to @BotFather, which gives you one", switches_on=True, sent_to="telegram_api_url"
        ),
    ] = None
    """The bot's token, from @BotFather."""
    telegram_api_url: Annotated[ApiUrl, FormField("Bot API server")] = "https://api.telegram.org"
    """The root of a Bot API server, without `/bot`."""
    telegram_pin_reactions: Annotated[Reactions, FormField("Reactions that pin", affects_connection=False)] = (
        "✍",
        "🏆",
        "💯",
    )
    """The reactions that pin a message."""
    telegram_webhook: Annotated[
        bool, FormField("Receive by webhook", "Needs BETHINK_PUBLIC_URL. Off, it polls", kind="switch")
    ] = False
    """Receive at `BETHINK_PUBLIC_URL` instead of polling."""

    telegram: TelegramTuning = TelegramTuning()

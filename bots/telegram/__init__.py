"""Telegram, through python-telegram-bot."""

from bots.telegram.settings import TelegramSettings
from core.base.i18n import _, format_list
from core.config.platform import Changes, Platform, SetupDialogue
from core.config.settings import Settings


def _set_up(dialogue: SetupDialogue) -> Changes:
    dialogue.say("\nFor Telegram, send /newbot to @BotFather, which gives you a token.")
    token = dialogue.offer("Bot token", secret=True)
    return {"telegram_bot_token": token} if token else {}


def _how_to_pin(settings: Settings) -> str:
    emoji = format_list(TelegramSettings.of(settings).telegram_pin_reactions, "or")
    return _("To pin a message, react to it with {emoji}, or reply to it with /pin.", emoji=emoji)


PLATFORM = Platform(
    name="telegram",
    settings=TelegramSettings,
    sign_in="telegram_bot_token",
    address_pattern=r"\d+",
    adapter="bots.telegram.adapter:TelegramAdapter",
    checks="bots.telegram.checks:check",
    setup=_set_up,
    how_to_pin=_how_to_pin,
    uses_webhook=lambda settings: TelegramSettings.of(settings).telegram_webhook,
)

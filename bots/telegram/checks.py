"""What `doctor` and `setup` check. It never polls, so it cannot take updates from a running gateway."""

from contextlib import suppress

from bots.common.adapter import SendError
from bots.telegram.client import PRIVACY_MODE, Client, translate_errors
from bots.telegram.settings import TelegramSettings
from bots.telegram.webhook import address, delivery_problem
from core.base.errors import Fault
from core.config.live import Finding
from core.config.settings import Settings

_PART = "Telegram"


async def check(settings: Settings) -> list[Finding]:
    client = Client(settings)
    try:
        wanted = address(settings) if TelegramSettings.of(settings).telegram_webhook else ""
        me = await client.sign_in()
        findings = [Finding("ok", _PART, f"signed in as @{me.username}")]
        if not me.can_read_all_group_messages:
            findings.append(Finding("note", _PART, PRIVACY_MODE))
        with suppress(SendError), translate_errors():
            hook = await client.bot.get_webhook_info()
            if hook.url and hook.url != wanted:
                text = "The bot has a webhook, which Bethink will remove. If another program needs it, make a new bot."
                findings.append(Finding("note", _PART, text))
            elif hook.url and (problem := delivery_problem(hook)):
                # Telegram cannot have tried settings that are not saved yet, and they may be the remedy.
                findings.append(Finding("fault", _PART, problem, blocks_saving=False))
        return findings
    except (Fault, SendError) as error:
        return [Finding("fault", _PART, str(error))]
    finally:
        await client.close()

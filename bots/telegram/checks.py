"""What `doctor` and `setup` check. It never polls, so it cannot take updates from a running gateway."""

from contextlib import suppress

from bots.adapter import SendError
from bots.telegram.client import PRIVACY_MODE, Client, translated
from bots.telegram.webhook import address
from core.configuration import Finding
from core.errors import Fault
from core.settings import Settings

_PART = "Telegram"


async def check(settings: Settings) -> list[Finding]:
    client = Client(settings)
    try:
        wanted = address(settings) if settings.telegram_webhook else ""
        me = await client.sign_in()
        findings = [Finding("ok", _PART, f"signed in as @{me.username}")]
        if not me.can_read_all_group_messages:
            findings.append(Finding("note", _PART, PRIVACY_MODE))
        with suppress(SendError), translated():
            hook = await client.bot.get_webhook_info()
            if hook.url and hook.url != wanted:
                text = "The bot has a webhook, which Bethink will remove. If another program needs it, make a new bot."
                findings.append(Finding("note", _PART, text))
            elif hook.url and hook.last_error_message and hook.pending_update_count:
                text = f"Telegram cannot deliver to {wanted} ({hook.last_error_message}). Check BETHINK_PUBLIC_URL."
                findings.append(Finding("fault", _PART, text))
        return findings
    except (Fault, SendError) as error:
        return [Finding("fault", _PART, str(error))]
    finally:
        await client.close()

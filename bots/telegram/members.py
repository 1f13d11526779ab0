"""Who is in a group. Telegram is sure to tell only a bot that is an admin there."""

import re
from collections.abc import Collection

from telegram import Bot

from bots.common.adapter import Rejected, RoomPresence
from bots.common.context import AdapterContext
from bots.telegram.client import translate_errors
from bots.telegram.translate import is_in

_MEMBER_HIDDEN = re.compile("(user|member) not found|participant|user_id|admin_required", re.IGNORECASE)


async def room_presence(
    bot: Bot, context: AdapterContext, chat: int, bot_id: int, people: Collection[str]
) -> RoomPresence:
    """Return which of these people are in the group.

    Someone whom Telegram will not report on stays as last seen, until the group shrinks and they may have left.
    """
    present = set()
    unknown = set()
    for person in people:
        try:
            with translate_errors():
                if is_in(await bot.get_chat_member(chat, int(person))):
                    present.add(person)
        except Rejected as refusal:
            if not _MEMBER_HIDDEN.search(str(refusal)):
                raise
            unknown.add(person)
    with translate_errors():
        size = await bot.get_chat_member_count(chat)
        is_admin = bool(unknown) and (await bot.get_chat_member(chat, bot_id)).status == "administrator"
    earlier_size = int(await context.read(f"size {chat}") or 0)
    if size != earlier_size:
        await context.write(f"size {chat}", str(size))
    if is_admin or size < earlier_size:
        return RoomPresence(present)
    return RoomPresence(present, unknown=unknown)

import asyncio
import time

from bots.pace import Pace
from bots.telegram.adapter import TelegramAdapter


async def sent_at(pace, chat, count, **how):
    times = []
    for _ in range(count):
        await pace.take(chat, False, urgent=False, **how)
        times.append(time.monotonic())
    return times


def test_a_chat_gets_three_messages_in_three_seconds_and_holds_up_neither_answers_nor_other_chats():
    async def send():
        pace = Pace(TelegramAdapter.abilities)
        return await asyncio.gather(
            sent_at(pace, "busy", 4), sent_at(pace, "other", 3), sent_at(pace, "asking", 9, at_their_pace=True)
        )

    busy, other, asking = asyncio.run(send())
    assert busy[3] - busy[0] >= 3
    assert max(other + asking) < busy[3]

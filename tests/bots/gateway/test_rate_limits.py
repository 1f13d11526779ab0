import asyncio
import time
from dataclasses import replace

from bots.common.adapter import Rate
from bots.gateway import rate_limits
from bots.gateway.rate_limits import SendRateLimiter
from bots.telegram.adapter import TelegramAdapter


async def sent_at(limiter, chat, count, **how):
    times = []
    for _ in range(count):
        with await limiter.take(chat, is_room=False, urgent=False, **how):
            times.append(time.monotonic())
    return times


def test_a_chat_gets_three_messages_in_three_seconds_and_holds_up_neither_answers_nor_other_chats():
    async def send():
        limiter = SendRateLimiter(TelegramAdapter.capabilities)
        return await asyncio.gather(
            sent_at(limiter, "busy", 4),
            sent_at(limiter, "other", 3),
            sent_at(limiter, "asking", 9, exempt_from_chat_rate=True),
        )

    busy, other, asking = asyncio.run(send())
    assert busy[3] - busy[0] >= 3
    assert max(other + asking) < busy[3]


def test_sends_that_arrive_late_do_not_share_their_second_with_those_that_follow():
    async def arrive(limiter, chat):
        with await limiter.take(chat, is_room=False, urgent=True):
            await asyncio.sleep(0.5 if chat < 30 else 0)
            return time.monotonic()

    async def send():
        limiter = SendRateLimiter(TelegramAdapter.capabilities)
        return sorted(await asyncio.gather(*(arrive(limiter, chat) for chat in range(70))))

    times = asyncio.run(send())
    assert min(later - earlier for earlier, later in zip(times, times[30:], strict=False)) >= 1


def test_a_send_that_is_never_answered_gives_up_its_place(monkeypatch):
    async def send():
        limiter = SendRateLimiter(replace(TelegramAdapter.capabilities, overall=(Rate(1, 0.1),)))
        began = time.monotonic()
        with await limiter.take("hanging", is_room=False, urgent=True):
            [sent] = await asyncio.wait_for(sent_at(limiter, "other", 1), 30)
        return sent - began

    monkeypatch.setattr(rate_limits, "_MAX_TRANSIT", 0.2)
    assert asyncio.run(send()) >= 0.3


def test_reminders_leave_a_tenth_of_the_rate_for_replies_and_previews_a_third():
    async def how_many(limiter, **how):
        takes = [asyncio.create_task(limiter.take(object(), is_room=False, **how)) for _ in range(40)]
        await asyncio.sleep(0)
        return sum(take.done() for take in takes)

    async def send():
        limiter = SendRateLimiter(replace(TelegramAdapter.capabilities, overall=(Rate(30, 3600),)))
        previews = sum(bool(limiter.take_spare(chat, is_room=False)) for chat in range(40))
        return previews, await how_many(limiter, urgent=False), await how_many(limiter, urgent=True)

    assert asyncio.run(send()) == (20, 7, 3)


def test_reminders_leave_the_last_of_a_rooms_minute_to_replies():
    async def send():
        limiter, spent = SendRateLimiter(replace(TelegramAdapter.capabilities, per_room=(Rate(20, 60),))), []
        for _ in range(18):
            spent.append(limiter.is_reserved_for_replies("room", is_room=True))
            with await limiter.take("room", is_room=True, urgent=False):
                pass
        await asyncio.wait_for(limiter.take("room", is_room=True, urgent=True), 5)
        return [*spent, limiter.is_reserved_for_replies("room", is_room=True)]

    assert asyncio.run(send()) == [False] * 18 + [True]

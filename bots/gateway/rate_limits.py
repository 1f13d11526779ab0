"""Keeps sending within a platform's rates. Replies go before reminders, and previews take what is spare."""

import asyncio
import time
from collections.abc import Hashable, Iterable

from bots.common.adapter import Capabilities, Rate

_BACKGROUND_SHARE = 0.9  # Of the overall rate. The rest is kept free, so that a reply need not wait behind reminders.
_PREVIEW_SHARE = 2 / 3
_YIELD_TO_URGENT = 0.05  # Seconds
_SHORT_WAIT = 3  # Seconds for which a reply may be held up by a reminder that waits for its turn.
_MAX_TRANSIT = 5  # Seconds, after which an unanswered send is taken to have arrived, so that it holds nobody up.


class Slot:
    """Permission to send once, held in a `with` block until the platform has answered.

    A platform counts a send when it arrives, which may be at any time until then. Counted when it was let go,
    a late one would share its second with those that follow.
    """

    def __init__(self) -> None:
        self.arrived_by = time.monotonic() + _MAX_TRANSIT

    def __enter__(self) -> None:
        return

    def __exit__(self, *_: object) -> None:
        self.arrived_by = min(self.arrived_by, time.monotonic())


class _Window:
    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._slots: list[Slot] = []

    def wait(self, share: float = 1) -> float:
        """Return the least seconds that must pass until one more send stays within this share of the rate."""
        allowed = max(int(self._rate.sends * share), 1)
        now = time.monotonic()
        if len(self._slots) < allowed:
            return 0
        arrived_by = sorted(slot.arrived_by for slot in self._slots)[-allowed]
        return max(min(arrived_by, now) + self._rate.seconds - now, 0)

    def count(self, slot: Slot) -> None:
        since = time.monotonic() - self._rate.seconds
        self._slots = [*(other for other in self._slots if other.arrived_by > since), slot]


class SendRateLimiter:
    def __init__(self, capabilities: Capabilities) -> None:
        self._capabilities = capabilities
        self._overall = [_Window(rate) for rate in capabilities.overall]
        self._previews = [_Window(rate) for rate in capabilities.previews]
        self._chats: dict[Hashable, list[_Window]] = {}
        self._urgent_waiting = 0

    def _chat_windows(self, chat: Hashable, *, is_room: bool) -> list[_Window]:
        if chat not in self._chats:
            if len(self._chats) > 1000:
                self._chats = {key: windows for key, windows in self._chats.items() if _longest_wait(windows, 0)}
            rates = self._capabilities.per_room if is_room else self._capabilities.per_private_chat
            self._chats[chat] = [_Window(rate) for rate in rates]
        return self._chats[chat]

    async def take(self, chat: Hashable, *, is_room: bool, urgent: bool, exempt_from_chat_rate: bool = False) -> Slot:
        """Wait until a message may be sent, and return its slot.

        One answer to one message is `exempt_from_chat_rate`, since the person sets the pace.
        """
        while not exempt_from_chat_rate and (wait := _longest_wait(self._chat_windows(chat, is_room=is_room))):
            await asyncio.sleep(wait)
        if urgent:
            await self._wait_as_urgent()
        else:
            await self._wait_in_background()
        return _reserve_slot(self._overall + self._chat_windows(chat, is_room=is_room))

    async def _wait_as_urgent(self) -> None:
        self._urgent_waiting += 1
        try:
            while wait := _longest_wait(self._overall):
                await asyncio.sleep(wait)
        finally:
            self._urgent_waiting -= 1

    async def _wait_in_background(self) -> None:
        while (wait := _longest_wait(self._overall, _BACKGROUND_SHARE)) or self._urgent_waiting:
            await asyncio.sleep(wait or _YIELD_TO_URGENT)

    def is_reserved_for_replies(self, chat: Hashable, *, is_room: bool) -> bool:
        """Return whether the rest of the chat's rate is kept for replies, so that a reminder must not queue."""
        return _longest_wait(self._chat_windows(chat, is_room=is_room), _BACKGROUND_SHARE) > _SHORT_WAIT

    def has_spare(self) -> bool:
        return not (self._urgent_waiting or _longest_wait(self._overall, _PREVIEW_SHARE))

    def take_spare(self, chat: Hashable, *, is_room: bool) -> Slot | None:
        """Return a slot for a preview, or None if there is no capacity to spare. It never waits."""
        if not self.has_spare() or _longest_wait(self._previews):
            return None
        if _longest_wait(self._chat_windows(chat, is_room=is_room), _PREVIEW_SHARE):
            return None
        return _reserve_slot(self._overall + self._previews + self._chat_windows(chat, is_room=is_room))


def _longest_wait(windows: Iterable[_Window], share: float = 1) -> float:
    return max((window.wait(share) for window in windows), default=0)


def _reserve_slot(windows: Iterable[_Window]) -> Slot:
    slot = Slot()
    for window in windows:
        window.count(slot)
    return slot

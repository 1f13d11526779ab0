"""Keeps sending within a platform's rates. Replies go before reminders, and previews take what is spare."""

import asyncio
import time
from collections.abc import Hashable, Iterable

from bots.common.adapter import Capabilities, Rate

_UNAWAITED = 0.9  # Of the overall rate. The rest is kept free, so that a reply need not wait behind reminders.
_SPARE = 2 / 3
_SHORT_WAIT = 3  # Seconds for which a reply may be held up by a reminder that waits for its turn.
_LONGEST_WAY = 5  # Seconds, after which an unanswered send is taken to have arrived, so that it holds nobody up.


class Slot:
    """Leave to send once, held in a `with` block until the platform has answered.

    A platform counts a send when it arrives, which may be at any time until then. Counted when it was let go,
    a late one would share its second with those that follow.
    """

    def __init__(self) -> None:
        self.arrived_by = time.monotonic() + _LONGEST_WAY

    def __enter__(self) -> None:
        return

    def __exit__(self, *_: object) -> None:
        self.arrived_by = min(self.arrived_by, time.monotonic())


class _Window:
    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._slots: list[Slot] = []

    def wait(self, share: float = 1) -> float:
        """Seconds that must pass, at least, until one more send stays within this share of the rate."""
        allowed, now = max(int(self._rate.sends * share), 1), time.monotonic()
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

    def _of(self, chat: Hashable, is_room: bool) -> list[_Window]:
        if chat not in self._chats:
            if len(self._chats) > 1000:
                self._chats = {key: windows for key, windows in self._chats.items() if _wait(windows, 0)}
            rates = self._capabilities.per_room if is_room else self._capabilities.per_private_chat
            self._chats[chat] = [_Window(rate) for rate in rates]
        return self._chats[chat]

    async def take(self, chat: Hashable, is_room: bool, *, urgent: bool, at_their_pace: bool = False) -> Slot:
        """Waits for a turn to send. One answer to one message is never held up by its own chat's rate."""
        while not at_their_pace and (wait := _wait(self._of(chat, is_room))):
            await asyncio.sleep(wait)
        self._urgent_waiting += urgent
        try:
            share = 1 if urgent else _UNAWAITED
            while wait := _wait(self._overall, share) or (0.05 if self._urgent_waiting and not urgent else 0):
                await asyncio.sleep(wait)
        finally:
            self._urgent_waiting -= urgent
        return _count(self._overall + self._of(chat, is_room))

    def is_spent(self, chat: Hashable, is_room: bool) -> bool:
        """Whether all that is left of the chat's rate is kept for replies, so that a reminder must not wait in line."""
        return _wait(self._of(chat, is_room), _UNAWAITED) > _SHORT_WAIT

    def has_spare(self) -> bool:
        return not (self._urgent_waiting or _wait(self._overall, _SPARE))

    def take_spare(self, chat: Hashable, is_room: bool) -> Slot | None:
        if not self.has_spare() or _wait(self._previews) or _wait(self._of(chat, is_room), _SPARE):
            return None
        return _count(self._overall + self._previews + self._of(chat, is_room))


def _wait(windows: Iterable[_Window], share: float = 1) -> float:
    return max((window.wait(share) for window in windows), default=0)


def _count(windows: Iterable[_Window]) -> Slot:
    slot = Slot()
    for window in windows:
        window.count(slot)
    return slot

"""Long polling that saves its place only once the events are stored. nio's own saves it before."""

import asyncio
import json
import logging
import time
from collections.abc import Callable
from functools import partial

from bots.adapter import Flooded, Receive, SendError, Unreachable
from bots.matrix.client import Refused, SignedOut, path
from bots.matrix.late_keys import LateKeys
from bots.matrix.membership import Membership
from bots.matrix.patience import insist
from bots.matrix.payloads import Json, items, table, text
from bots.matrix.rooms import RoomState
from bots.matrix.shift import Shift
from bots.matrix.timeline import News, Timeline
from core.clock import backoff

log = logging.getLogger(__name__)

_NOTHING = {"not_types": ["*"]}
_ROOM = {"timeline": {"limit": 20}, "ephemeral": _NOTHING, "account_data": _NOTHING}
_FILTER = json.dumps({"room": _ROOM, "presence": _NOTHING, "account_data": _NOTHING}, separators=(",", ":"))
_SHORTEST_EMPTY_POLL = 0.05  # In case a proxy answers at once.
_POLL_FOR_KEYS = 1
_MOST_PATIENCE = 8


class Sync:
    def __init__(self, shift: Shift, late_keys: LateKeys, receive: Receive) -> None:
        self._shift = shift
        self._tuning = shift.desk.settings.matrix
        self._late_keys = late_keys
        self._membership = Membership(shift, receive)
        self._timeline = Timeline(shift, self._membership, late_keys, receive)

    async def run(self, on_rooms_known: Callable[[], None]) -> None:
        shift = self._shift
        since, is_first = await shift.records.token(), True
        while True:
            began = time.monotonic()
            sync = await self._fetch(since, is_first)
            shift.keys.absorb(sync)
            news = self._update_rooms(sync)
            on_rooms_known()
            await self._take(sync, news, since, is_first)
            if sync["next_batch"] == since:
                await asyncio.sleep(began + _SHORTEST_EMPTY_POLL - time.monotonic())
            else:
                since = sync["next_batch"]
                await insist(shift, partial(shift.records.keep_token, since))
            is_first = False
            await self._tend_keys()
            shift.desk.vouch(self._tuning.long_poll + self._tuning.stall_margin)

    async def _fetch(self, since: str | None, is_first: bool) -> Json:
        """The first asks for all state, or rooms that have been quiet since the token would be unknown."""
        poll = min(self._tuning.long_poll, _POLL_FOR_KEYS) if self._late_keys.waiting else self._tuning.long_poll
        failures = 0
        while True:
            # All state of a large account can take longer than any poll.
            patience = (poll + self._tuning.stall_margin) * (min(failures + 1, _MOST_PATIENCE) if is_first else 1)
            try:
                sync = await self._shift.client.get(
                    path("sync"),
                    patience=patience,
                    since=since,
                    filter=_FILTER,
                    timeout=0 if is_first else round(poll * 1000),
                    full_state="true" if is_first else None,
                )
                if not text(sync, "next_batch"):
                    raise Unreachable("the answer is not a sync")
                return sync
            except SignedOut:
                raise
            except SendError as error:
                if isinstance(error, Refused) and "token" in str(error).lower():
                    await self._shift.records.keep_token(None)
                    raise Unreachable(f"the homeserver has lost our place ({error}); starting from now") from None
                failures += 1
                log.warning("matrix.sync_failed %s", error)
                if failures > 1:
                    self._shift.desk.explain(f"Syncing with the homeserver fails: {error}.")
                await asyncio.sleep(error.seconds if isinstance(error, Flooded) else backoff(0.25, 5, failures))

    def _update_rooms(self, sync: Json) -> list[News]:
        now = self._shift.desk.clock.now()
        news = [News.of(room, joined, now) for room, joined in table(sync, "rooms", "join").items()]
        for one in news:
            state = self._shift.rooms.setdefault(one.room, RoomState())
            for event in one.state + one.events:
                state.apply(event)
        return news

    async def _take(self, sync: Json, news: list[News], since: str | None, is_first: bool) -> None:
        shift, late_keys = self._shift, self._late_keys
        may_have_keys = is_first or bool(items(sync, "to_device", "events"))
        for sealed in late_keys.waiting if may_have_keys else ():
            await insist(shift, partial(late_keys.retry, sealed, is_last_try=False))
        for one in news:
            await self._timeline.follow(one, since)
        for room in table(sync, "rooms", "leave").keys() - {one.room for one in news}:
            await insist(shift, partial(self._membership.close, room))
        for room, invite in table(sync, "rooms", "invite").items():
            await insist(shift, partial(self._membership.answer_invite, room, invite, since))
        # Keys come a hundred to a sync, so nothing is given up while more may be queued.
        for sealed in () if may_have_keys else filter(late_keys.is_overdue, late_keys.waiting):
            await insist(shift, partial(late_keys.retry, sealed, is_last_try=True))
            await insist(shift, partial(late_keys.drop, sealed))

    async def _tend_keys(self) -> None:
        """What fails here is tried again after the next sync."""
        try:
            await self._shift.keys.tend()
        except SendError as error:
            log.warning("matrix.keys_not_tended %s", error)

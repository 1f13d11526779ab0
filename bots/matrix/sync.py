"""Long polling that saves its place only once the events are stored. nio's own saves it before."""

import asyncio
import json
import logging
import time
from collections.abc import Callable
from functools import partial

from bots.common.adapter import RateLimited, Receive, SendError, Unreachable
from bots.matrix.client import Refused, SignedOut, path
from bots.matrix.late_keys import LateKeys
from bots.matrix.membership import Membership
from bots.matrix.payloads import Json, items, table, text
from bots.matrix.retries import with_retries
from bots.matrix.rooms import RoomState
from bots.matrix.session import Session
from bots.matrix.settings import MatrixSettings
from bots.matrix.timeline import RoomUpdate, Timeline
from core.base.clock import backoff

log = logging.getLogger(__name__)

_NOTHING = {"not_types": ["*"]}
_ROOM = {"timeline": {"limit": 20}, "ephemeral": _NOTHING, "account_data": _NOTHING}
_FILTER = json.dumps({"room": _ROOM, "presence": _NOTHING, "account_data": _NOTHING}, separators=(",", ":"))
_MIN_EMPTY_POLL = 0.05  # In case a proxy answers at once.
_POLL_FOR_KEYS = 1
_MAX_TIMEOUT_FACTOR = 8


class Sync:
    def __init__(self, session: Session, late_keys: LateKeys, receive: Receive) -> None:
        self._session = session
        self._tuning = MatrixSettings.of(session.context.settings).matrix
        self._late_keys = late_keys
        self._membership = Membership(session, receive)
        self._timeline = Timeline(session, self._membership, late_keys, receive)

    async def run(self, on_rooms_known: Callable[[], None]) -> None:
        session = self._session
        since = await session.records.sync_token()
        is_first = True
        while True:
            began = time.monotonic()
            sync = await self._fetch(since, is_first=is_first)
            session.keys.store_from_sync(sync)
            updates = self._update_rooms(sync)
            on_rooms_known()
            await self._process(sync, updates, since, is_first=is_first)
            if sync["next_batch"] == since:
                await asyncio.sleep(began + _MIN_EMPTY_POLL - time.monotonic())
            else:
                since = sync["next_batch"]
                await with_retries(session, partial(session.records.save_sync_token, since))
            is_first = False
            await self._maintain_keys()
            session.context.beat(self._tuning.long_poll + self._tuning.stall_margin)

    async def _fetch(self, since: str | None, *, is_first: bool) -> Json:
        """Return the next sync. The first asks for all state, or rooms quiet since the token would be unknown."""
        poll = min(self._tuning.long_poll, _POLL_FOR_KEYS) if self._late_keys.waiting else self._tuning.long_poll
        failures = 0
        while True:
            # All state of a large account can take longer than any poll.
            timeout = (poll + self._tuning.stall_margin) * (min(failures + 1, _MAX_TIMEOUT_FACTOR) if is_first else 1)
            try:
                sync = await self._session.client.get(
                    path("sync"),
                    total_timeout=timeout,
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
                    await self._session.records.save_sync_token(None)
                    raise Unreachable(f"the homeserver has lost our place ({error}); starting from now") from None
                failures += 1
                log.warning("matrix.sync_failed %s", error)
                if failures > 1:
                    self._session.context.explain(f"Syncing with the homeserver fails: {error}.")
                await asyncio.sleep(error.seconds if isinstance(error, RateLimited) else backoff(0.25, 5, failures))

    def _update_rooms(self, sync: Json) -> list[RoomUpdate]:
        now = self._session.context.clock.now()
        updates = [RoomUpdate.of(room, joined, now) for room, joined in table(sync, "rooms", "join").items()]
        for update in updates:
            state = self._session.rooms.setdefault(update.room, RoomState())
            for event in update.state + update.events:
                state.apply(event)
        return updates

    async def _process(self, sync: Json, updates: list[RoomUpdate], since: str | None, *, is_first: bool) -> None:
        session, late_keys = self._session, self._late_keys
        may_have_keys = is_first or bool(items(sync, "to_device", "events"))
        if may_have_keys:
            for undecrypted in late_keys.waiting:
                await with_retries(session, partial(late_keys.retry, undecrypted, is_last_try=False))
        for update in updates:
            await self._timeline.follow(update, since)
        for room in table(sync, "rooms", "leave").keys() - {update.room for update in updates}:
            await with_retries(session, partial(self._membership.close, room))
        for room, invite in table(sync, "rooms", "invite").items():
            await with_retries(session, partial(self._membership.answer_invite, room, invite, since))
        # Keys come a hundred to a sync, so nothing is given up while more may be queued.
        if may_have_keys:
            return
        for undecrypted in filter(late_keys.is_overdue, late_keys.waiting):
            await with_retries(session, partial(late_keys.retry, undecrypted, is_last_try=True))
            await with_retries(session, partial(late_keys.drop, undecrypted))

    async def _maintain_keys(self) -> None:
        """Maintain the keys. What fails here is tried again after the next sync."""
        try:
            await self._session.keys.maintain()
        except SendError as error:
            log.warning("matrix.keys_not_tended %s", error)

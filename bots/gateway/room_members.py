"""Asks a platform who is in a room: they may use its lists in private, and only they are reminded there."""

import asyncio
import logging
from datetime import timedelta

from bots.common.adapter import Adapter, SendError
from bots.common.bridge import query, transact
from core.base.events import Place
from core.chat import rooms
from core.db.database import Outage, Tx
from core.db.runtime import Runtime

log = logging.getLogger(__name__)

_REFRESH_EVERY = timedelta(minutes=5)


async def keep_members_current(runtime: Runtime, adapter: Adapter) -> None:
    while True:
        try:
            while await read_next(runtime, adapter):
                pass
        except (SendError, Outage) as error:
            log.warning("roster.not_read platform=%s %r", adapter.platform, error)
        await asyncio.sleep(runtime.settings.delivery.slow_poll)


async def read_next(runtime: Runtime, adapter: Adapter) -> bool:
    """Ask who is in one room whose list is out of date. Returns whether there was one."""
    platform = adapter.platform
    now = runtime.clock.now()
    stale_before = now - _REFRESH_EVERY
    room = await query(runtime, lambda tx: rooms.next_outdated(tx, platform, now, stale_before))
    if room is None:
        return False
    listed = (member.partition(":") for member in runtime.settings.allow if "*" not in member)
    people = {*room.people, *(address for where, _, address in listed if where == platform)}
    room_presence = await adapter.room_presence(Place(platform, room.address, is_room=True), people)

    def record(tx: Tx) -> None:
        for address in sorted(people.difference(room_presence.unknown)):
            rooms.set_presence(tx, room.chat_id, address, is_in=address in room_presence.present)

    await transact(runtime, record)
    return True

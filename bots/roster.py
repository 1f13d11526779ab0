"""Asks a platform who is in a room: they may use its lists in private, and only they are reminded there."""

import asyncio
import logging
from datetime import timedelta

from bots.adapter import Adapter, SendError
from bots.bridge import query, transact
from core.database import Outage, Tx
from core.delivery import rooms
from core.events import Place
from core.install import Install

log = logging.getLogger(__name__)

_COUNT_EVERY = timedelta(minutes=5)


async def keep_rolls(install: Install, adapter: Adapter) -> None:
    while True:
        try:
            while await read_next(install, adapter):
                pass
        except (SendError, Outage) as error:
            log.warning("roster.not_read platform=%s %r", adapter.platform, error)
        await asyncio.sleep(install.settings.delivery.slow_poll)


async def read_next(install: Install, adapter: Adapter) -> bool:
    """Ask who is in one room whose list is out of date. Returns whether there was one."""
    settings, platform, now = install.settings, adapter.platform, install.clock.now()
    stale_before = now - _COUNT_EVERY
    roll = await query(install, lambda tx: rooms.next_roll(tx, platform, now, stale_before))
    if roll is None:
        return False
    listed = (member.partition(":") for member in settings.allow if "*" not in member)
    people = {*roll.people, *(address for where, _, address in listed if where == platform)}
    attendance = await adapter.attendance(Place(platform, roll.address, is_room=True), people)

    def record(tx: Tx) -> None:
        for address in sorted(people.difference(attendance.unknown)):
            rooms.set_presence(tx, roll.chat_id, address, is_in=address in attendance.present)

    await transact(install, record)
    return True

"""What the adapter keeps across restarts. All of it is ids, and it is kept for each bot account apart."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import BaseModel, ConfigDict, TypeAdapter

from bots.common.context import AdapterContext
from bots.matrix.rooms import RoomStatus


class UndecryptedEvent(BaseModel):
    """A message whose key has not come."""

    model_config = ConfigDict(frozen=True)

    room: str
    id: str
    is_room: bool
    since: datetime


_SEALED = TypeAdapter(list[UndecryptedEvent])
_OFFER = TypeAdapter(list[str])


class Records:
    def __init__(self, context: AdapterContext, me: str) -> None:
        self._context = context
        self._me = me
        self._standings: dict[str, RoomStatus | None] = {}

    async def token(self) -> str | None:
        return await self._read("sync")

    async def keep_token(self, token: str | None) -> None:
        await self._write("sync", token)

    async def standing(self, room: str) -> RoomStatus | None:
        if room not in self._standings:
            kept = await self._read(f"room {room}")
            self._standings.setdefault(room, RoomStatus.model_validate_json(kept) if kept else None)
        return self._standings[room]

    async def keep_standing(self, room: str, standing: RoomStatus | None) -> None:
        await self._write(f"room {room}", standing.model_dump_json() if standing else None)
        self._standings[room] = standing

    async def offer(self, message: str) -> list[str]:
        """The actions that the numbers on one of the bot's messages stand for."""
        return _OFFER.validate_json(await self._read(f"offer {message}") or "[]")

    async def keep_offer(self, message: str, actions: list[str]) -> None:
        await self._write(f"offer {message}", _OFFER.dump_json(actions).decode() if actions else None)

    async def sealed(self) -> list[UndecryptedEvent]:
        return _SEALED.validate_json(await self._read("sealed") or "[]")

    async def keep_sealed(self, sealed: Sequence[UndecryptedEvent]) -> None:
        await self._write("sealed", _SEALED.dump_json(list(sealed)).decode() if sealed else None)

    async def _read(self, key: str) -> str | None:
        return await self._context.read(f"{self._me} {key}")

    async def _write(self, key: str, value: str | None) -> None:
        await self._context.write(f"{self._me} {key}", value)

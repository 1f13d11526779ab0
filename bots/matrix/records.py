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


_UNDECRYPTED_JSON = TypeAdapter(list[UndecryptedEvent])
_ACTIONS_JSON = TypeAdapter(list[str])


class Records:
    def __init__(self, context: AdapterContext, me: str) -> None:
        self._context = context
        self._me = me
        self._room_statuses: dict[str, RoomStatus | None] = {}

    async def sync_token(self) -> str | None:
        return await self._read("sync")

    async def save_sync_token(self, sync_token: str | None) -> None:
        await self._write("sync", sync_token)

    async def room_status(self, room: str) -> RoomStatus | None:
        if room not in self._room_statuses:
            kept = await self._read(f"room {room}")
            self._room_statuses.setdefault(room, RoomStatus.model_validate_json(kept) if kept else None)
        return self._room_statuses[room]

    async def save_room_status(self, room: str, status: RoomStatus | None) -> None:
        await self._write(f"room {room}", status.model_dump_json() if status else None)
        self._room_statuses[room] = status

    async def actions(self, message: str) -> list[str]:
        """Return the actions that the numbers on one of the bot's messages stand for."""
        return _ACTIONS_JSON.validate_json(await self._read(f"offer {message}") or "[]")

    async def save_actions(self, message: str, actions: list[str]) -> None:
        await self._write(f"offer {message}", _ACTIONS_JSON.dump_json(actions).decode() if actions else None)

    async def undecrypted(self) -> list[UndecryptedEvent]:
        return _UNDECRYPTED_JSON.validate_json(await self._read("sealed") or "[]")

    async def save_undecrypted(self, undecrypted: Sequence[UndecryptedEvent]) -> None:
        await self._write("sealed", _UNDECRYPTED_JSON.dump_json(list(undecrypted)).decode() if undecrypted else None)

    async def _read(self, key: str) -> str | None:
        return await self._context.read(f"{self._me} {key}")

    async def _write(self, key: str, value: str | None) -> None:
        await self._context.write(f"{self._me} {key}", value)

"""Looking things up in a room."""

from bots.common.adapter import Gone, Rejected
from bots.matrix import translate
from bots.matrix.client import Client, path
from bots.matrix.keys import Keys
from bots.matrix.payloads import Json, RoomEvent, items, parse, table, text
from bots.matrix.rooms import RoomState
from core.base.clock import Clock
from core.base.events import MOST_THREAD_REPLIES

_PAGE = 100
_MAX_THREAD_PAGES = 30


class History:
    def __init__(self, client: Client, keys: Keys, clock: Clock) -> None:
        self._client = client
        self._keys = keys
        self._clock = clock

    async def event(self, room: str, event_id: str) -> RoomEvent | None:
        """Return an event as it was sent, decrypted if its key is here, or None if the bot may not see it."""
        try:
            source = await self._client.get(path("rooms", room, "event", event_id))
        except (Rejected, Gone):
            return None
        return self._decrypted(room, source)

    async def message(self, room: str, event_id: str) -> RoomEvent | None:
        """Return a message as it reads now. The id of an edit stands for its original."""
        event = await self.event(room, event_id) if event_id else None
        if event and event.replaces:
            event = await self.event(room, event.replaces)
        return event and self._with_latest_edit(event)

    async def thread(self, room: str, root: str, before: str, *, without: str) -> list[RoomEvent]:
        """Return the root, then the latest messages before that one, oldest first."""
        target = path("rooms", room, "relations", root, "m.thread", version="v1")
        found: list[RoomEvent] = []
        has_passed, token = False, None
        for _ in range(_MAX_THREAD_PAGES):
            page = await self._client.get(target, dir="b", limit=_PAGE, from_=token)
            for source in items(page, "chunk"):
                if has_passed and text(source, "sender") != without:
                    found.append(self._with_latest_edit(self._decrypted(room, source)))
                if text(source, "event_id") == before:
                    has_passed = True
            token = text(page, "next_batch")
            if not token or len(found) >= MOST_THREAD_REPLIES:
                break
        first = await self.message(room, root) if root != before else None
        replies = found[:MOST_THREAD_REPLIES][::-1]
        return [first, *replies] if first and first.sender != without else replies

    async def between(self, room: str, earlier: str, later: str) -> list[RoomEvent]:
        """Return all that happened between two tokens, oldest first, and not decrypted."""
        events: list[RoomEvent] = []
        while later:
            page = await self._client.get(
                path("rooms", room, "messages"), dir="b", limit=_PAGE, from_=later, to=earlier
            )
            events += [parse(room, source, self._clock.now()) for source in items(page, "chunk")]
            later = "" if text(page, "end") == later else text(page, "end")
        return events[::-1]

    async def members(self, room: str) -> RoomState:
        """Return the members as the server has them now, which a sync may not have told yet."""
        state = RoomState()
        for source in items(await self._client.get(path("rooms", room, "members")), "chunk"):
            state.apply(parse(room, source, self._clock.now()))
        return state

    def _decrypted(self, room: str, source: Json) -> RoomEvent:
        return self._keys.decrypt(parse(room, source, self._clock.now()))

    def _with_latest_edit(self, event: RoomEvent) -> RoomEvent:
        latest = table(event.source, "unsigned", "m.relations", "m.replace")
        return translate.edited(event, self._decrypted(event.room, latest)) or event

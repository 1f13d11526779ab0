"""Our own export coming back: its messages, and the notes, facts, traits and rules that rest on them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from core.base.audience import Audience, Origin
from core.base.ids import Item
from core.chat import sources
from core.db import scheduled_jobs
from core.db.database import Tx
from core.features.personal_data import history, restoring_settings
from core.features.personal_data.document import VERSION, List, Location, Memory, Message, Place, Preferences
from core.features.personal_data.history import ImportCounts, KnownRows
from core.features.personal_data.importers import streams
from core.features.personal_data.importers.files import File
from core.features.personal_data.importers.rows import Row, Unreadable, located
from core.memory import index, tombstones
from core.people.accounts import Account

_RESTORED = ("note", "fact", "trait", "rule")
_THE_REST = ("preferences", "locations.item", "places.item", "lists.item")
_PERSONAL = ("trait", "rule")


@dataclass(frozen=True)
class _Stored:
    id: int
    kind: str
    category: str
    text: str
    valid_from: datetime
    valid_to: datetime | None


class Restoration:
    """`rows` comes first, and gathers what `finish` needs once they are stored."""

    def __init__(self, file: File, forgotten: set[bytes]) -> None:
        self._file = file
        self._forgotten = forgotten
        self._is_personal = _check_header(file)
        self._keys: dict[int, bytes] = {}
        self._memories: dict[int, Memory] = {}
        self._sources: dict[Item, list[Item]] = {}
        self._lost: set[Item] = set()
        self._rest: list[tuple[str, object]] = []

    def rows(self) -> Iterator[Row]:
        """Yield the messages.

        What was derived from something forgotten may come before it, so then the file is read twice.
        """
        if self._forgotten:
            for _ in self._messages(replace(self._file, on_read=None)):
                pass
            self._spread_loss()
        for message in self._messages(self._file):
            yield self._row(message)

    def _messages(self, file: File) -> Iterator[Message]:
        numbers: defaultdict[str, int] = defaultdict(int)
        self._rest.clear()
        for path, value in streams.values(file, ("messages.item", "memories.item", *_THE_REST)):
            if path in _THE_REST:
                self._rest.append((path, value))
                continue
            numbers[path] += 1
            is_message = path == "messages.item"
            with located(f"{file.path}, {'message' if is_message else 'memory'} {numbers[path]}"):
                entry = Message.model_validate(value) if is_message else Memory.model_validate(value)
            if isinstance(entry, Memory):
                self._memories[entry.id] = entry
                self._note(Item("memory", entry.id), entry, entry.message_id)
            else:
                self._keys[entry.id] = bytes.fromhex(entry.key)
                self._note(Item("message", entry.id), entry, None)
                yield entry

    def _spread_loss(self) -> None:
        derived = defaultdict(list)
        for item, made_from in self._sources.items():
            for source in made_from:
                derived[source].append(item)
        pending = list(self._lost)
        while pending:
            fresh = set(derived[pending.pop()]) - self._lost
            self._lost |= fresh
            pending += fresh

    def _note(self, item: Item, entry: Message | Memory, came_with: int | None) -> None:
        made_from = [Item("message", came_with)] if came_with else []
        if made_from := made_from + [Item(source.kind, source.id) for source in entry.sources]:
            self._sources[item] = made_from
        if self._forgotten and entry.text.strip() and tombstones.digest(entry.text) in self._forgotten:
            self._lost.add(item)

    def _origin(self, origin: Origin) -> Origin:
        """Return the origin to store. A room's members are other people."""
        return "outside" if origin == "member" and not self._is_personal else origin

    def _row(self, message: Message) -> Row:
        return Row(
            key=self._keys[message.id],
            conversation=message.conversation or "bethink",
            id=message.imported_id or str(message.id),
            speaker=message.speaker,
            origin=self._origin(message.origin),
            text=message.text,
            at=message.at,
            quote=message.quote,
            attachments=tuple(message.attachments),
            searchable=message.searchable,
            rests_on_forgotten=Item("message", message.id) in self._lost,
        )

    def finish(
        self, tx: Tx, account: Account, audience: Audience, before: dict[bytes, KnownRows], now: datetime
    ) -> ImportCounts:
        """Restore the memories. `before` is the messages that were there before this import."""
        after = history.known(tx, audience)
        messages = {Item("message", number): after[key] for number, key in self._keys.items() if key in after}
        here = {item: Item("message", message.id) for item, message in messages.items()}
        stored = {mark: memory.id for memory in _stored(tx, audience) for mark in _identities(memory)}
        tally = ImportCounts()
        added = {}
        for memory in self._memories.values():
            if memory.kind not in _RESTORED or (memory.kind in _PERSONAL and not self._is_personal):
                continue
            item = Item("memory", memory.id)
            said = [messages[root] for root in self._roots(item) if root in messages]
            if twin := next((stored[mark] for mark in _identities(memory) if mark in stored), None):
                here[item] = Item("memory", twin)
                tally.already_there += 1
            elif item in self._lost:
                tally.forgotten += 1
            elif any(message.was_said_here for message in said):
                # It was made in this install, and has since been merged, reworded or removed.
                tally.already_there += 1
            else:
                came_with = here.get(Item("message", memory.message_id or 0))
                added[memory.id] = _insert(tx, account, memory, self._origin(memory.origin), came_with)
                here[item] = Item("memory", added[memory.id])
                sources.record(tx, here[item], (Item("message", message.id) for message in said))
                tally.imported += 1
        self._link(tx, added)
        # A restored reply keeps its sources too, so that forgetting one of them reaches it.
        for item, message in messages.items():
            if item in self._sources and message.key not in before:
                sources.record(tx, here[item], (here[root] for root in self._roots(item) if root in here))
        if added:
            scheduled_jobs.plan(tx, index.JOB_KIND, account.scope_id, now)
        if self._is_personal:
            self._restore_the_rest(tx, account, now)
        return tally

    def _restore_the_rest(self, tx: Tx, account: Account, now: datetime) -> None:
        locations = []
        places = []
        for path, value in self._rest:
            with located(f"{self._file.path}, {path.removesuffix('.item')}"):
                if path == "locations.item":
                    locations.append(Location.model_validate(value))
                elif path == "places.item":
                    places.append(Place.model_validate(value))
                elif path == "lists.item":
                    restoring_settings.restore_list(tx, account, List.model_validate(value), self._forgotten, now)
                elif value is not None:
                    restoring_settings.restore_preferences(tx, account, Preferences.model_validate(value))
        restoring_settings.restore_whereabouts(tx, account, locations, places)

    def _roots(self, item: Item) -> set[Item]:
        """Return its sources, followed through other memories as far as the messages behind them."""
        found: set[Item] = set()
        pending = [item]
        while pending:
            fresh = set(self._sources.get(pending.pop(), ())) - found - {item}
            found |= fresh
            pending += (source for source in fresh if source.kind == "memory")
        return found

    def _link(self, tx: Tx, added: dict[int, int]) -> None:
        links = {
            (added[number], added[link.to]): link.relation
            for number in added
            for link in self._memories[number].links
            if link.to in added and link.to != number
        }
        tx.copy("memory_links (from_id, to_id, relation)", ((*ends, relation) for ends, relation in links.items()))


def _check_header(file: File) -> bool:
    """Check the format's version, and return whether it is a person's export."""
    header: dict[str, object] = {}
    for path, _, value in streams.events(file, is_preview=True):
        if path in ("version", "of"):
            header[path] = value
            if len(header) == 2:
                break
    version = header.get("version")
    if not isinstance(version, int):
        raise Unreadable(str(file.path), '"version" should be a whole number')
    if version > VERSION:
        raise Unreadable(str(file.path), f"it has format version {version}, newer than {VERSION}. Upgrade Bethink")
    return header.get("of") == "person"


def _stored(tx: Tx, audience: Audience) -> list[_Stored]:
    return tx.all(
        _Stored,
        """
        SELECT id, kind, category, text, at AS valid_from, valid_to FROM memories
        WHERE scope_id = ANY(%(scopes)s) AND kind = ANY(%(kinds)s::memory_kind[])
        """,
        scopes=list(audience.readable),
        kinds=list(_RESTORED),
    )


def _identities(memory: Memory | _Stored) -> list[tuple[object, ...]]:
    """Return a memory's identities.

    Two memories that say the same are one if they began together, or if both still hold.
    """
    says = (memory.kind, memory.category, *memory.text.casefold().split())
    return [(*says, memory.valid_from)] + ([says] if memory.valid_to is None else [])


def _insert(tx: Tx, account: Account, memory: Memory, origin: Origin, came_with: Item | None) -> int:
    memory_id: int = tx.value(
        """
        INSERT INTO memories (kind, scope_id, author_id, origin, message_id, category, title, text, confidence,
                              salience, at, valid_to, is_disputed, is_archived, uses, used_at)
        VALUES (%(kind)s, %(scope_id)s, %(author_id)s, %(origin)s, %(message_id)s, %(category)s, %(title)s, %(text)s,
                %(confidence)s, %(salience)s, %(valid_from)s, %(valid_to)s, %(is_disputed)s, %(is_archived)s,
                %(uses)s, %(used_at)s)
        RETURNING id
        """,
        **memory.model_dump(exclude={"origin", "message_id"}),
        scope_id=account.scope_id,
        author_id=account.id if origin == "member" else None,
        origin=origin,
        message_id=came_with and came_with.id,
    )
    return memory_id

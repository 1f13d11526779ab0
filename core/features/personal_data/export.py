"""Everything that a person or a room owns, as JSON that can be imported and as Markdown that can be read."""

from dataclasses import dataclass
from functools import cached_property
from zoneinfo import ZoneInfo

from core.base.audience import Audience
from core.db.database import Tx
from core.feature import Features
from core.features.personal_data import history, records
from core.features.personal_data.document import Document, List, Memory, Message, Moment, Reminder, Task, Whose
from core.features.personal_data.importers.rows import KEY_SQL
from core.features.personal_data.markdown_export import as_markdown

_WHOSE: dict[str, Whose] = {"account": "person", "room": "room", "install": "install"}


def _sources_of(kind: str) -> str:
    return f"""(
        SELECT coalesce(json_agg(json_build_object('kind', source_kind, 'id', source_id)
                                 ORDER BY source_kind, source_id), '[]')
        FROM sources s WHERE s.kind = '{kind}' AND s.id = m.id
    )"""


_MESSAGES = f"""
    SELECT m.id, encode({KEY_SQL}, 'hex') AS key, m.imported_id,
           CASE WHEN c.platform = '{history.PLATFORM}' THEN v.thread
                WHEN c.platform = '{history.API}' THEN concat_ws(
                    '/', c.platform, (SELECT container FROM spaces WHERE scope_id = m.scope_id), nullif(v.thread, '')
                )
                ELSE concat_ws('/', c.platform, c.address, nullif(v.thread, '')) END AS conversation,
           coalesce(m.speaker, a.name, CASE WHEN m.origin = 'bethink' THEN 'Bethink' END) AS speaker,
           m.origin, m.text, m.quote, m.attachments, m.at, m.searchable, {_sources_of("message")} AS sources
    FROM messages m JOIN conversations v ON v.id = m.conversation_id JOIN chats c ON c.id = v.chat_id
    LEFT JOIN accounts a ON a.id = m.author_id
    WHERE m.scope_id = ANY(%(scopes)s)
    ORDER BY min(m.id) OVER (PARTITION BY m.conversation_id), m.seq, m.id
"""
_MEMORIES = f"""
    SELECT id, kind, origin, category, title, text, confidence, salience, at AS valid_from, valid_to, is_disputed,
           is_archived, uses, used_at, message_id, {_sources_of("memory")} AS sources, (
               SELECT coalesce(json_agg(json_build_object('to', to_id, 'relation', relation) ORDER BY to_id), '[]')
               FROM memory_links WHERE from_id = m.id
           ) AS links
    FROM memories m WHERE scope_id = ANY(%(scopes)s) AND kind <> 'document' ORDER BY at, id
"""
_MOMENTS = """
    SELECT m.id, message_id, a.name AS pinned_by, title, text, summary, link, said_at, pinned_at
    FROM moments m JOIN accounts a ON a.id = m.author_id WHERE m.scope_id = ANY(%(scopes)s) ORDER BY m.id
"""
_REMINDERS = """
    SELECT r.id, kind, author.name AS set_by, whom.name AS set_for, text, quote, state, next_at, repeat, zone,
           rang_at, created_at
    FROM reminders r JOIN accounts author ON author.id = r.author_id JOIN accounts whom ON whom.id = r.for_id
    WHERE r.scope_id = ANY(%(scopes)s) ORDER BY r.id
"""
_TASKS = """
    SELECT id, goal, state, created_at, (
        SELECT json_agg(json_build_object('text', text, 'after', after, 'result', result) ORDER BY number)
        FROM task_steps WHERE task_id = t.id
    ) AS steps
    FROM tasks t WHERE scope_id = ANY(%(scopes)s) ORDER BY id
"""
_LISTS = """
    SELECT id, name, deleted, changed_at, (
        SELECT coalesce(json_agg(json_build_object(
            'text', text, 'state', state, 'is_outside', origin = 'outside' OR l.is_outside
        ) ORDER BY i.id), '[]')
        FROM list_items i WHERE i.list_id = l.id
    ) AS items
    FROM lists l WHERE scope_id = ANY(%(scopes)s) ORDER BY id
"""


@dataclass(frozen=True)
class Export:
    """Each form is written when it is first asked for, which needs no transaction."""

    document: Document

    @cached_property
    def json(self) -> bytes:
        return self.document.model_dump_json(indent=2).encode() + b"\n"

    @cached_property
    def markdown(self) -> bytes:
        return as_markdown(self.document).encode()


def empty(zone: ZoneInfo) -> Export:
    """Return the export of a person who has yet to say anything."""
    return Export(
        Document(of="person", timezone=zone.key, memories=[], moments=[], reminders=[], lists=[], messages=[])
    )


def export(tx: Tx, features: Features, audience: Audience, zone: ZoneInfo) -> Export:
    """Export an audience's own scope, those linked to it, and their containers.

    It can read the install's too, but does not own it.
    """
    tx.lift_timeouts()
    scopes = tx.column(
        """
        SELECT id FROM scopes WHERE id = %(own)s OR (id = ANY(%(readable)s) AND kind <> 'install')
        UNION SELECT s.scope_id FROM spaces s JOIN accounts a ON a.id = s.account_id
        WHERE a.scope_id = ANY(%(readable)s) AND s.app = ''
        """,
        own=audience.own,
        readable=list(audience.readable),
    )
    own = tx.column("SELECT id FROM accounts WHERE scope_id = ANY(%(scopes)s)", scopes=scopes)
    document = Document(
        of=_WHOSE[tx.value("SELECT kind FROM scopes WHERE id = %(id)s", id=audience.own)],
        timezone=zone.key,
        memories=tx.all(Memory, _MEMORIES, scopes=scopes),
        moments=tx.all(Moment, _MOMENTS, scopes=scopes),
        reminders=tx.all(Reminder, _REMINDERS, scopes=scopes),
        lists=tx.all(List, _LISTS, scopes=scopes),
        tasks=tx.all(Task, _TASKS, scopes=scopes),
        preferences=records.preferences(tx, own),
        locations=records.locations(tx, own),
        places=records.places(tx, own),
        records=records.records(tx, features.tables.values(), own, scopes),
        messages=tx.all(Message, _MESSAGES, scopes=scopes),
    )
    _drop_outside_sources(document)
    return Export(document)


def _drop_outside_sources(document: Document) -> None:
    """Drop references to what is not in the export.

    A reply may have drawn on the install's memory, or on a room's list.
    """
    inside = {
        "message": {message.id for message in document.messages},
        "memory": {memory.id for memory in document.memories},
        "moment": {moment.id for moment in document.moments},
        "reminder": {reminder.id for reminder in document.reminders},
        "list": {each.id for each in document.lists},
        "task": {task.id for task in document.tasks},
    }
    derived: list[Message | Memory] = [*document.messages, *document.memories]
    for item in derived:
        if item.sources:
            item.sources = [source for source in item.sources if source.id in inside[source.kind]]

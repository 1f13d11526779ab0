"""The secrets that stored texts hold. A trigger queues each text as it is written, to be read when needed."""

from collections.abc import Collection
from dataclasses import dataclass

from core.base.ids import ScopeId
from core.db.database import Tx
from core.people.secrets import detection, masking
from core.people.secrets.detection import FoundSecret
from core.people.secrets.masking import PLACEHOLDER, Mask

_BATCH_SIZE = 5000
_IN_SCOPES = "(%(scopes)s::bigint[] IS NULL OR scope_id = ANY(%(scopes)s))"

# Each text that may hold a secret, with the message before one that is short enough to be nothing else.
_QUEUED = f"""
    SELECT q.id AS place, q.holder, q.holder_id, q.scope_id, coalesce(m.origin = 'bethink', false) AS is_markdown,
           coalesce(CASE q.holder
               WHEN 'messages' THEN concat_ws(E'\\n', m.text, m.quote)
               WHEN 'memories' THEN (SELECT title || E'\\n' || text FROM memories WHERE id = q.holder_id)
               WHEN 'reminders' THEN (SELECT text || E'\\n' || quote FROM reminders WHERE id = q.holder_id)
               WHEN 'list_items' THEN (SELECT text FROM list_items WHERE id = q.holder_id)
               WHEN 'tasks' THEN (SELECT goal FROM tasks WHERE id = q.holder_id)
           END, '') AS text,
           coalesce(m.text, '') AS answer,
           CASE WHEN length(m.text) <= 64 AND m.text !~ '\\s' AND m.origin <> 'bethink' THEN ARRAY[m.quote] || ARRAY(
               SELECT right(text, 200) FROM messages WHERE conversation_id = m.conversation_id
               AND seq < coalesce(m.seq, 9223372036854775807) ORDER BY seq DESC LIMIT 2
           ) ELSE '{{}}' END AS before,
           coalesce(CASE WHEN length(m.text) <= 100 AND m.origin <> 'bethink' THEN (
               SELECT right(text, 200) FROM (
                   SELECT * FROM messages WHERE conversation_id = m.conversation_id
                   AND seq < coalesce(m.seq, 9223372036854775807) ORDER BY seq DESC LIMIT 2
               ) latest WHERE author_id = m.author_id AND origin <> 'bethink' ORDER BY seq DESC LIMIT 1
           ) END, '') AS own_last
    FROM (
        SELECT * FROM unscreened WHERE {_IN_SCOPES} AND id > %(after)s ORDER BY id LIMIT {_BATCH_SIZE}
    ) q LEFT JOIN messages m ON q.holder = 'messages' AND m.id = q.holder_id ORDER BY q.id
"""


@dataclass(frozen=True)
class _Queued:
    place: int
    holder: str
    holder_id: int
    scope_id: ScopeId
    is_markdown: bool
    text: str
    answer: str
    before: list[str]
    own_last: str

    def secrets(self) -> list[FoundSecret]:
        found = detection.find(masking.unescaped(self.text) if self.is_markdown else self.text)
        found += detection.find_correction(self.own_last, self.answer)
        return found + [each for question in self.before for each in detection.find_answer(question, self.answer)]


def mask(tx: Tx, scope_ids: Collection[ScopeId] | None) -> Mask:
    """Return a mask of every secret of these scopes, or of all. It waits for no other transaction."""
    scopes = None if scope_ids is None else list(scope_ids)
    fresh = _scan_queued(tx, scopes)
    salt, *known = tx.value(
        f"SELECT id::text || ARRAY(SELECT DISTINCT value FROM secrets WHERE {_IN_SCOPES}) FROM install", scopes=scopes
    )
    return Mask(frozenset([*known, *fresh]), salt)


def revealed(tx: Tx, markdown: str, scope_ids: Collection[ScopeId]) -> str:
    """Return the text with the secrets of these scopes in place of their placeholders. Any other placeholder stays."""
    if not PLACEHOLDER.search(markdown):
        return markdown
    known = mask(tx, scope_ids)
    return masking.reveal(markdown, {masking.tag_of(value, known.salt): value for value in known.values})


def _scan_queued(tx: Tx, scopes: list[ScopeId] | None) -> list[str]:
    """Read the queued texts, and store and return their secrets.

    Those of a text that another transaction has locked are left to it to store.
    """
    values: list[str] = []
    after = 0
    while queued := tx.all(_Queued, _QUEUED, scopes=scopes, after=after):
        found = [(text, secret) for text in queued for secret in text.secrets()]
        tx.run(
            """
            WITH taken AS (
                DELETE FROM unscreened
                WHERE id IN (SELECT id FROM unscreened WHERE id = ANY(%(read)s) FOR UPDATE SKIP LOCKED) RETURNING *
            )
            INSERT INTO secrets (holder, holder_id, scope_id, kind, value)
            SELECT DISTINCT holder, holder_id, scope_id, kind, value FROM taken
            JOIN unnest(%(places)s::bigint[], %(kinds)s::text[], %(values)s::text[]) found (id, kind, value) USING (id)
            WHERE NOT EXISTS (
                SELECT FROM secrets s
                WHERE (s.holder, s.holder_id, s.value) = (taken.holder, taken.holder_id, found.value)
            )
            """,
            read=[text.place for text in queued],
            places=[text.place for text, _ in found],
            kinds=[secret.kind for _, secret in found],
            values=[secret.value for _, secret in found],
        )
        values += [secret.value for _, secret in found]
        if len(queued) < _BATCH_SIZE:
            break
        after = queued[-1].place
    return values

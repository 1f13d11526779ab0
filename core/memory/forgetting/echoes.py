"""What repeats a forgotten message without naming it as a source.

Recent history and the profile are behind every reply, and what is known is behind every summary. Following those as
sources would erase everything, so they are followed by their words.
"""

import re
from collections.abc import Collection
from datetime import datetime

from core.base.ids import Item, ScopeId
from core.db.database import Tx
from core.language.recall.choice import everyday_words

_IN_VIEW = 1000  # Messages after which one has left the prompts of its topic, however short they all are.
_NEARBY = 30  # The same, where the topic is another, or is no longer known.
_LONGEST = 20_000
_WORD = re.compile(r"(?P<inside>(?<=[\w,:;] ))?(?P<word>\w+)")


def distinctive_words(tx: Tx, message_ids: Collection[int]) -> list[str]:
    """Return the stems in people's messages, less the everyday ones and their authors' names."""
    return tx.column(
        f"""
        WITH said AS (SELECT text, author_id FROM messages WHERE id = ANY(%(ids)s) AND origin <> 'bethink')
        SELECT word FROM said, unnest(tsvector_to_array(terms_of(left(text, {_LONGEST})))) word
        WHERE length(word) > 2 OR octet_length(word) > length(word)
        EXCEPT SELECT unnest(tsvector_to_array(terms_of(%(everyday)s)))
        EXCEPT SELECT unnest(tsvector_to_array(terms_of(name))) FROM accounts WHERE id IN (SELECT author_id FROM said)
        """,
        ids=list(message_ids),
        everyday=everyday_words(_openings(tx, "messages", message_ids)),
    )


def find(tx: Tx, message_ids: Collection[int], readers: Collection[ScopeId], spared: Collection[int]) -> list[Item]:
    """Find what repeats these messages, which are of one scope.

    Only a word that nobody else brought in, and that no spared memory has, counts. While they were in view, any
    such word does. Later, it must be a name, a number, or part of a summary or of something that was kept from them.
    """
    staying = tx.column("SELECT unnest(tsvector_to_array(terms)) FROM memories WHERE id = ANY(%(ids)s)", ids=[*spared])
    own = list(set(_own_words(tx, message_ids, readers)) - set(staying))
    if not own:
        return []
    texts = tx.column(f"SELECT left(text, {_LONGEST}) FROM messages WHERE id = ANY(%(ids)s)", ids=list(message_ids))
    return tx.all(
        Item,
        f"""
        WITH said AS MATERIALIZED (
            SELECT id, conversation_id, topic_id, seq, at FROM messages WHERE id = ANY(%(ids)s) AND origin <> 'bethink'
        ), names AS (
            SELECT unnest(%(own)s::text[]) AS word
            INTERSECT SELECT unnest(tsvector_to_array(terms_of(name))) FROM unnest(%(names)s::text[]) name
        ), lasting AS (
            SELECT word FROM names UNION
            SELECT word FROM summaries, unnest(tsvector_to_array(terms_of(text))) word
            WHERE scope_id = ANY(%(readers)s) AND word = ANY(%(own)s) UNION
            SELECT word FROM sources s JOIN memories m ON (s.kind, s.id) = ('memory', m.id),
            unnest(tsvector_to_array(m.terms)) word
            WHERE s.source_kind = 'message' AND s.source_id = ANY(%(ids)s) AND word = ANY(%(own)s)
            AND m.kind IN ('fact', 'trait', 'note', 'rule')
        )
        SELECT 'message' AS kind, m.id
        FROM chats c JOIN conversations v ON v.chat_id = c.id JOIN messages m ON m.conversation_id = v.id
        WHERE c.scope_id = ANY(%(readers)s) AND m.origin = 'bethink' AND m.id > (SELECT min(id) FROM said)
        AND tsvector_to_array(coalesce(m.terms, terms_of(left(m.text, 100000)))) && CASE
            WHEN EXISTS (
                SELECT FROM said JOIN conversations theirs ON theirs.id = conversation_id WHERE CASE
                    WHEN topic_id = m.topic_id THEN m.seq - seq BETWEEN 0 AND {_IN_VIEW}
                    WHEN conversation_id = m.conversation_id THEN m.seq - seq BETWEEN 0 AND {_NEARBY}
                    -- A thread starts from what was said outside it.
                    ELSE theirs.chat_id = c.id AND theirs.thread = '' AND m.at - at < '1 day'
                END
            ) THEN %(own)s::text[] ELSE ARRAY(SELECT word FROM lasting) END
        UNION ALL
        SELECT 'memory', m.id FROM memories m
        WHERE m.scope_id = ANY(%(readers)s) AND m.kind NOT IN ('moment', 'passage', 'note', 'rule', 'profile')
        AND m.at >= (SELECT min(at) FROM said) AND tsvector_to_array(m.terms) && ARRAY(SELECT word FROM names)
        """,
        ids=list(message_ids),
        readers=list(readers),
        own=own,
        names=list({name for text in texts for name in _names_and_numbers(text)}),
    )


def reworded_words(
    tx: Tx, memory_ids: Collection[int], message_ids: Collection[int], readers: Collection[ScopeId]
) -> list[str]:
    """Return the words that no message of a person's has: a correction's, and those that an edit took out of a note."""
    return tx.column(
        """
        WITH stated AS (
            SELECT text FROM memories m WHERE id = ANY(%(memories)s) AND kind IN ('fact', 'trait', 'note', 'rule')
            AND NOT EXISTS (SELECT FROM sources WHERE (kind, id, source_kind) = ('memory', m.id, 'message'))
            UNION ALL
            SELECT confirmation.text FROM memories note
            JOIN sources s ON (s.kind, s.source_kind, s.source_id) = ('message', 'message', note.message_id)
            JOIN messages confirmation ON confirmation.id = s.id
            WHERE note.message_id = ANY(%(messages)s) AND note.kind = 'note' AND NOT confirmation.searchable
            AND confirmation.seq = (SELECT seq + 1 FROM messages WHERE id = note.message_id)
        ), words AS (
            SELECT word FROM stated, unnest(tsvector_to_array(terms_of(text))) word WHERE octet_length(word) > 2
            EXCEPT SELECT unnest(tsvector_to_array(terms_of(%(everyday)s)))
            EXCEPT SELECT unnest(tsvector_to_array(terms_of(name))) FROM accounts
        )
        SELECT word FROM words WHERE NOT EXISTS (
            SELECT FROM messages m WHERE m.scope_id = ANY(%(readers)s) AND m.origin <> 'bethink' AND m.searchable
            AND m.terms @@ array_to_tsvector(ARRAY[word])::text::tsquery AND m.text NOT LIKE '%%?'
        )
        """,
        memories=list(memory_ids),
        messages=list(message_ids),
        readers=list(readers),
        everyday=everyday_words(_openings(tx, "memories", memory_ids) + _openings(tx, "messages", message_ids)),
    )


def find_words(tx: Tx, words: Collection[str], readers: Collection[ScopeId], since: datetime) -> list[Item]:
    """Find what Bethink has written with any of these words."""
    if not words:
        return []
    return tx.all(
        Item,
        """
        SELECT 'message' AS kind, id FROM messages WHERE scope_id = ANY(%(readers)s) AND origin = 'bethink'
        AND at >= %(since)s AND tsvector_to_array(coalesce(terms, terms_of(left(text, 100000)))) && %(words)s::text[]
        UNION ALL
        SELECT 'memory', id FROM memories WHERE scope_id = ANY(%(readers)s) AND origin = 'bethink'
        AND kind NOT IN ('moment', 'note', 'profile') AND at >= %(since)s
        AND tsvector_to_array(terms) && %(words)s::text[]
        """,
        words=list(words),
        readers=list(readers),
        since=since,
    )


def _openings(tx: Tx, table: str, ids: Collection[int]) -> list[str]:
    """Return enough of each text to tell its language."""
    return tx.column(f"SELECT left(text, 500) FROM {table} WHERE id = ANY(%(ids)s)", ids=list(ids))


def _names_and_numbers(text: str) -> list[str]:
    """Return a text's names and numbers.

    Any word begins a sentence with a capital, so only one inside a sentence shows a name.
    """
    return [
        match["word"]
        for match in _WORD.finditer(text)
        if any(map(str.isdigit, match["word"])) or (match["inside"] is not None and match["word"][0].isupper())
    ]


def _own_words(tx: Tx, message_ids: Collection[int], readers: Collection[ScopeId]) -> list[str]:
    """Return the messages' words that were not used before, and that nobody has stated since.

    To ask about a word does not state it.
    """
    return tx.column(
        """
        SELECT word FROM unnest(%(words)s::text[]) word WHERE NOT EXISTS (
            SELECT FROM messages m WHERE m.scope_id = ANY(%(readers)s) AND m.searchable AND m.id <> ALL(%(ids)s)
            AND m.terms @@ array_to_tsvector(ARRAY[word])::text::tsquery
            AND (m.id < %(since)s OR m.origin <> 'bethink' AND m.text NOT LIKE '%%?')
        )
        """,
        words=distinctive_words(tx, message_ids),
        readers=list(readers),
        ids=list(message_ids),
        since=min(message_ids),
    )

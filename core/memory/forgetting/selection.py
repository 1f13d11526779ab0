"""Widens what a person asks to forget to its earlier versions, and sets apart what only shares a message with it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from core.base.audience import Origin
from core.base.ids import AccountId, ScopeId
from core.db.database import Tx
from core.language.recall.choice import everyday_words
from core.memory import statements
from core.memory.forgetting import word_forms
from core.memory.statements import Stems

_COMMON_FACT_WORDS = (
    "live lives own owns prefer prefers enjoy enjoys user"  # Many unrelated facts are worded with these.
)

IS_THEIRS = """(
    %(by)s::bigint[] IS NULL OR m.author_id = ANY(%(by)s) OR (SELECT kind FROM scopes WHERE id = m.scope_id) <> 'room'
)"""
"""SQL: of a room's message or memory `m`, only its author may ask that it go."""


@dataclass(frozen=True)
class SourceMessage:
    """A message, or something that was kept from one."""

    id: int
    kind: str
    scope_id: ScopeId
    author_id: AccountId | None
    origin: Origin
    text: str
    at: datetime
    is_all_there_is: bool
    """Nothing else holds what it says: it is a note that holds, or a message that has not been learned from."""


@dataclass(frozen=True)
class Remainder:
    """The unrelated sentences of something that goes. They become a note."""

    of: SourceMessage
    text: str


@dataclass(frozen=True)
class Selection:
    message_ids: Collection[int]
    memory_ids: Collection[int] = ()
    only_by: Sequence[AccountId] | None = None
    """In rooms, others' messages stay, although a memory came from them too."""
    spared: Sequence[SourceMessage] = field(default_factory=list)
    """Facts from the same messages that are about something else."""
    remainders: Sequence[Remainder] = field(default_factory=list)


def select(
    tx: Tx, message_ids: Collection[int], memory_ids: Collection[int], only_by: Sequence[AccountId], words: str = ""
) -> Selection:
    """Work out what a request to forget covers.

    With no words and no memory to say what is meant, it is all of each message.
    """
    chosen = {*memory_ids, *earlier_versions(tx, memory_ids, only_by)}
    said = _messages(tx, {*message_ids, *source_texts(tx, chosen, only_by)})
    siblings = _kept_from(tx, [each.id for each in said], chosen)
    if not (words or memory_ids):
        older = earlier_versions(tx, [each.id for each in siblings], only_by)
        return Selection(message_ids, older, only_by)
    meant = _memories(tx, chosen)
    subject = _subject(tx, words, [each for each in meant if each.id in memory_ids], meant, said)
    stems = statements.stems(tx, [each.text for each in siblings])
    spared = [each for each, its in zip(siblings, stems, strict=True) if each.kind != "note" and not its & subject]
    chosen |= set(earlier_versions(tx, [each.id for each in siblings if each not in spared], only_by))
    whole = [
        each for each in (*meant, *siblings, *said) if each.is_all_there_is and (words or each.id not in memory_ids)
    ]
    remainders = []
    for each in whole:
        if rest := _unrelated(tx, each.text, subject, words):
            remainders.append(Remainder(each, rest))
    return Selection(message_ids, chosen, only_by, spared, remainders)


def earlier_versions(tx: Tx, memory_ids: Collection[int], only_by: Sequence[AccountId]) -> list[int]:
    """Return what these replaced, in any linked account, and every version of a story.

    What replaced them is not meant.
    """
    return tx.column(
        f"""
        WITH RECURSIVE line (id) AS (
            SELECT unnest(%(ids)s::bigint[])
            UNION
            SELECT m.id FROM line, LATERAL (
                SELECT to_id AS id FROM memory_links WHERE from_id = line.id AND relation = 'supersedes'
                UNION ALL
                SELECT s.id FROM sources s JOIN memories old ON old.id = s.id
                WHERE (s.kind, s.source_kind, s.source_id) = ('memory', 'memory', line.id)
                AND old.kind IN ('fact', 'trait', 'note') AND old.valid_to IS NOT NULL
            ) older JOIN memories m USING (id) WHERE m.valid_to IS NOT NULL AND {IS_THEIRS}
        )
        SELECT id FROM line
        UNION SELECT other.id FROM memories story JOIN memories other USING (scope_id, kind)
        WHERE story.id = ANY(%(ids)s) AND kind = 'autobiography' AND %(ids)s::bigint[] <@ ARRAY[story.id]
        EXCEPT SELECT unnest(%(ids)s::bigint[])
        """,
        ids=list(memory_ids),
        by=list(only_by),
    )


def source_texts(tx: Tx, memory_ids: Collection[int], only_by: Sequence[AccountId] | None) -> list[int]:
    """Return the messages that statements were taken from.

    A summary's sources are a whole stretch of talk, most of which is not meant.
    """
    return tx.column(
        f"""
        SELECT id FROM messages m WHERE {IS_THEIRS} AND id IN (
            SELECT s.source_id FROM memories kept
            JOIN sources s ON (s.kind, s.id, s.source_kind) = ('memory', kept.id, 'message')
            WHERE kept.id = ANY(%(ids)s) AND kept.kind IN ('fact', 'trait', 'note', 'rule')
            UNION SELECT message_id FROM memories WHERE id = ANY(%(ids)s)
        )
        """,
        ids=list(memory_ids),
        by=None if only_by is None else list(only_by),
    )


def _subject(
    tx: Tx, words: str, asked_for: list[SourceMessage], meant: list[SourceMessage], said: list[SourceMessage]
) -> Stems:
    """Return the stems by which something is known to be about the same thing: "Maria", once she is the babysitter."""
    stated = [each for each in meant if each.kind in ("fact", "trait", "note", "rule")]
    authors = tx.column(
        "SELECT name FROM accounts WHERE id = ANY(%(ids)s)", ids=[each.author_id for each in (*stated, *said)]
    )
    seeds = [each.text for each in asked_for if each in stated and (each.kind != "note" or not words)]
    everyday = everyday_words([each.text for each in (*stated, *said)])
    asked, seed, names, common = statements.stems(
        tx, [words, " ".join([words, *seeds]), " ".join(authors), f"{everyday} {_COMMON_FACT_WORDS}"]
    )
    # A fact names its subject more exactly than a message does, whose one sentence may hold several.
    learned_from = set(source_texts(tx, [each.id for each in stated if each.kind != "note"], None))
    found: set[str] = set()
    for each in (*stated, *(message for message in said if message.id not in learned_from)):
        clauses = statements.stems(tx, statements.clauses(each.text))
        about = [clause for clause in clauses if clause & (seed - names)]
        if about:
            found.update(*about)
        elif each in stated:
            found.update(*clauses)
    subject = asked | (found - names - common)
    return subject or seed - names


def _unrelated(tx: Tx, text: str, subject: Stems, words: str) -> str:
    """Return the clauses of a text that are about something else and can stand alone, if any is about the subject."""
    clauses = statements.clauses(text)
    looks = zip(statements.stems(tx, clauses), word_forms.found_in(tx, clauses, words), strict=True)
    is_related = [has_words or bool(stems & subject) for stems, has_words in looks]
    rest = [each for each, related in zip(clauses, is_related, strict=True) if not related]
    return statements.joined([*filter(statements.stands_alone, rest)]) if any(is_related) else ""


def _messages(tx: Tx, ids: Collection[int]) -> list[SourceMessage]:
    return tx.all(
        SourceMessage,
        """
        SELECT id, 'message' AS kind, scope_id, author_id, origin, left(text, 20000) AS text, at,
               origin = 'member' AND searchable AND consolidation = 'waiting' AND NOT EXISTS (
                   SELECT FROM sources s JOIN memories note ON (s.kind, s.id) = ('memory', note.id)
                   WHERE (s.source_kind, s.source_id) = ('message', m.id) AND note.kind = 'note'
               ) AS is_all_there_is
        FROM messages m WHERE id = ANY(%(ids)s) AND origin <> 'bethink' ORDER BY id
        """,
        ids=list(ids),
    )


def _memories(tx: Tx, ids: Collection[int]) -> list[SourceMessage]:
    return tx.all(
        SourceMessage,
        """
        SELECT id, kind, scope_id, author_id, origin, concat_ws(': ', nullif(title, ''), text) AS text, at,
               kind = 'note' AND valid_to IS NULL AS is_all_there_is
        FROM memories WHERE id = ANY(%(ids)s) ORDER BY id
        """,
        ids=list(ids),
    )


def _kept_from(tx: Tx, message_ids: Sequence[int], other_than: Collection[int]) -> list[SourceMessage]:
    ids = tx.column(
        """
        SELECT m.id FROM sources s JOIN memories m ON (s.kind, s.id) = ('memory', m.id)
        WHERE s.source_kind = 'message' AND s.source_id = ANY(%(ids)s)
        AND (m.kind = 'note' OR m.kind IN ('fact', 'trait', 'concept', 'upcoming') AND m.message_id IS NULL)
        """,
        ids=list(message_ids),
    )
    return _memories(tx, set(ids) - set(other_than))

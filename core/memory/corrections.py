"""A correction ends the statement that it replaces, wherever else that is said: notes, facts, concepts, the story."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from core.base.audience import Audience
from core.base.ids import AccountId
from core.chat import sources
from core.db import scheduled_jobs
from core.db.database import Tx
from core.memory import index, statements
from core.memory.knowledge import Knowledge, MemoryRow
from core.memory.statements import Attribute, Stems

_STATEMENTS: tuple[index.Kind, ...] = ("fact", "trait", "note")
_SENTENCE = re.compile(r".+?(?:[.!?](?:\s+|$)|[。！？]\s*|$)", re.DOTALL)
_FILLER_WORDS = "now currently actually still also"
_LONGEST_PREFIX = len("please remember that ")


@dataclass(frozen=True)
class _Origin:
    id: int
    is_sole_pair: bool


@dataclass(frozen=True)
class _Clause:
    text: str
    stems: Stems
    """Less its speaker's name, so that "I live in Lisbon" and "Ada lives in Lisbon" have the same."""
    attribute: Attribute | None

    def says_the_same(self, other: "_Clause") -> bool:
        if self.attribute and other.attribute and self.attribute.name == other.attribute.name:
            values = (set(re.findall(r"\w+", each.value.lower())) for each in (self.attribute, other.attribute))
            shorter, longer = sorted(values, key=len)
            return shorter <= longer
        return bool(self.stems) and self.stems == other.stems

    def replaces(self, other: "_Clause") -> bool:
        mine = self.attribute
        theirs = other.attribute
        return bool(mine and theirs and mine.name == theirs.name and not self.says_the_same(other))


def supersede(store: Knowledge, old: MemoryRow, new: MemoryRow) -> None:
    """End `old` as of `new`, and with it each duplicate in the store's scopes."""
    _end(store, old, new)
    if old.kind in _STATEMENTS:
        end_twins_of(store, old, new)


def end_twins_of(store: Knowledge, old: MemoryRow, new: MemoryRow) -> None:
    """End whatever else says what `old` said and `new` does not."""
    before, after = _clauses(store.tx, [old, new], old.author_id)
    outdated = [clause for clause in before if not any(map(clause.says_the_same, after))]
    if len(outdated) > 1 and old.kind == "note":  # The new words may be about only one of the things that it says.
        told = frozenset().union(*(clause.stems for clause in after))
        outdated = [clause for clause in outdated if clause.stems & told] or outdated
    _end_duplicates(store, old, new, outdated, after)


def end_replaced(store: Knowledge, new: MemoryRow) -> list[MemoryRow]:
    """End and return what gives another value to something that `new` sets, such as an address."""
    [after] = _clauses(store.tx, [new], new.author_id)
    if not any(clause.attribute for clause in after):
        return []
    others = _by_the_same_person(store, new, store.current(*_STATEMENTS))
    ended = []
    for old, before in zip(others, _clauses(store.tx, others, new.author_id), strict=True):
        outdated = [clause for clause in before if any(each.replaces(clause) for each in after)]
        if outdated and store.get_many([old.id])[0].valid_to is None:
            _end_in_part(store, old, new, [clause for clause in before if clause not in outdated])
            _end_duplicates(store, old, new, outdated, after)
            ended.append(old)
    return ended


def end_if_corrected(store: Knowledge, learned: MemoryRow) -> None:
    """End a fact that was learned from a message whose words have been corrected since."""
    past = [each for each in store.past() if each.valid_to and each.valid_to > learned.at]
    past = _by_the_same_person(store, learned, past)
    if not past:
        return
    learned_clauses, *past_clauses = _clauses(store.tx, [learned, *past], learned.author_id)
    clause = learned_clauses[0]
    for old, before in zip(past, past_clauses, strict=True):
        if not any(map(clause.says_the_same, before)):
            continue
        latest = store.versions(old.id)[-1]
        if latest.valid_to is None and not _still_said(store, clause, learned):
            _end(store, learned, latest)
            return


def _still_said(store: Knowledge, clause: _Clause, learned: MemoryRow) -> bool:
    others = _by_the_same_person(store, learned, store.current(*_STATEMENTS))
    return any(clause.says_the_same(each) for said in _clauses(store.tx, others, learned.author_id) for each in said)


def _end_duplicates(
    store: Knowledge, old: MemoryRow, new: MemoryRow, outdated: list[_Clause], after: list[_Clause]
) -> None:
    if not outdated:
        return
    told = frozenset().union(*(clause.stems for clause in after))
    values = statements.stems(store.tx, [each.attribute.value if each.attribute else "" for each in outdated])
    dropped = [(value or clause.stems) - told for clause, value in zip(outdated, values, strict=True)]
    others = [each for each in _by_the_same_person(store, old, store.current(*_STATEMENTS)) if each.id != new.id]
    others = [each for each in others if each.at <= new.at]
    # A note that says one thing is the whole of its message, so a fact from it with a dropped word is a paraphrase.
    is_all_of_it = old.kind == "note" and len(statements.clauses(old.text)) == 1
    told_in = set(sources.of(store.tx, old.item, "message")) if is_all_of_it else set()
    origins = _origins(store.tx, old)
    for other, said in zip(others, _clauses(store.tx, others, old.author_id), strict=True):
        rest = [clause for clause in said if not any(map(clause.says_the_same, outdated))]
        if other.id in origins and len(rest) == len(said):
            rest = _without_paraphrase(said, outdated, dropped, is_sole_pair=origins[other.id])
        has_dropped_word = any(clause.stems & words for clause in said for words in dropped)
        if len(rest) < len(said):
            _end_in_part(store, other, new, rest)
        elif told_in and has_dropped_word and told_in & set(sources.of(store.tx, other.item, "message")):
            _end(store, other, new)
    _correct_summaries(store, outdated, dropped, told)


def _origins(tx: Tx, old: MemoryRow) -> dict[int, bool]:
    """Return the ids of the notes from a fact's messages, or of the facts from a note's.

    Each maps to whether the two are all that a message gave.
    """
    return {
        each.id: each.is_sole_pair
        for each in tx.all(
            _Origin,
            """
            WITH kept AS (
                SELECT m.id, m.kind = 'note' AS is_note, said.id AS message_id,
                       m.kind = 'note' AND strpos(said.text, m.text) > 0
                       AND length(said.text) - length(m.text) <= %(lead)s AS is_the_message
                FROM sources own JOIN messages said ON said.id = own.source_id
                JOIN sources s ON (s.kind, s.source_kind, s.source_id) = ('memory', 'message', said.id)
                JOIN memories m ON m.id = s.id AND m.kind IN ('fact', 'trait', 'note')
                WHERE (own.kind, own.id, own.source_kind) = ('memory', %(id)s, 'message')
            )
            SELECT id, bool_or((
                SELECT count(*) = 2 AND bool_or(is_the_message) FROM kept WHERE message_id = other.message_id
            )) AS is_sole_pair
            FROM kept other WHERE is_note <> %(is_note)s GROUP BY id
            """,
            id=old.id,
            is_note=old.kind == "note",
            lead=_LONGEST_PREFIX,
        )
    }


def _without_paraphrase(
    said: list[_Clause], outdated: list[_Clause], dropped: list[Stems], *, is_sole_pair: bool
) -> list[_Clause]:
    """Leave out the clause that states the outdated value in other words, or in another language."""
    stems = frozenset().union(*(clause.stems for clause in outdated))
    if naming := [clause for clause in said if any(clause.stems & words for words in dropped)]:
        closest = max(naming, key=lambda clause: len(clause.stems & stems))
        return [clause for clause in said if clause is not closest]
    is_translation = is_sole_pair and len(said) == len(outdated) == 1 and not said[0].stems & stems
    return [] if is_translation else said


def _end(store: Knowledge, old: MemoryRow, new: MemoryRow) -> None:
    """End `old`, and record what replaced it.

    A link never leaves its scope, so in a linked account's the later version is recorded as a source.
    """
    store.end(old.id, max(new.at, old.at))
    if old.scope_id == new.scope_id:
        store.link(new.id, old.id, "supersedes")
    else:
        sources.record(store.tx, old.item, [new.item])


def _end_in_part(store: Knowledge, old: MemoryRow, new: MemoryRow, rest: list[_Clause]) -> None:
    """End `old`, and keep the `rest` of what it says as a statement of its own."""
    _end(store, old, new)
    if rest:
        text = statements.joined([clause.text for clause in rest])
        its_own = replace(store, audience=Audience(old.scope_id, (old.scope_id,)))
        origin = store.tx.value("SELECT origin FROM memories WHERE id = %(id)s", id=old.id)
        its_own.add(old.kind, text, [], author_id=old.author_id, origin=origin, at=old.at, category=old.category)


def _correct_summaries(store: Knowledge, outdated: list[_Clause], dropped: list[Stems], told: Stems) -> None:
    """Take the sentences that state the old value out of the story and the concepts."""
    holding = statements.stems(store.tx, [each.text for each in store.current(*_STATEMENTS)])

    def is_outdated(sentence: Stems) -> bool:
        for clause, words in zip(outdated, dropped, strict=True):
            if not words or not words <= sentence:
                continue
            # The old value may also belong to a statement that still holds, and that the sentence is closer to.
            overlaps = [len(sentence & each) for each in holding if words <= each]
            is_of_something_else = bool(overlaps) and min(overlaps) > len(sentence & clause.stems)
            new_words = told - clause.stems
            tells_the_change = bool(new_words) and new_words <= sentence
            if not is_of_something_else and not tells_the_change:
                return True
        return False

    for summary in store.current("autobiography", "concept"):
        sentences = _SENTENCE.findall(summary.text)
        title, *stems = statements.stems(store.tx, [summary.title, *sentences])
        kept = [sentence for sentence, words in zip(sentences, stems, strict=True) if not is_outdated(words)]
        is_title_outdated = summary.kind == "autobiography" and is_outdated(title)
        if len(kept) < len(sentences) or is_title_outdated:
            _rewrite(store, summary, "" if is_title_outdated else summary.title, "".join(kept).strip(), store.now)


def _rewrite(store: Knowledge, summary: MemoryRow, title: str, text: str, now: datetime) -> None:
    if not text and summary.kind == "autobiography":
        store.end(summary.id, now)
        return
    store.tx.run(
        "UPDATE memories SET title = %(title)s, text = %(text)s, embedding = NULL, embedder = NULL WHERE id = %(id)s",
        title=title,
        text=text,
        id=summary.id,
    )
    scheduled_jobs.plan(store.tx, index.JOB_KIND, summary.scope_id, now, store.chat_id)


def _by_the_same_person(store: Knowledge, known: MemoryRow, candidates: Sequence[MemoryRow]) -> list[MemoryRow]:
    """Return the other candidates that the same person stated.

    In a room, Bo's "I live in Lisbon" is no duplicate of Ada's.
    """
    theirs = store.tx.column(
        "SELECT id FROM accounts WHERE person_id = (SELECT person_id FROM accounts WHERE id = %(id)s)",
        id=known.author_id,
    )
    return [each for each in candidates if each.id != known.id and each.author_id in (*theirs, known.author_id)]


def _clauses(tx: Tx, known: Sequence[MemoryRow], author_id: AccountId | None) -> list[list[_Clause]]:
    """Split each memory into its clauses."""
    full_names = tx.column(
        "SELECT name FROM accounts WHERE person_id = (SELECT person_id FROM accounts WHERE id = %(id)s)", id=author_id
    )
    names = [*full_names, *(name.split()[0] for name in full_names if name.split()), "The user", "User"]
    split = [statements.clauses(each.text) or [each.text] for each in known]
    filler, *flat = statements.stems(
        tx, [" ".join([*names, _FILLER_WORDS]), *(text for each in split for text in each)]
    )
    stems = iter(flat)
    return [
        [
            _Clause(text, (next(stems) - filler) | statements.marks(text), statements.attribute(text, names))
            for text in each
        ]
        for each in split
    ]

"""Pairs what has changed with what replaced it, so that the older is never shown alone."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import attrgetter

from core.base.audience import Audience
from core.base.ids import ItemKind
from core.db.database import Tx
from core.language.recall import question, statements
from core.memory import candidates
from core.memory.candidates import Candidates
from core.memory.hits import Hit

_MOST_CHECKED = 4  # of the best messages
_NEAR_TOP = 8  # A message that ranks so high is taken to be on the subject, whatever its words.
_SAME_SUBJECT = 0.5  # the share of the question's weight in words that both messages have
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True)
class _Succession:
    kind: ItemKind
    old_id: int
    new_id: int


def attach_facts(tx: Tx, audience: Audience, hits: Sequence[Hit], *, is_about_past: bool) -> None:
    """Give each ended fact, and each message that stated one, the fact that holds in its place."""
    ended = {(hit.item.kind, hit.id): hit for hit in hits if hit.valid_to}
    if not ended:
        return
    successions = tx.all(
        _Succession,
        """
        WITH RECURSIVE line (kind, old_id, new_id) AS (
            SELECT 'memory', id, id FROM unnest(%(memories)s::bigint[]) id
            UNION SELECT 'message', source_id, id FROM sources JOIN memories USING (id)
            WHERE (sources.kind, source_kind) = ('memory', 'message') AND source_id = ANY(%(messages)s::bigint[])
            AND valid_to IS NOT NULL
            UNION SELECT 'message', message_id, id FROM memories
            WHERE scope_id = ANY(%(scopes)s) AND message_id = ANY(%(messages)s::bigint[]) AND valid_to IS NOT NULL
            UNION SELECT kind, old_id, from_id FROM line JOIN memory_links ON to_id = new_id AND relation = 'supersedes'
        )
        SELECT line.* FROM line JOIN memories m ON m.id = new_id WHERE valid_to IS NULL ORDER BY m.at, m.id
        """,
        scopes=list(audience.readable),
        memories=[hit_id for kind, hit_id in ended if kind == "memory"],
        messages=[hit_id for kind, hit_id in ended if kind == "message"],
    )
    facts = {fact.id: fact for fact in candidates.memories_by_id(tx, audience, [each.new_id for each in successions])}
    facts |= {hit.id: hit for hit in hits if hit.kind != "message"}
    for succession in successions:
        if newer := facts.get(succession.new_id):
            _pair(ended[succession.kind, succession.old_id], newer, is_about_past=is_about_past)


def attach_messages(best: Sequence[Hit], others: Iterable[Hit], pool: Candidates) -> None:
    """Give each of the best messages the latest of `others` that seems to update it, by its wording alone."""
    said = sorted(filter(_is_by_a_person, others), key=attrgetter("score"), reverse=True)
    near_top = {hit.id for hit in said[:_NEAR_TOP]}
    for old in islice(filter(_is_by_a_person, best), _MOST_CHECKED):
        later = (
            hit
            for hit in said
            if (hit.at, hit.id) > (old.at, old.id) and (hit.author_id, hit.author) == (old.author_id, old.author)
        )
        updates = [hit for hit in later if _updates(hit, old, pool, is_near_top=hit.id in near_top)]
        if updates and old.valid_to is None:
            newest = max(updates, key=lambda hit: (hit.at, hit.id))
            _pair(old, newest, is_about_past=pool.question.is_about_past or bool(pool.question.period))


def _is_by_a_person(hit: Hit) -> bool:
    return hit.kind == "message" and hit.origin != "bethink"


def _updates(new: Hit, old: Hit, pool: Candidates, *, is_near_top: bool) -> bool:
    if question.is_one_question(new.text):
        return False
    shared = set(new.matched or ()) & set(old.matched or ())
    if not shared or pool.share_of(shared) < _SAME_SUBJECT:
        return is_near_top and statements.tells_of_change(new.text)
    old_numbers, new_numbers = set(_NUMBER.findall(old.text)), set(_NUMBER.findall(new.text))
    has_other_number = bool(old_numbers - new_numbers and new_numbers - old_numbers)
    return has_other_number or statements.tells_of_change(new.text) or statements.stresses_present(new.text)


def _pair(old: Hit, newer: Hit, *, is_about_past: bool) -> None:
    """Put the newer first, unless it is the older that was asked for."""
    newer.replaces = max(old.at, newer.replaces or old.at)
    if is_about_past:
        old.neighbours = [newer, *old.neighbours]
    else:
        old.newer = newer

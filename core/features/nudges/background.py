"""What was said about a follow-up's subject, for the model that words it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from core.base.audience import Audience, Origin
from core.base.ids import MessageId, ScopeId
from core.base.text import one_line
from core.db.database import Tx
from core.features.nudges import mentions, store
from core.features.nudges.store import Nudge
from core.memory import search_terms
from core.memory.matching_sql import COVERAGE
from core.memory.recent import SILENCE
from core.people.secrets import masking

_LOOK_BACK = timedelta(days=7)  # before the telling, as an event that has moved was first told of earlier
_MOST_SEARCHED = 2000  # messages
_SIMILAR_ENOUGH = 0.5  # cosine, to the telling
_MOST_MENTIONS = 6
_SAME_TALK = timedelta(minutes=30)
_BEFORE_TELLING = 2  # messages
_AFTER_TELLING = 8
_AFTER_MENTION = 4
_LONGEST = {"member": 500, "outside": 500, "bethink": 200}  # characters of one message
_BUDGET = 3000  # characters in all, which leaves room in a window of 4,000 tokens
_SPEAKERS = {"member": "They", "outside": "Forwarded from someone else", "bethink": "You"}

_READABLE = "m.scope_id = ANY(%(scopes)s) AND m.searchable AND m.import_key IS NULL AND m.text <> ''"


@dataclass(frozen=True)
class Said:
    id: MessageId
    scope_id: ScopeId
    origin: Origin
    text: str
    at: datetime

    def line(self, zone: ZoneInfo) -> str:
        """Return it as one line, so that nothing in it can pass for another part of the prompt."""
        at = self.at.astimezone(zone)
        return f"[{at:%a %d %b %H:%M}] {_SPEAKERS[self.origin]}: {one_line(self.text, _LONGEST[self.origin])}"


@dataclass(frozen=True)
class _Candidate:
    id: MessageId
    text: str
    shared: float
    similarity: float


def gather(tx: Tx, audience: Audience, nudge: Nudge, zone: ZoneInfo) -> list[Said]:
    """Return the talk around the telling, around the wish and after each mention, oldest first.

    Nearness needs no words in common, so it works in any language. A message that states a secret is left out.
    """
    if not (nudge.is_dated and nudge.told_in and nudge.told_at):
        return []
    anchors = [each.message_id for each in store.said_before(tx, nudge) if each.message_id]
    anchors += _mentions(tx, audience, nudge, nudge.told_at - _LOOK_BACK)
    found = _around(tx, audience, nudge.told_in, before=_BEFORE_TELLING, after=_AFTER_TELLING)
    for anchor in anchors:
        found += _around(tx, audience, anchor, before=0, after=_AFTER_MENTION)
    usable = [said for said in dict.fromkeys(found) if said.text != nudge.text and not masking.values_in([said.text])]
    return sorted(_within_budget(usable, zone), key=lambda said: said.id)


def _within_budget(found: Sequence[Said], zone: ZoneInfo) -> list[Said]:
    """Return those that fit. The person's own words go first, and otherwise those that were found first."""
    kept = []
    left = _BUDGET
    for said in sorted(found, key=lambda said: said.origin != "member"):
        if (cost := len(said.line(zone))) <= left:
            kept.append(said)
            left -= cost
    return kept


def _mentions(tx: Tx, audience: Audience, nudge: Nudge, since: datetime) -> list[MessageId]:
    """Return the messages that bear on the subject by their words, their quote or their meaning, the latest first."""
    candidates = tx.all(
        _Candidate,
        f"""
        SELECT m.id, left(m.text, 2000) || ' ' || left(m.quote, 500) AS text,
               {COVERAGE} AS shared,
               coalesce((
                   SELECT -(v.embedding <#> told.embedding) FROM message_vectors v JOIN memories told USING (embedder)
                   WHERE v.message_id = m.id AND told.id = %(memory_id)s
               ), 0) AS similarity
        FROM messages m
        WHERE {_READABLE} AND m.origin <> 'bethink' AND m.at >= %(since)s AND m.id <> %(told_in)s
        ORDER BY m.id DESC LIMIT {_MOST_SEARCHED}
        """,
        scopes=list(audience.readable),
        **vars(search_terms.read(tx, nudge.subject)),
        memory_id=nudge.memory_id,
        told_in=nudge.told_in,
        since=since,
    )
    return [
        each.id
        for each in candidates
        if each.similarity >= _SIMILAR_ENOUGH or mentions.bears_on(nudge.subject, each.text, each.shared)
    ][:_MOST_MENTIONS]


def _around(tx: Tx, audience: Audience, anchor: MessageId, *, before: int, after: int) -> list[Said]:
    """Return a message with its neighbours in the same talk: it first, then those after it, then those before."""
    neighbours = f"""
        SELECT m.id, m.scope_id, m.origin, left(m.text, 4000) AS text, m.at FROM messages m
        JOIN messages anchor ON anchor.id = %(anchor)s AND anchor.conversation_id = m.conversation_id
        WHERE {_READABLE} AND m.at BETWEEN anchor.at - %(span)s
        AND anchor.at + CASE WHEN m.seq <= anchor.seq + 2 THEN %(silence)s ELSE %(span)s END
    """
    return tx.all(
        Said,
        f"""
        ({neighbours} AND m.seq >= anchor.seq ORDER BY m.seq LIMIT %(after)s + 1)
        UNION ALL ({neighbours} AND m.seq < anchor.seq ORDER BY m.seq DESC LIMIT %(before)s)
        """,
        scopes=list(audience.readable),
        anchor=anchor,
        span=_SAME_TALK,
        silence=SILENCE,  # The very next message may be an afterthought.
        before=before,
        after=after,
    )

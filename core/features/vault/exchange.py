"""What Bethink would like to know, and what waits for an approval, as Exchange.md shows them."""

from dataclasses import dataclass
from datetime import datetime

from core.base.audience import Audience
from core.base.text import one_line, strip_markdown
from core.db.database import Tx
from core.features.vault.store import Vault
from core.memory.knowledge import Knowledge, MemoryRow

_MOST = 10


@dataclass(frozen=True)
class ExchangeQuestion:
    ref: str
    """t and a message, for a reminder's time; d and a fact that is in dispute; or p and a proposed rule."""
    text: str


def questions(tx: Tx, vault: Vault, audience: Audience, now: datetime) -> list[ExchangeQuestion]:
    sql = "SELECT 't' || message_id AS ref, text FROM vault_questions WHERE vault_id = %(id)s ORDER BY message_id"
    knowledge = Knowledge(tx, audience, now)
    found = tx.all(ExchangeQuestion, sql, id=vault.id)
    for fact in [each for each in knowledge.current("fact", "trait") if each.is_disputed][-_MOST:]:
        if rival := conflicting_memory(knowledge, fact.id):
            found.append(
                ExchangeQuestion(
                    f"d{fact.id}", f"Which holds? 1: {one_line(rival.text, 200)} 2: {one_line(fact.text, 200)}"
                )
            )
    proposals = knowledge.current("proposal")[-_MOST:]
    return found + [
        ExchangeQuestion(f"p{each.id}", f"Shall I make this a rule, yes or no? {each.text}") for each in proposals
    ]


def conflicting_memory(knowledge: Knowledge, fact_id: int) -> MemoryRow | None:
    ids = knowledge.tx.column(
        "SELECT to_id FROM memory_links WHERE from_id = %(id)s AND relation = 'contradicts'", id=fact_id
    )
    return next((each for each in knowledge.get_many(ids) if each.valid_to is None), None)


def approvals(tx: Tx, audience: Audience) -> list[str]:
    """Return the open approvals. They cannot be answered here: a file does not say who wrote in it."""
    cards = tx.column(
        """
        SELECT m.text FROM approvals p JOIN messages m ON m.id = p.card_message_id
        WHERE m.scope_id = ANY(%(scopes)s) AND p.scope_ids <@ %(scopes)s::bigint[] ORDER BY p.id
        """,
        scopes=list(audience.readable),
    )
    return [one_line(strip_markdown(card), 200) for card in cards]

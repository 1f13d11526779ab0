"""The memories that apply whatever the question."""

from collections.abc import Sequence

from core.base.audience import Audience
from core.db.database import Tx
from core.memory.hits import Hit
from core.memory.matching_sql import MEMORY_COLUMNS


def standing_memories(tx: Tx, audience: Audience, tools: Sequence[str], *, with_profile: bool) -> list[Hit]:
    """Return what applies whatever the question, newest first: profiles, rules, and these tools' rules and hints."""
    return tx.all(
        Hit,
        f"""
        SELECT {MEMORY_COLUMNS} FROM memories m
        WHERE scope_id = ANY(%(scopes)s) AND kind IN ('profile', 'rule', 'hint') AND valid_to IS NULL AND text <> ''
        AND NOT is_archived
        AND CASE kind WHEN 'profile' THEN %(with_profile)s
                      ELSE category = ANY(%(tools)s::text[]) OR (kind = 'rule' AND category = '') END
        ORDER BY at DESC, id DESC
        """,
        scopes=list(audience.readable),
        tools=list(tools),
        with_profile=with_profile,
    )

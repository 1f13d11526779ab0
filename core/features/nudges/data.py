"""Its tables: whose their rows are, and how they are exported."""

from core.db.tables import OF_ACCOUNTS, ByAccount, ByParent, PartOf, Records, Table

_CURIOSITY = f"""
    SELECT text, tries, tried_at, is_open FROM curiosity_threads JOIN memories m ON m.id = memory_id
    WHERE {OF_ACCOUNTS} ORDER BY m.id
"""
_FOCUS = f"SELECT subject, ends_at FROM focuses WHERE {OF_ACCOUNTS} ORDER BY account_id"
_NUDGES = f"""
    SELECT n.kind, coalesce(m.text, o.title, t.goal) AS about, day, time, n.state, sent_at, response, responded_at,
           is_wish, ARRAY(SELECT reason FROM nudge_verdicts WHERE nudge_id = n.id ORDER BY id) AS verdicts
    FROM nudges n LEFT JOIN memories m ON m.id = memory_id LEFT JOIN moments o ON o.id = moment_id
    LEFT JOIN tasks t ON t.id = task_id WHERE {OF_ACCOUNTS} ORDER BY n.id
"""
_PROPOSED_PLANS = """
    SELECT text, steps FROM thought_plans JOIN memories m ON m.id = memory_id
    WHERE scope_id = ANY(%(scopes)s) ORDER BY m.id
"""

TABLES = [
    Table("curiosity_threads", ByParent("memories"), Records("curiosity", _CURIOSITY), past_times=["tried_at"]),
    Table("focuses", ByAccount(), Records("focus", _FOCUS), deadline="ends_at"),
    Table("nudge_verdicts", ByParent("nudges"), PartOf("nudges")),
    Table("nudges", ByAccount(), Records("nudges", _NUDGES), past_times=["sent_at", "responded_at"]),
    Table("thought_plans", ByParent("memories"), Records("proposed_plans", _PROPOSED_PLANS)),
]

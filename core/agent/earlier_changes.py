"""Tells whether an answer that reports a change may be speaking of one that an earlier turn really made."""

from core.agent.claims import SETTING_TOOLS, Claim
from core.agent.request import Request

_TOOLS = {"email": ("send_email",), "setting": SETTING_TOOLS}
_COMMANDS = {"setting": ("timezone", "language", "quiet", "brief", "nudges", "home")}


def exist(request: Request, claim: Claim) -> bool:
    """Return whether a change of this kind was made in this topic. Forgetting leaves no message to place it by."""
    if claim == "forgetting":
        return bool(request.tx.run("SELECT FROM forgotten WHERE scope_id = %(id)s LIMIT 1", id=request.audience.own))
    if claim not in _TOOLS:
        return False
    return bool(
        request.tx.run(
            """
            SELECT FROM messages m WHERE topic_id = %(topic_id)s AND (
                EXISTS (SELECT FROM tool_uses WHERE message_id = m.id AND tool = ANY(%(tools)s) AND ending = 'done')
                OR EXISTS (SELECT FROM decisions WHERE message_id = m.id AND route->>'kind' = ANY(%(commands)s))
                OR origin = 'member' AND substring(text FROM '^/([a-z]+)') = ANY(%(commands)s)
            ) LIMIT 1
            """,
            topic_id=request.event.topic_id,
            tools=list(_TOOLS[claim]),
            commands=list(_COMMANDS.get(claim, ())),
        )
    )

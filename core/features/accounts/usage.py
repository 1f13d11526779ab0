"""What a person's messages have cost."""

from datetime import timedelta

from core.agent.request import Request
from core.base.replies import Reply
from core.base.text import pluralize
from core.llm.usage import Spent, day_start, since


def usage(request: Request, _: str) -> Reply:
    start = day_start(request.settings, request.asker, request.now)
    today = since(request.tx, request.asker, start)
    month = since(request.tx, request.asker, start - timedelta(days=29))
    blocks = [_period("Today", today), _period("Last 30 days", month)]
    if cap := request.settings.daily_tokens:
        left = max(cap - sum(spent.tokens for spent in today), 0)
        blocks.append(f"{left:,} of your {cap:,} daily tokens are left.")
    return Reply("\n\n".join(blocks))


def _period(title: str, roles: list[Spent]) -> str:
    if not roles:
        return f"**{title}:** no model calls"
    rows = (
        f"- {spent.role}: {pluralize(spent.calls, 'call')}, {'about ' if spent.estimated else ''}"
        f"{spent.prompt_tokens:,} tokens in and {spent.completion_tokens:,} out"
        for spent in roles
    )
    return "\n".join([f"**{title}:** {pluralize(sum(spent.tokens for spent in roles), 'token')}", *rows])

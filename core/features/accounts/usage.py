"""What a person's messages have cost."""

from collections.abc import Sequence
from datetime import timedelta

from core.agent.request import Request
from core.base.replies import Reply
from core.base.text import pluralize
from core.llm import budgets
from core.llm.budgets import Budget
from core.llm.prices import format_dollars
from core.llm.usage import Spent, day_start, describe_cost, since, total_since


def usage(request: Request, _: str) -> Reply:
    tx, settings, asker = request.tx, request.settings, request.asker
    start = day_start(settings, asker, request.now)
    month_start = start - timedelta(days=29)
    today = since(tx, asker, start)
    blocks = [_period("Today", today), _period("Last 30 days", since(tx, asker, month_start))]
    everyone = total_since(tx, month_start) if asker.runs_install else []
    if any(each.person_id != asker.person_id for each in everyone):
        cost_today = describe_cost(total_since(tx, start))
        blocks.append(f"**Everyone:** today {cost_today}; last 30 days {describe_cost(everyone)}")
    if limits := budgets.of_person(tx, settings, asker, request.now, with_unattended=True):
        blocks.append("\n".join(["**Daily budgets**", *map(_budget_row, limits)]))
        if any(spent.unpriced_calls for spent in today) and any(each.unit == "dollars" for each in limits):
            blocks.append(budgets.ASSUMED_PRICE)
    return Reply("\n\n".join(blocks))


def _period(title: str, roles: Sequence[Spent]) -> str:
    if not roles:
        return f"**{title}:** no model calls"
    tokens = pluralize(sum(spent.tokens for spent in roles), "token")
    return "\n".join([f"**{title}:** {tokens}, {describe_cost(roles)}", *map(_role_row, roles)])


def _role_row(spent: Spent) -> str:
    about = "about " if spent.estimated else ""
    cached = f" ({spent.cached_tokens:,} cached)" if spent.cached_tokens else ""
    cost = "" if spent.cost is None else f", {format_dollars(spent.cost)}"
    return (
        f"- {spent.role}: {pluralize(spent.calls, 'call')},"
        f" {about}{spent.prompt_tokens:,} tokens in{cached} and {spent.completion_tokens:,} out{cost}"
    )


def _budget_row(budget: Budget) -> str:
    used_up = f", used up until {budget.until}" if budget.is_used_up else ""
    return f"- {budget.title}: {budget.progress}{used_up}"

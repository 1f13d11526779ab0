"""What a person's messages have cost."""

from collections.abc import Sequence
from datetime import timedelta

from core.agent.request import Request
from core.base.i18n import _, format_number, ngettext
from core.base.replies import Reply
from core.llm import budgets
from core.llm.budgets import Budget
from core.llm.prices import format_dollars
from core.llm.usage import Spent, day_start, describe_cost, since, total_since


def usage(request: Request, _words: str) -> Reply:
    tx, settings, asker = request.tx, request.settings, request.asker
    start = day_start(settings, asker, request.now)
    month_start = start - timedelta(days=29)
    today = since(tx, asker, start)
    blocks = [_period(_("Today"), today), _period(_("Last 30 days"), since(tx, asker, month_start))]
    everyone = total_since(tx, month_start) if asker.runs_install else []
    if any(each.person_id != asker.person_id for each in everyone):
        of_today, of_month = describe_cost(total_since(tx, start)), describe_cost(everyone)
        blocks.append(_("**Everyone:** today {today}; last 30 days {month}", today=of_today, month=of_month))
    if limits := budgets.of_person(tx, settings, asker, request.now, with_unattended=True):
        blocks.append("\n".join([f"**{_('Daily budgets')}**", *map(_budget_row, limits)]))
        if any(spent.unpriced_calls for spent in today) and any(each.unit == "dollars" for each in limits):
            blocks.append(budgets.describe_assumed_price())
    return Reply("\n\n".join(blocks))


def _period(title: str, roles: Sequence[Spent]) -> str:
    if not roles:
        return f"**{title}:** {_('no model calls')}"
    tokens = ngettext("{count} token", "{count} tokens", sum(spent.tokens for spent in roles))
    return "\n".join([f"**{title}:** {tokens}, {describe_cost(roles)}", *map(_role_row, roles)])


def _role_row(spent: Spent) -> str:
    sent, written = format_number(spent.prompt_tokens), format_number(spent.completion_tokens)
    if spent.estimated:
        sent = _("about {number}", number=sent)
    if spent.cached_tokens:
        cached = format_number(spent.cached_tokens)
        tokens = _("{sent} tokens in ({cached} cached) and {written} out", sent=sent, cached=cached, written=written)
    else:
        tokens = _("{sent} tokens in and {written} out", sent=sent, written=written)
    cost = "" if spent.cost is None else f", {format_dollars(spent.cost)}"
    return f"- {spent.role}: {ngettext('{count} call', '{count} calls', spent.calls)}, {tokens}{cost}"


def _budget_row(budget: Budget) -> str:
    row = f"- {budget.title}: {budget.progress}"
    return f"{row}, {_('used up until midnight ({zone})', zone=budget.zone)}" if budget.is_used_up else row

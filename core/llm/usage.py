"""Tokens and money spent, by person and role."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from core.base.i18n import _, ngettext
from core.base.ids import PersonId
from core.config.settings import Settings
from core.db.database import Tx
from core.llm.prices import format_dollars
from core.llm.types import Role, Tokens
from core.people.accounts import Account


@dataclass(frozen=True)
class Spent:
    role: Role
    calls: int
    prompt_tokens: int
    cached_tokens: int
    completion_tokens: int
    estimated: bool
    cost: float | None
    """US dollars, for the calls whose price is known."""
    unpriced_calls: int

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens


@dataclass(frozen=True)
class SpentOn(Spent):
    day: date


@dataclass(frozen=True)
class SpentBy(Spent):
    person_id: PersonId


@dataclass(frozen=True)
class Call:
    role: Role
    tokens: Tokens
    cost: float | None
    is_unattended: bool
    message_id: int | None


_SUMS = """
    u.role, count(*) AS calls, sum(prompt_tokens)::bigint AS prompt_tokens, sum(cached_tokens)::bigint AS cached_tokens,
    sum(completion_tokens)::bigint AS completion_tokens, bool_or(estimated) AS estimated,
    sum(cost) AS cost, count(*) - count(cost) AS unpriced_calls
    FROM usage u JOIN accounts a ON a.id = u.account_id WHERE u.at >= %(start)s
"""
_SPENT = f"{_SUMS} AND a.person_id = %(person_id)s"


def record(tx: Tx, settings: Settings, account: Account, call: Call, now: datetime) -> None:
    tx.run(
        """
        WITH spent AS (
            INSERT INTO usage (account_id, role, prompt_tokens, completion_tokens, estimated, at, message_id,
                               cached_tokens, cost, is_unattended, day)
            SELECT id, %(role)s, %(prompt)s, %(completion)s, %(estimated)s, %(now)s, %(message_id)s,
                   %(cached)s, %(cost)s, %(is_unattended)s, %(day)s
            FROM accounts WHERE id = %(account_id)s
            RETURNING role, prompt_tokens, completion_tokens, cached_tokens, cost
        )
        INSERT INTO measurements SELECT 'tokens_in', role::text, prompt_tokens FROM spent
        UNION ALL SELECT 'tokens_out', role::text, completion_tokens FROM spent
        UNION ALL SELECT 'tokens_cached', role::text, cached_tokens FROM spent WHERE cached_tokens > 0
        UNION ALL SELECT 'cost', role::text, cost FROM spent WHERE cost > 0
        """,
        account_id=account.id,
        role=call.role,
        prompt=call.tokens.prompt,
        completion=call.tokens.completion,
        estimated=call.tokens.estimated,
        now=now,
        message_id=call.message_id,
        cached=call.tokens.cached,
        cost=call.cost,
        is_unattended=call.is_unattended,
        day=day_start(settings, account, now).date(),
    )


def total_since(tx: Tx, start: datetime) -> list[SpentBy]:
    """Return what each person has spent."""
    return tx.all(SpentBy, f"SELECT a.person_id, {_SUMS} GROUP BY 1, 2 ORDER BY 1, 2", start=start)


def describe_cost(spent: Sequence[Spent]) -> str:
    """Say what it all cost, and for how much of it the price is unknown."""
    unpriced = sum(each.unpriced_calls for each in spent)
    if unpriced and all(each.cost is None for each in spent):
        return _("price unknown")
    known = format_dollars(sum(each.cost or 0 for each in spent))
    if not unpriced:
        return known
    return ngettext(
        "{cost}, plus {count} call at an unknown price",
        "{cost}, plus {count} calls at an unknown price",
        unpriced,
        cost=known,
    )


def since(tx: Tx, account: Account, start: datetime, message_id: int | None = None) -> list[Spent]:
    """Return what the account's person has spent, on any of their accounts; or only on answering one message."""
    return tx.all(
        Spent,
        f"""
        SELECT {_SPENT} AND (%(message_id)s::bigint IS NULL OR message_id = %(message_id)s)
        GROUP BY u.role ORDER BY u.role
        """,
        person_id=account.person_id,
        start=start,
        message_id=message_id,
    )


def by_day(tx: Tx, account: Account, start: datetime) -> list[SpentOn]:
    """Return what the account's person has spent on each day. Days are counted from `start`, in its zone."""
    midnights = [start + timedelta(days=days) for days in range(367)]
    return tx.all(
        SpentOn,
        f"SELECT %(first)s + width_bucket(u.at, %(midnights)s) - 1 AS day, {_SPENT} GROUP BY 1, 2 ORDER BY 1, 2",
        person_id=account.person_id,
        start=start,
        first=start.date(),
        midnights=midnights,
    )


def day_start(settings: Settings, account: Account, now: datetime) -> datetime:
    return now.astimezone(account.zone(settings)).replace(hour=0, minute=0, second=0, microsecond=0)

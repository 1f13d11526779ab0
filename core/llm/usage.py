"""Tokens spent, by person and role."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from core.config.settings import Settings
from core.db.database import Tx
from core.llm.types import Role, Tokens
from core.people.accounts import Account


@dataclass(frozen=True)
class Spent:
    role: Role
    calls: int
    prompt_tokens: int
    completion_tokens: int
    estimated: bool

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens


@dataclass(frozen=True)
class SpentOn(Spent):
    day: date


_SPENT = """
    u.role, count(*) AS calls, sum(prompt_tokens)::bigint AS prompt_tokens,
    sum(completion_tokens)::bigint AS completion_tokens, bool_or(estimated) AS estimated
    FROM usage u JOIN accounts a ON a.id = u.account_id WHERE a.person_id = %(person_id)s AND u.at >= %(start)s
"""


def record(tx: Tx, account: Account, role: Role, tokens: Tokens, now: datetime, *, message_id: int | None) -> None:
    tx.run(
        """
        WITH spent AS (
            INSERT INTO usage
            VALUES (%(account_id)s, %(role)s, %(prompt)s, %(completion)s, %(estimated)s, %(now)s, %(message_id)s)
            RETURNING role, prompt_tokens, completion_tokens
        )
        INSERT INTO measurements SELECT 'tokens_in', role::text, prompt_tokens FROM spent
        UNION ALL SELECT 'tokens_out', role::text, completion_tokens FROM spent
        """,
        account_id=account.id,
        role=role,
        prompt=tokens.prompt,
        completion=tokens.completion,
        estimated=tokens.estimated,
        now=now,
        message_id=message_id,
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


def is_over_cap(tx: Tx, settings: Settings, account: Account, now: datetime) -> bool:
    if settings.daily_tokens is None:
        return False
    today = since(tx, account, day_start(settings, account, now))
    return sum(spent.tokens for spent in today) >= settings.daily_tokens

"""The daily budgets for model calls. Work asks `used_up` before it begins, and what has begun is finished."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from core.base.i18n import _, format_number, ngettext
from core.base.replies import Reply
from core.chat import chats, languages, outbox
from core.chat.chats import Conversation
from core.config.fields import person_budget
from core.config.settings import Settings
from core.db.database import Tx
from core.db.runtime import Runtime
from core.language.time.formatting import format_zone
from core.llm.prices import format_dollars
from core.llm.usage import day_start
from core.people import accounts
from core.people.accounts import Account

Kind = Literal["tokens", "person", "install", "unattended", "unattended_calls"]

# Dollars for a million tokens of a model whose price is unknown, so that a budget holds for it too.
_ASSUMED_IN = 1
_ASSUMED_CACHED = 0.1
_ASSUMED_OUT = 5
_DOLLARS = f"""
    coalesce(cost, (
        (prompt_tokens - cached_tokens) * {_ASSUMED_IN} + cached_tokens * {_ASSUMED_CACHED}
        + completion_tokens * {_ASSUMED_OUT}
    ) / 1e6)
"""
_LOOK_AGAIN_AFTER = timedelta(hours=1)


@dataclass(frozen=True)
class Budget:
    kind: Kind
    limit: float
    used: float
    lifts_at: datetime
    """The next midnight, in the zone whose day it counts."""

    @property
    def unit(self) -> Literal["tokens", "calls", "dollars"]:
        return "tokens" if self.kind == "tokens" else "calls" if self.kind == "unattended_calls" else "dollars"

    @property
    def is_for_unattended(self) -> bool:
        return self.kind in ("unattended", "unattended_calls")

    @property
    def is_used_up(self) -> bool:
        return self.used >= self.limit

    @property
    def title(self) -> str:
        if self.is_for_unattended:
            return _("Your unattended work")
        return _("Everyone together") if self.kind == "install" else _("You")

    @property
    def progress(self) -> str:
        used = format_dollars(self.used) if self.unit == "dollars" else format_number(round(self.used))
        return _("{used} of {limit}", used=used, limit=self._amount)

    @property
    def cause(self) -> str:
        """A sentence that says that it is used up."""
        if self.kind == "install":
            return _("Together, the people here have reached today's limit of {limit}.", limit=self._amount)
        if self.is_for_unattended:
            return _("The work that I do for you unattended has reached today's limit of {limit}.", limit=self._amount)
        return _("You have reached today's limit of {limit}.", limit=self._amount)

    @property
    def zone(self) -> str:
        """The zone at whose midnight it lifts."""
        return format_zone(ZoneInfo(str(self.lifts_at.tzinfo)))

    def next_look(self, now: datetime) -> datetime:
        """Return when waiting work should ask again. The owner may raise the budget before it lifts."""
        return min(self.lifts_at, now + _LOOK_AGAIN_AFTER)

    @property
    def _amount(self) -> str:
        if self.unit == "dollars":
            return format_dollars(self.limit)
        if self.unit == "tokens":
            return ngettext("{count} token", "{count} tokens", int(self.limit))
        return ngettext("{count} model call", "{count} model calls", int(self.limit))


@dataclass(frozen=True)
class _Today:
    tokens: int
    dollars: float
    unattended_dollars: float
    unattended_calls: int


def describe_assumed_price() -> str:
    return _(
        "Where the price is unknown, a budget counts a million tokens as {sent} in, {cached} cached and {written} out.",
        sent=format_dollars(_ASSUMED_IN),
        cached=format_dollars(_ASSUMED_CACHED),
        written=format_dollars(_ASSUMED_OUT),
    )


def used_up(
    tx: Tx, settings: Settings, account: Account, now: datetime, *, is_unattended: bool, share: float = 1
) -> Budget | None:
    """Return the budget that forbids asking a model for this person now, if any. Of several, the last to lift.

    Work that can wait may use only a `share` of the budgets for unattended work.
    """
    applying = of_person(tx, settings, account, now, with_unattended=is_unattended)
    reached = (
        budget for budget in applying if budget.used >= budget.limit * (share if budget.is_for_unattended else 1)
    )
    return max(reached, key=lambda budget: budget.lifts_at, default=None)


def of_person(tx: Tx, settings: Settings, account: Account, now: datetime, *, with_unattended: bool) -> list[Budget]:
    """Return the budgets that hold for the account's person, with what has been used of each today."""
    limits: dict[Kind, float | str | None] = {"tokens": settings.daily_tokens, "person": _own(tx, settings, account)}
    if with_unattended:
        limits |= {"unattended": settings.unattended_budget, "unattended_calls": settings.unattended_calls}
    found = []
    if numbers := {kind: limit for kind, limit in limits.items() if isinstance(limit, int | float)}:
        start = day_start(settings, account, now)
        today = _today(tx, account, start)
        used: dict[Kind, float] = {
            "tokens": today.tokens,
            "person": today.dollars,
            "unattended": today.unattended_dollars,
            "unattended_calls": today.unattended_calls,
        }
        found = [Budget(kind, limit, used[kind], start + timedelta(days=1)) for kind, limit in numbers.items()]
    if settings.install_budget != "none":
        found.append(_of_install(tx, settings.install_budget, settings.timezone, now))
    return found


def _own(tx: Tx, settings: Settings, account: Account) -> float | str:
    """Return the person's budget: the lowest that names one of their accounts, or else that of their role."""
    if settings.person_budgets:
        theirs = {f"{each.platform}:{each.address}" for each in accounts.of_person(tx, account.person_id)}
        if named := [limit for who, limit in map(person_budget, settings.person_budgets) if who in theirs]:
            return min((limit for limit in named if limit != "none"), default="none")
    return "none" if account.role == "owner" else settings.member_budget


def _today(tx: Tx, account: Account, start: datetime) -> _Today:
    """Add up the person's day. A call keeps the date that it was made on, so a change of zone frees nothing."""
    return tx.one(
        _Today,
        f"""
        SELECT coalesce(sum(prompt_tokens + completion_tokens), 0)::bigint AS tokens,
               coalesce(sum({_DOLLARS}), 0)::float AS dollars,
               coalesce(sum({_DOLLARS}) FILTER (WHERE is_unattended), 0)::float AS unattended_dollars,
               count(*) FILTER (WHERE is_unattended) AS unattended_calls
        FROM usage u JOIN accounts a ON a.id = u.account_id
        WHERE a.person_id = %(person_id)s AND u.at >= %(earliest)s AND coalesce(u.day = %(day)s, u.at >= %(start)s)
        """,
        person_id=account.person_id,
        earliest=start - timedelta(days=2),
        day=start.date(),
        start=start,
    )


def _of_install(tx: Tx, limit: float, zone: ZoneInfo, now: datetime) -> Budget:
    start = now.astimezone(zone).replace(hour=0, minute=0, second=0, microsecond=0)
    used = tx.value(f"SELECT coalesce(sum({_DOLLARS}), 0)::float FROM usage WHERE at >= %(start)s", start=start)
    return Budget("install", limit, used, start + timedelta(days=1))


def note_told(tx: Tx, account: Account, budget: Budget) -> bool:
    """Record that the person has been told of a budget, and return whether that is the first time today."""
    sql = """
        INSERT INTO budget_notices AS n
        SELECT min(id), %(kind)s, %(limit)s, %(lifts_at)s FROM accounts WHERE person_id = %(person_id)s
        ON CONFLICT (account_id, kind) DO UPDATE SET amount = excluded.amount, lifts_at = excluded.lifts_at
        WHERE (n.amount, n.lifts_at) <> (excluded.amount, excluded.lifts_at)
    """
    return bool(
        tx.run(sql, person_id=account.person_id, kind=budget.kind, limit=budget.limit, lifts_at=budget.lifts_at)
    )


def tell_once(
    tx: Tx, runtime: Runtime, account: Account, budget: Budget, *, otherwise: Conversation | None = None
) -> None:
    """Say in the person's home chat, or `otherwise`, that their unattended work has stopped, unless they know."""
    conversation = chats.home_of(tx, account.person_id) or otherwise
    if not (conversation and note_told(tx, account, budget)):
        return
    with languages.speaking_in(tx, runtime.settings, conversation):
        waits = _(
            "Until midnight ({zone}), repeating prompts are skipped, and my other background work waits.",
            zone=budget.zone,
        )
        if budget.is_for_unattended:
            goes_on = _("Our chat, reminders and commands still work; /usage has the figures.")
        else:
            goes_on = _("Reminders, lists and commands still work; /usage has the figures.")
        reply = Reply(f"{budget.cause} {waits} {goes_on}")
        outbox.post(tx, runtime.signals, conversation, reply, runtime.clock.now(), scopes=())

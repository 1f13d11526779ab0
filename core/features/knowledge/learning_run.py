"""What every kind of learning does around its model call: finds who pays, and commits only if nothing was forgotten."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from core.base.ids import ChatId, ScopeId
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import RunAgain
from core.llm import budgets
from core.llm.models import Models
from core.memory.knowledge import Knowledge
from core.people import access, accounts
from core.people.accounts import Account

_BUDGET_SHARE = 0.8  # Or a long import would use up each day's budget before the morning's scheduled prompts.


class MemoryChanged(RunAgain):
    """Something was forgotten or changed while the model was reading it."""


@dataclass(frozen=True)
class LearningRun:
    runtime: Runtime
    scope_id: ScopeId
    chat_id: ChatId | None
    epoch: int
    payer: Account
    now: datetime

    def knowledge(self, tx: Tx) -> Knowledge:
        return Knowledge.of_scope(tx, self.scope_id, self.now, self.chat_id)

    def capped_until(self, tx: Tx) -> datetime | None:
        """Return when to look again, if a budget is used up. Of the install's, only the owner is told here."""
        budget = budgets.used_up(
            tx, self.runtime.settings, self.payer, self.now, is_unattended=True, share=_BUDGET_SHARE
        )
        if budget is None:
            return None
        if budget.is_used_up and (budget.kind != "install" or self.payer.role == "owner"):
            budgets.tell_once(tx, self.runtime, self.payer, budget)
        return budget.next_look(self.now)

    @contextmanager
    def committing(self) -> Iterator[Knowledge]:
        with self.runtime.database.transaction() as tx:
            if tx.value("SELECT epoch FROM scopes WHERE id = %(id)s FOR NO KEY UPDATE", id=self.scope_id) != self.epoch:
                raise MemoryChanged
            yield self.knowledge(tx)


def begin(tx: Tx, runtime: Runtime, models: Models, scope_id: int) -> LearningRun | None:
    """Start a run, or return None if no model may be asked.

    A room's learning is paid for by whoever spoke there last.
    """
    epoch, payer_id, chat_id = tx.value(
        """
        SELECT ARRAY[epoch, coalesce(
            (SELECT id FROM accounts WHERE scope_id = s.id),
            (SELECT author_id FROM messages WHERE scope_id = s.id AND searchable AND author_id IS NOT NULL
             ORDER BY id DESC LIMIT 1)
        ), (SELECT id FROM chats WHERE scope_id = s.id AND NOT closed ORDER BY platform = 'web', id LIMIT 1)]
        FROM scopes s WHERE id = %(id)s
        """,
        id=scope_id,
    )
    if not (
        models.has("background")
        and payer_id
        and access.is_member(runtime.settings, payer := accounts.get(tx, payer_id))
    ):
        return None
    return LearningRun(runtime, ScopeId(scope_id), chat_id, epoch, payer, runtime.clock.now())

"""`bethink consolidate`: draws facts from imported history, once its cost has been shown and accepted."""

import sys

from core.base.errors import Fault
from core.base.events import Sender
from core.base.text import pluralize
from core.db import scheduled_jobs
from core.db.runtime import Runtime
from core.features.knowledge import consolidation
from core.features.knowledge import scheduling as knowledge_scheduling
from core.people import accounts


def consolidate(runtime: Runtime, person: Sender, *, is_agreed: bool) -> None:
    settings = runtime.settings
    with runtime.database.transaction() as tx:
        account = accounts.find(tx, accounts.TERMINAL, person.address)
        messages, calls, tokens = consolidation.estimate(tx, account.scope_id) if account else (0, 0, 0)
    if not (account and messages):
        print("No imported history is waiting.")
        return
    cost = f"{pluralize(calls, 'model call')} and {tokens:,} tokens"
    print(f"{pluralize(messages, 'message')} would take about {cost}.", flush=True)
    if not settings.model:
        raise Fault("That needs a model. Run bethink setup, or set BETHINK_MODEL.")
    if not is_agreed:
        print("Go ahead? (y/N): ", end="", file=sys.stderr, flush=True)
        is_agreed = sys.stdin.readline().strip().lower() in ("y", "yes")
    if not is_agreed:
        print("Nothing was started.")
        return
    with runtime.database.transaction() as tx:
        consolidation.release_held(tx, account.scope_id)
        scheduled_jobs.plan(tx, knowledge_scheduling.CONSOLIDATE, account.scope_id, runtime.clock.now())
    print("Queued. bethink run works through it in the background, within the daily budget for unattended work.")

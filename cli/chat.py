"""A terminal chat. It has its own workers and clock, which serve this one chat and touch no other."""

import asyncio
import getpass
import pwd
import re
import sys
from contextlib import ExitStack, closing
from dataclasses import replace

from bots.common.bridge import transact
from bots.gateway import serving as gateway_serving
from bots.terminal.adapter import TerminalAdapter
from bots.terminal.screen import Keyboard, Pipe
from cli.wiring import open_toolbox
from core.base.errors import Fault
from core.base.events import Place, Sender
from core.chat import chats
from core.chat.chats import Conversation
from core.db.database import Tx
from core.db.runtime import Runtime
from core.llm.embedder import Embedder
from core.people import accounts
from core.people.accounts import OWNER, TERMINAL, Account
from core.scheduler.tick import tick
from jobs.clock import ticking
from jobs.signals import RedisSignals
from jobs.worker import working


def local_person(name: str | None) -> Sender:
    if name is None or name.lower() == OWNER:
        return Sender(OWNER, _own_name())
    name = " ".join(name.split())
    if not (name.isprintable() and re.fullmatch(r".{1,64}", name)):
        raise Fault("--person takes a name of 1 to 64 characters.")
    return Sender(name.casefold(), name)


def _own_name() -> str:
    """Return the first name on this user's account on the machine, or else the login, if it is a person's."""
    try:
        login = getpass.getuser()
        full_name = pwd.getpwnam(login).pw_gecos.partition(",")[0]
    except (KeyError, OSError):
        return OWNER
    return next(iter(full_name.split()), login) if accounts.is_personal_name(login) else OWNER


def _named(tx: Tx, account: Account, person: Sender) -> Account:
    """Update the account's name. Where the machine gives none, it takes that of the person's other accounts."""
    names = [person.name, *(other.name for other in accounts.of_person(tx, account.person_id))]
    return accounts.refresh(
        tx, account, replace(person, name=next(filter(accounts.is_personal_name, names), person.name))
    )


async def chat(shared: Runtime, person: Sender) -> None:
    def enter(tx: Tx) -> tuple[Account, Conversation]:
        account = _named(tx, accounts.ensure(tx, TERMINAL, person, "local"), person)
        return account, chats.ensure(tx, Place(TERMINAL, account.address, is_room=False), account, shared.clock.now())

    account, conversation = await transact(shared, enter)
    assert isinstance(shared.signals, RedisSignals)
    with ExitStack() as stack:
        signals = stack.enter_context(closing(shared.signals.with_own_queues(f"chat{conversation.chat_id}")))
        runtime = replace(shared, signals=signals)
        screen = (
            Keyboard() if sys.stdin.isatty() and sys.stdout.isatty() else Pipe(Embedder(runtime.settings).fetch_for)
        )
        adapter = TerminalAdapter(runtime, screen, account, conversation)
        try:
            # A terminal that was killed holds its lease for a few seconds more.
            async with asyncio.timeout(runtime.settings.leases.lifetime + 1):
                lease = await gateway_serving.wait_for_lease(runtime, adapter)
        except TimeoutError:
            raise Fault(f"Another terminal is chatting as {account.name}. Close it, or use --person.") from None
        threads = ExitStack()
        try:
            await asyncio.to_thread(tick, runtime, conversation.chat_id)  # What waited for this terminal.
            toolbox = await asyncio.to_thread(threads.enter_context, open_toolbox(runtime.settings, wait=True))
            threads.enter_context(working(runtime, toolbox))
            threads.enter_context(ticking(runtime, conversation.chat_id))
            if screen.is_interactive:
                print("Type a message, or /help. Ctrl-D leaves.", file=sys.stderr)
            await gateway_serving.serve_leased(runtime, adapter, lease, conversation.chat_id)
        finally:
            await asyncio.to_thread(threads.close)

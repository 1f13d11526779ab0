"""What an adapter may ask of the install. Each call can raise `Outage`."""

import math
from dataclasses import dataclass

from bots.common.bridge import transact
from core.base.clock import Clock
from core.base.events import Sender
from core.base.replies import Reply
from core.chat import adapter_state, languages
from core.chat.languages import ChatLanguage
from core.config.settings import Settings
from core.db import part_failures, pause
from core.db.database import Tx
from core.db.runtime import Runtime
from core.features.agenda import overview
from core.people import access, accounts
from core.routing.commands import Command


@dataclass(frozen=True)
class AdapterContext:
    _runtime: Runtime
    _platform: str
    settings: Settings
    """As they were when the adapter was made, so that it never pairs a new secret with an old address."""

    @property
    def clock(self) -> Clock:
        return self._runtime.clock

    @property
    def commands(self) -> list[Command]:
        """Return every command, for a platform that shows a menu of them."""
        return list(self._runtime.features.commands.values())

    def beat(self, seconds: float = math.inf) -> None:
        """Report that the receive loop works, and that it will say so again within `seconds`.

        Without this, /ready reports the platform as failing.
        """
        self._runtime.leases.heartbeats.beat(self._platform, seconds + self.settings.health.patience)

    def explain(self, problem: str) -> None:
        """Tell the owner why the receive loop is failing. It is shown until the next `beat`."""
        self._runtime.leases.heartbeats.report_problem(self._platform, problem, self.settings.secrets())

    async def report_webhook(self, problem: str | None) -> None:
        """Tell the owner why requests to the webhook are turned away, or with None that they no longer are."""
        if problem:
            await transact(self._runtime, lambda tx: part_failures.record(tx, self._platform, problem))
        else:
            await transact(self._runtime, lambda tx: part_failures.clear(tx, self._platform))

    async def read(self, key: str) -> str | None:
        """Return the value that `write` kept under this key, if any."""
        return await transact(self._runtime, lambda tx: adapter_state.read(tx, self._platform, key))

    async def write(self, key: str, value: str | None) -> None:
        """Keep a value across restarts, or with None drops it. It is for ids, never for what people said."""
        await transact(self._runtime, lambda tx: adapter_state.write(tx, self._platform, key, value))

    async def is_paused(self) -> bool:
        return await transact(self._runtime, pause.is_on)

    async def is_member(self, sender: Sender) -> bool:
        return await transact(
            self._runtime, lambda tx: access.would_admit(tx, self._runtime.settings, self._platform, sender)
        )

    async def locale_of(self, sender: Sender) -> str:
        """Return the locale for words that go to someone past the outbox."""

        def look_up(tx: Tx) -> ChatLanguage:
            account = accounts.find(tx, self._platform, sender.address)
            settings = self._runtime.settings
            return languages.of_account(tx, settings, account.id) if account else languages.of_sender(settings, sender)

        return (await transact(self._runtime, look_up)).locale

    async def profile(self, address: str) -> Sender | None:
        """Return an account as its platform last described it, for when the platform cannot be asked."""
        account = await transact(self._runtime, lambda tx: accounts.find(tx, self._platform, address))
        return Sender(address, account.name, is_guest=account.is_guest) if account else None

    async def awaits_code(self) -> bool:
        """Return whether someone who is not a member yet may be about to send a code."""
        now = self.clock.now()
        return await transact(
            self._runtime, lambda tx: access.awaits_code(tx, self._runtime.settings, self._platform, now)
        )

    async def overview(self, sender: Sender) -> list[Reply] | None:
        """Return a member's reminders, lists and moments, a section each, or None for a stranger."""
        return await transact(
            self._runtime, lambda tx: overview.sections_for(tx, self._runtime, self._platform, sender)
        )

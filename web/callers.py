"""Who is calling, and what their routes work with."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Annotated, TypeVar

import anyio
from fastapi import Depends, HTTPException
from fastapi import Request as HttpRequest

from core.agent.request import Request
from core.agent.toolbox import Toolbox
from core.agent.tools import Tool
from core.db.runtime import Runtime
from core.features.memory_api import store as spaces
from core.features.memory_api.store import Space
from core.intake import http_requests
from core.llm.models import Models
from core.people import credentials
from core.people.accounts import Account
from core.people.credentials import Credential

Result = TypeVar("Result")


class AppState:
    """What all requests share. The models' clients are made when a request first needs them."""

    def __init__(self, runtime: Runtime, toolbox: Toolbox) -> None:
        self.runtime = runtime
        self.toolbox = toolbox
        self.is_stopping = False
        self._models: Models | None = None
        self._lock = threading.Lock()
        self._model_threads = anyio.CapacityLimiter(runtime.settings.model_concurrency)

    async def run_model_work(self, work: Callable[[], Result]) -> Result:
        """Run work that waits for a model in threads of its own, so that it cannot hold up other routes."""
        return await anyio.to_thread.run_sync(work, abandon_on_cancel=True, limiter=self._model_threads)

    @property
    def models(self) -> Models:
        runtime = self.runtime
        with self._lock:
            models = self._models or Models(runtime.settings, runtime.database, runtime.clock)
            self._models = models.with_settings(runtime.settings)
            return self._models

    def tools(self) -> list[Tool]:
        self.toolbox.apply_settings(self.runtime.settings)
        return [*self.runtime.features.tools.values(), *self.toolbox.tools()]

    def identify(self, kind: credentials.Kind, secret: str) -> "Caller | None":
        """Return who holds this key, session or sign-in link, if it is valid."""
        runtime = self.runtime
        with runtime.database.transaction() as tx:
            holder = credentials.authenticate(tx, runtime.settings, kind, secret, runtime.clock.now())
        return Caller(self, *holder) if holder else None


@dataclass(frozen=True)
class Caller:
    app_state: AppState
    credential: Credential
    account: Account

    @property
    def runtime(self) -> Runtime:
        return self.app_state.runtime

    @contextmanager
    def request(self, container: str | None = None) -> Iterator[Request]:
        """Yield a request in one transaction, which reads what the account's private chat may.

        `Refused` undoes the transaction, and is answered with 422.
        """
        app_state = self.app_state
        embedder = app_state.models.embedder
        with self.runtime.database.transaction() as tx:
            request = http_requests.request(tx, self.runtime, self.account, embedder, app_state.tools)
            if container:
                request = replace(request, audience=spaces.audience(tx, self.account, Space(container=container)))
            yield request


async def _any_key(request: HttpRequest) -> Caller:
    """Return the caller whom web/guard.py has let in."""
    caller: Caller = request.state.caller
    return caller


AnyKey = Annotated[Caller, Depends(_any_key)]


async def _person(caller: AnyKey) -> Caller:
    if caller.credential.app:
        raise HTTPException(403, "An application's key reaches only that application's memory.")
    return caller


Person = Annotated[Caller, Depends(_person)]


async def _owner(caller: Person) -> Caller:
    if not caller.account.runs_install:
        raise HTTPException(403, "Only the owner can do that.")
    return caller


Owner = Annotated[Caller, Depends(_owner)]

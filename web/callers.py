"""Who is calling, and what their routes work with."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Annotated, TypeVar

import anyio
from fastapi import Depends, HTTPException
from fastapi import Request as HttpRequest

from core.act.request import Request
from core.act.tools import Tool
from core.install import Install
from core.models.models import Models
from core.people import credentials
from core.people.accounts import Account
from core.people.credentials import Credential
from core.skills import catalogue
from core.spaces import store as spaces
from core.spaces.store import Space
from core.tools.toolbox import Toolbox
from core.turn import remote

Result = TypeVar("Result")


class Backstage:
    """What all requests share. The models' clients are made when a request first needs them."""

    def __init__(self, install: Install, toolbox: Toolbox) -> None:
        self.install = install
        self.toolbox = toolbox
        self.is_stopping = False
        self._models: Models | None = None
        self._lock = threading.Lock()
        self._slow = anyio.CapacityLimiter(install.settings.model_concurrency)

    async def slowly(self, work: Callable[[], Result]) -> Result:
        """For work that waits for a model. It has threads of its own, so that it cannot hold up other routes."""
        return await anyio.to_thread.run_sync(work, abandon_on_cancel=True, limiter=self._slow)

    @property
    def models(self) -> Models:
        install = self.install
        with self._lock:
            models = self._models or Models(install.settings, install.database, install.clock)
            self._models = models.following(install.settings)
            return self._models

    def tools(self) -> list[Tool]:
        self.toolbox.follow(self.install.settings)
        return [*catalogue.SKILLS, *self.toolbox.tools()]

    def identify(self, kind: credentials.Kind, secret: str) -> "Caller | None":
        install = self.install
        with install.database.transaction() as tx:
            held = credentials.holder(tx, install.settings, kind, secret, install.clock.now())
        return Caller(self, *held) if held else None


@dataclass(frozen=True)
class Caller:
    backstage: Backstage
    credential: Credential
    account: Account

    @property
    def install(self) -> Install:
        return self.backstage.install

    @contextmanager
    def asking(self, container: str | None = None) -> Iterator[Request]:
        """One transaction, with what the account's private chat may read. `Refused` undoes it, and answers 422."""
        backstage = self.backstage
        embedder = backstage.models.embedder
        with self.install.database.transaction() as tx:
            request = remote.request(tx, self.install, self.account, embedder, backstage.tools)
            if container:
                request = replace(request, audience=spaces.audience(tx, self.account, Space(container=container)))
            yield request


async def _any_key(request: HttpRequest) -> Caller:
    """web/guard.py has let them in."""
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

"""Reads what the person has done in a vault's pages, and then rewrites them. It calls no model."""

import logging
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.base.events import Place
from core.base.i18n import ENGLISH, speaking
from core.chat import chats
from core.chat.chats import Conversation
from core.db.database import Tx
from core.db.runtime import Runtime
from core.feature import Features
from core.features.vault import captures, folder, saving, store
from core.features.vault.blocks import Page
from core.features.vault.captures import CaptureReader, PageVisit
from core.features.vault.folder import AGENDA, Missing
from core.features.vault.pages import Pages
from core.people import access, accounts
from core.people.accounts import TERMINAL, Account

log = logging.getLogger(__name__)

LIVE = ("Agenda", "Inbox", "Exchange", "Shadow")

_SOON = 0.5
_UNWRITABLE = "Cannot keep"


def review(runtime: Runtime, vault_id: int, pages: Sequence[str] = LIVE) -> datetime | None:
    """Bring a vault's pages up to date.

    Return when to come back, if someone was still writing or something is still being taken in.
    """
    with runtime.database.transaction() as tx:
        vault = store.get(tx, vault_id)
        account = accounts.get(tx, vault.account_id) if vault and vault.account_id else None
    if not (vault and account and access.is_member(runtime.settings, account)):
        return None
    waits = []
    problems = []
    for page in pages:
        with runtime.database.transaction() as tx:  # What was taken stands, even if the page cannot be written.
            try:
                updater = PageUpdater(
                    tx, runtime.settings, runtime.signals, runtime.clock.now(), vault, account, runtime.features
                )
                waits.append(updater.update(page))
            except Missing:
                return None
            except OSError as error:
                problems.append(unwritable(page, error))
    if problems[:1] != [vault.problem] and (problems or vault.problem.startswith(_UNWRITABLE)):
        log.warning("vault.pages vault=%d %s", vault.id, "".join(problems[:1]) or "They can be kept again.")
        with runtime.database.transaction() as tx:
            store.note_problem(tx, vault, "".join(problems[:1]))
    wait = min(filter(None, waits), default=None)
    return runtime.clock.now() + timedelta(seconds=wait) if wait else None


def unwritable(page: str, error: OSError) -> str:
    return f"{_UNWRITABLE} {AGENDA}/{page}.md ({error.strerror})."


@dataclass(frozen=True)
class PageUpdater(PageVisit):
    features: Features

    def update(self, name: str, *, is_asked: bool = False) -> float | None:
        """Update a page, and return the seconds to wait if it could not be finished.

        Whoever asks for it has finished typing.
        """
        tx = self.tx
        settings = self.settings
        vault = self.vault
        account = self.account
        now = self.now
        folder.check_present(vault.root)
        path = f"{AGENDA}/{name}.md"
        try:
            before = folder.read(vault.root, path, settings.attachments.largest)
            saved_at = (vault.root / path).lstat().st_mtime
        except FileNotFoundError:
            before, saved_at = None, 0
        # A file's times are the real clock's. One that a faster clock has stamped is taken as settled.
        page = Page(before or b"")
        age = math.inf if is_asked else abs(time.time() - saved_at)
        wait = None
        if name in ("Inbox", "Exchange") and age < settings.vault.settled and page.theirs.strip():
            return settings.vault.settled - age
        if before and (here := _chat_of(tx, account, now)):
            written_at = now - timedelta(seconds=max(time.time() - saved_at, 0))
            taker = CaptureReader(tx, settings, self.signals, now, vault, account, here, written_at)
            if name == "Agenda":
                taker.ticks(page, saved_at)
            elif name == "Exchange":
                taker.answers(page)
            elif name == "Inbox" and taker.lines(page, is_last_settled=age >= settings.vault.settled_last):
                wait = max(settings.vault.settled_last - age, _SOON)
        # Or a box that was just ticked would be written back empty.
        if name in ("Agenda", "Inbox", "Exchange") and captures.are_pending(tx, account):
            return _SOON
        pages = Pages(
            tx, self.features, settings, vault, chats.private_audience(tx, account.id), account.zone(settings), now
        )
        with speaking(ENGLISH):  # The pages are a stored format, and are read back.
            after = page.rewritten(pages.lines(name))
        if after == before or (wait and name == "Inbox") or saving.save(vault.root, path, before, after):
            return wait
        return _SOON


def _chat_of(tx: Tx, account: Account, now: datetime) -> Conversation | None:
    """Return the chat in which what is captured is set.

    A reminder finds its way from a closed terminal to the home chat.
    """
    if chat := chats.private_of(tx, account.id):
        return chat
    return (
        chats.ensure(tx, Place(TERMINAL, account.address, is_room=False), account, now)
        if account.platform == TERMINAL
        else None
    )

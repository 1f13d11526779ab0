"""Imports the files that are dropped in a vault's Migration folder. Each is read once, and left where it is."""

import logging
import time
from datetime import datetime, timedelta
from pathlib import Path

from core.base.errors import Fault
from core.base.text import pluralize
from core.chat.files import documents
from core.chat.files.documents import PASSAGE_LENGTH
from core.chat.files.errors import Unreadable
from core.db import scheduled_jobs
from core.db.database import Outage, Tx
from core.db.runtime import Runtime
from core.features.personal_data.importers import whatsapp
from core.features.personal_data.importers.files import files_at
from core.features.personal_data.importing import import_history
from core.features.vault import captures, folder, store
from core.features.vault.folder import MIGRATION, Missing
from core.features.vault.store import Vault
from core.memory import index, tombstones
from core.memory.knowledge import Knowledge
from core.people import access, accounts
from core.people.accounts import Account

log = logging.getLogger(__name__)

_HISTORIES = (".json", ".jsonl", ".zip")


def take(runtime: Runtime, vault_id: int) -> datetime | None:
    """Import the dropped files, and return when to come back if one is still being copied."""
    settings = runtime.settings
    now = runtime.clock.now()
    again_at = None
    with runtime.database.transaction() as tx:
        vault = store.get(tx, vault_id)
        account = accounts.get(tx, vault.account_id) if vault and vault.account_id else None
    if not (settings.vault_migration and vault and account and access.is_member(settings, account)):
        return None
    try:
        stamps = folder.list_files(vault.root, within=MIGRATION).stamps
    except Missing:
        return None
    for path, stamp in sorted(stamps.items()):
        size, modified, changed = stamp.split()
        if abs(time.time() - int(changed) / 1e9) < settings.vault.settled:
            again_at = now + timedelta(seconds=settings.vault.settled)
            continue
        with runtime.database.transaction() as tx:
            if capture_id := captures.record(tx, vault, "file", captures.key_of(path, size, modified), now):
                name = path.removeprefix(f"{MIGRATION}/")
                try:
                    with tx.savepoint():
                        receipt = f"Imported {name}: {_import(tx, runtime, vault, account, path)}"
                except (Fault, Unreadable, OSError) as error:
                    receipt = f"Could not import {name}: {getattr(error, 'strerror', None) or error}"
                except Outage:
                    raise
                except Exception:  # Or it would be tried for ever, and hold up the pages.
                    log.exception("vault.crashed vault=%d file=%r", vault.id, path)
                    receipt = f"Could not import {name}. The fault is in my log."
                captures.settle(tx, capture_id, receipt.replace(f"{vault.root}/", ""))
    return again_at


def _import(tx: Tx, runtime: Runtime, vault: Vault, account: Account, path: str) -> str:
    settings = runtime.settings
    now = runtime.clock.now()
    tx.lift_timeouts()
    scheduled_jobs.plan(tx, index.JOB_KIND, account.scope_id, now)
    if _is_history(vault.root / path):
        outcome = import_history(tx, account, vault.root / path, account.zone(settings), now)
        return " ".join([f"{pluralize(outcome.messages.imported, 'message')}.", *outcome.remarks])
    text = documents.read(folder.read(vault.root, path, settings.attachments.largest), path, settings.attachments)
    knowledge = Knowledge.of_scope(tx, account.scope_id, now)
    known = tombstones.of(tx, [account.scope_id]) | {tombstones.digest(note.text) for note in knowledge.current("note")}
    parts = {tombstones.digest(part): part.strip() for part in documents.passages(text, PASSAGE_LENGTH)}
    fresh = [part for digest, part in parts.items() if digest not in known]
    for part in fresh:
        knowledge.add("note", part, [], origin="outside", title=path.rpartition("/")[2])
    return f"{pluralize(len(fresh), 'note')}."


def _is_history(path: Path) -> bool:
    """Return whether it is a chat history.

    A text file is notes, unless it is a WhatsApp chat by both name and content: a diary or a log can look alike.
    """
    if path.suffix.lower() != ".txt":
        return path.suffix.lower() in _HISTORIES
    if not any(word in path.name.lower() for word in ("whatsapp", "_chat")):
        return False
    with files_at(path) as files:
        return any(map(whatsapp.is_chat, files))

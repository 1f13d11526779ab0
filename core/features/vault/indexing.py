"""Brings a vault's index into step with its folder. Only files whose size or times have changed are read."""

import errno
import hashlib
import logging
import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from core.chat.files import documents
from core.chat.files.documents import PASSAGE_LENGTH
from core.chat.files.errors import Empty, Unreadable
from core.db import scheduled_jobs
from core.db.database import Outage, Tx
from core.db.runtime import Runtime
from core.features.vault import folder, notes, store, templates
from core.features.vault.blocks import without_block
from core.features.vault.folder import Missing
from core.features.vault.notes import Note
from core.features.vault.store import Vault
from core.memory import index, tombstones

log = logging.getLogger(__name__)

_ENOUGH_TO_MISLEAD_THE_PLANNER = 1000
_TEMPLATE = " template"  # Ends a template's stamp, so that a note is read again when it becomes one or ceases to.
_LASTING = (errno.EFBIG, errno.EACCES, errno.EPERM, errno.EINVAL, errno.ELOOP)  # Until the file's stamp changes.

_FILES_AT_ONCE = 200  # in one transaction


@dataclass
class ScanCounts:
    read: int = 0
    renamed: int = 0
    removed: int = 0
    unchanged: int = 0
    skipped: dict[str, str] = field(default_factory=dict)
    missing: str = ""


@dataclass(frozen=True)
class _Known:
    id: int
    path: str
    stamp: str
    digest: bytes
    problem: str


@dataclass(frozen=True)
class _File:
    path: str
    stamp: str
    digest: bytes
    note: Note
    passages: list[str]
    problem: str


def scan(runtime: Runtime, vault: Vault, on_progress: Callable[[int, int], None] = lambda *_: None) -> ScanCounts:
    """Index what has changed.

    Two at once do no harm: each file is stored whole, with the stamp that it had before it was read.
    """
    with runtime.database.transaction() as tx:  # Before the listing, or what another scan adds would seem gone.
        sql = "SELECT id, path, stamp, digest, problem FROM vault_files WHERE vault_id = %(id)s"
        known = {each.path: each for each in tx.all(_Known, sql, id=vault.id)}
    try:
        listing = folder.list_files(vault.root, is_source=vault.account_id is None)
        if known and known.keys() != listing.stamps.keys():  # A file that moved meanwhile was seen twice, or never.
            listing = folder.list_files(vault.root, is_source=vault.account_id is None)
    except Missing as missing:
        with runtime.database.transaction() as tx:
            store.note_problem(tx, vault, f"The folder is missing ({str(missing).lower()}). Its index is kept.")
        return ScanCounts(missing=str(missing))
    if vault.problem.startswith("The folder is missing"):
        with runtime.database.transaction() as tx:
            store.note_problem(tx, vault, "")
    named = templates.of_vault(vault.root)
    listing.stamps |= {path: stamp + _TEMPLATE for path, stamp in listing.stamps.items() if path in named}
    changed = sorted(path for path, stamp in listing.stamps.items() if path not in known or known[path].stamp != stamp)
    gone = [
        each
        for path, each in known.items()
        if path not in listing.stamps and not path.startswith(tuple(listing.closed))
    ]
    tally = ScanCounts(unchanged=len(listing.stamps) - len(changed), skipped=listing.skipped)
    tally.skipped |= {
        path: each.problem for path, each in known.items() if each.problem and listing.stamps.get(path) == each.stamp
    }
    for start in range(0, len(changed), _FILES_AT_ONCE):
        files = []
        for path in changed[start : start + _FILES_AT_ONCE]:
            try:
                files.append(_read(runtime, vault, path, listing.stamps[path]))
            except OSError as error:  # Its index stands, and the next scan tries again.
                tally.skipped[path] = _cause(error)
        with runtime.database.transaction() as tx:
            if not _lock(tx, vault):
                return tally
            _store(tx, vault, files, gone=gone, tally=tally, now=runtime.clock.now())
        on_progress(min(start + _FILES_AT_ONCE, len(changed)), len(changed))
    with runtime.database.transaction() as tx:
        if gone and _lock(tx, vault):
            sql = "DELETE FROM vault_files WHERE id = ANY(%(ids)s) AND path = ANY(%(paths)s)"
            tally.removed = tx.run(sql, ids=[each.id for each in gone], paths=[each.path for each in gone])
        if tally.read >= _ENOUGH_TO_MISLEAD_THE_PLANNER:
            tx.lift_timeouts()
            tx.run("ANALYZE (SKIP_LOCKED) memories, vault_files, vault_entries")
        if changed or gone:
            store.plan_page_update(tx, vault, runtime.clock.now())
    return tally


def reread_incomplete(runtime: Runtime, vault_id: int) -> None:
    """Read again any file of which a passage has been forgotten."""
    with runtime.database.transaction() as tx:
        is_torn = tx.run("SELECT FROM vault_files WHERE vault_id = %(id)s AND stamp = '' LIMIT 1", id=vault_id)
        vault = store.get(tx, vault_id)
    if vault and is_torn:
        scan(runtime, vault)


def rebuild(runtime: Runtime, vault: Vault, on_progress: Callable[[int, int], None] = lambda *_: None) -> ScanCounts:
    """Index a vault afresh. The index of a folder that is missing is not thrown away."""
    with suppress(Missing), runtime.database.transaction() as tx:
        folder.check_present(vault.root)
        _lock(tx, vault)
        tx.run("DELETE FROM vault_files WHERE vault_id = %(id)s", id=vault.id)
    return scan(runtime, vault, on_progress)


def _lock(tx: Tx, vault: Vault) -> bool:
    """Lock a vault's index, and return False if the vault has been removed meanwhile."""
    tx.lift_timeouts()
    tx.lock(f"index:{vault.id}")
    return bool(tx.run("SELECT FROM vaults WHERE id = %(id)s FOR KEY SHARE", id=vault.id))


def _read(runtime: Runtime, vault: Vault, path: str, stamp: str) -> _File:
    """Read a file into passages. Raises OSError for a fault that may pass, as when a share drops."""
    tuning = runtime.settings.attachments
    data = b""
    text = ""
    problem = ""
    note = notes.read(path, "")
    try:
        data = folder.read(vault.root, path, tuning.largest)
        digest = hashlib.sha256(data).digest()
        if path.lower().endswith(".pdf") and (stored := _stored_passages(runtime, vault, digest)) is not None:
            return _File(path, stamp, digest, note, stored, "")
        text = documents.read(data, path, tuning)
        text = without_block(text) if vault.account_id else text  # A sync program's conflict copy of a page.
        note = notes.read(path, text, is_template=stamp.endswith(_TEMPLATE))
    except OSError as error:
        if error.errno not in _LASTING:
            raise
        problem = _cause(error)
    except Unreadable as error:
        problem = "" if isinstance(error, Empty) else str(error)
    except Outage:
        raise
    except Exception:  # One strange file must not keep the rest out.
        log.exception("vault.crashed vault=%d file=%r", vault.id, path)
        text, problem = "", "I could not make sense of it"
    if problem:
        log.warning("vault.skipped vault=%d file=%r %s", vault.id, path, problem)
    passages = list(dict.fromkeys(documents.passages(text, PASSAGE_LENGTH))) if text else []
    return _File(path, stamp, hashlib.sha256(data).digest(), note, passages, problem)


def _stored_passages(runtime: Runtime, vault: Vault, digest: bytes) -> list[str] | None:
    """Return the passages of a file with these very bytes, if one is in the index.

    Another version of the PDF reader may cut the same text in other places, and so bring a forgotten passage back.
    """
    with runtime.database.transaction() as tx:
        stored: list[list[str]] = tx.column(
            """
            SELECT ARRAY(SELECT text FROM memories WHERE file_id = f.id ORDER BY place) FROM vault_files f
            WHERE vault_id = %(id)s AND digest = %(digest)s AND problem = '' LIMIT 1
            """,
            id=vault.id,
            digest=digest,
        )
    return stored[0] if stored else None


def _cause(error: OSError) -> str:
    return (error.strerror or "it cannot be read").lower().replace(" mb", " MB")


def _without_forgotten(file: _File, forgotten: set[bytes]) -> _File:
    """Return it without the forgotten passages, and so without their tasks, tags and title."""
    kept = [passage for passage in file.passages if tombstones.digest(passage) not in forgotten]
    if kept == file.passages:
        return file
    note = notes.read(file.path, "".join(kept), is_template=file.stamp.endswith(_TEMPLATE))
    return replace(file, passages=kept, note=note)


def _store(
    tx: Tx, vault: Vault, files: Sequence[_File], *, gone: list[_Known], tally: ScanCounts, now: datetime
) -> None:
    """Store what a scan found. A passage that is still there keeps its row, and so its vector and its uses."""
    forgotten = tombstones.of(tx, [vault.scope_id])
    by_digest = {each.digest: each for each in gone}
    files = [_without_forgotten(file, forgotten) for file in files] if forgotten else files
    for file in files:
        if (was := by_digest.pop(file.digest, None)) and _rename(tx, vault, was, file.path):
            gone.remove(was)
            tally.renamed += 1
        else:
            tally.read += not file.problem
        tally.skipped |= {file.path: file.problem} if file.problem else {}
    wanted = {(file.path, passage): (file, place) for file in files for place, passage in enumerate(file.passages)}
    old = tx.all(
        _Passage,
        """
        SELECT m.id, f.path, m.text FROM vault_files f JOIN memories m ON m.file_id = f.id
        WHERE f.vault_id = %(id)s AND f.path = ANY(%(paths)s)
        """,
        id=vault.id,
        paths=[file.path for file in files],
    )
    places = {each.id: found[1] for each in old if (found := wanted.pop((each.path, each.text), None))}
    tx.run("DELETE FROM memories WHERE id = ANY(%(ids)s)", ids=[each.id for each in old if each.id not in places])
    ids = {file.path: _upsert(tx, vault, file, now) for file in files}  # After that deletion, which blanks their rows.
    tx.run(
        """
        UPDATE memories m SET place = moved.place
        FROM unnest(%(ids)s::bigint[], %(places)s::integer[]) moved (id, place)
        WHERE m.id = moved.id AND m.place <> moved.place
        """,
        ids=list(places),
        places=list(places.values()),
    )
    origin = "outside" if vault.account_id else "bethink"  # A note may hold a clipped page, or anyone's words.
    tx.copy(
        "memories (kind, scope_id, origin, file_id, place, title, text, at)",
        (
            ("document", vault.scope_id, origin, ids[path], place, _normalised(path), text, _modified_at(file, now))
            for (path, text), (file, place) in wanted.items()
        ),
    )
    tx.run("DELETE FROM vault_entries WHERE file_id = ANY(%(ids)s)", ids=list(ids.values()))
    tx.copy(
        "vault_entries (file_id, text, day, time, is_task, priority)",
        ((ids[file.path], *vars(entry).values()) for file in files for entry in file.note.entries),
    )
    if wanted:
        scheduled_jobs.plan(tx, index.JOB_KIND, vault.scope_id, now)


@dataclass(frozen=True)
class _Passage:
    id: int
    path: str
    text: str


def _normalised(path: str) -> str:
    """Return the path in NFC, since macOS spells accents apart from their letters."""
    return unicodedata.normalize("NFC", path)


def _modified_at(file: _File, now: datetime) -> datetime:
    return datetime.fromtimestamp(min(max(int(file.stamp.split()[1]) / 1e9, 0), now.timestamp()), UTC)


def _rename(tx: Tx, vault: Vault, was: _Known, path: str) -> bool:
    renamed = tx.run(
        """
        UPDATE vault_files SET path = %(path)s WHERE id = %(id)s AND path = %(old)s
        AND NOT EXISTS (SELECT FROM vault_files WHERE vault_id = %(vault_id)s AND path = %(path)s)
        """,
        id=was.id,
        old=was.path,
        path=path,
        vault_id=vault.id,
    )
    if renamed:
        tx.run("UPDATE memories SET title = %(title)s WHERE file_id = %(id)s", title=_normalised(path), id=was.id)
    return bool(renamed)


def _upsert(tx: Tx, vault: Vault, file: _File, now: datetime) -> int:
    note = file.note
    names = re.sub(r"[\W_]+", " ", " ".join([_normalised(file.path), note.title, *note.aliases, *note.tags]))
    file_id: int = tx.value(
        """
        INSERT INTO vault_files AS f (vault_id, path, stamp, digest, title, names, tags, links, problem, modified_at)
        VALUES (%(id)s, %(path)s, %(stamp)s, %(digest)s, %(title)s,
                terms_of(%(names)s) || coalesce(stems_of(%(names)s), ''), %(tags)s, %(links)s,
                %(problem)s, %(at)s)
        ON CONFLICT (vault_id, path) DO UPDATE SET (stamp, digest, title, names, tags, links, problem, modified_at) = (
            excluded.stamp, excluded.digest, excluded.title, excluded.names, excluded.tags, excluded.links,
            excluded.problem, excluded.modified_at
        ) RETURNING id
        """,
        id=vault.id,
        path=file.path,
        stamp=file.stamp,
        digest=file.digest,
        title=note.title,
        names=names,
        tags=list(note.tags),
        links=list(note.links),
        problem=file.problem,
        at=_modified_at(file, now),
    )
    return file_id

"""What a person has written or ticked in a page becomes an inbox event, once."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from core.base.events import Message, Sender
from core.base.ids import AccountId, MessageId
from core.base.signals import Signals
from core.base.text import one_line, storable
from core.chat import inbox, transcript
from core.chat.chats import Conversation
from core.config.settings import Settings
from core.db.database import Tx
from core.features.vault import inbox_lines, notes
from core.features.vault.blocks import Page
from core.features.vault.store import Vault
from core.people.accounts import Account

Kind = Literal["line", "answer", "tick", "untick", "file"]

_BACK_WITHIN = timedelta(minutes=10)  # A line that is back within this was cut and pasted, undone, or lost in a sync.
_LINES_AT_ONCE = 100  # taken in one pass
_REWORDED = 0.9  # how alike a new line must be to one that has gone, to take its place


@dataclass(frozen=True)
class Capture:
    id: int
    vault_id: int
    account_id: AccountId
    kind: Kind
    key: bytes
    subject: str
    message_id: MessageId | None
    receipt: str
    made: list[str]
    is_ticked: bool
    at: datetime
    gone_at: datetime | None


def key_of(*parts: object) -> bytes:
    return hashlib.sha256(repr(parts).encode()).digest()


def get(tx: Tx, capture_id: int) -> Capture | None:
    return tx.first(Capture, "SELECT * FROM captures WHERE id = %(id)s AND vault_id IS NOT NULL", id=capture_id)


def note_made(tx: Tx, capture_id: int, made: Sequence[str]) -> None:
    tx.run("UPDATE captures SET made = %(made)s::text[] WHERE id = %(id)s", made=list(made), id=capture_id)


def made_by(tx: Tx, message_id: int) -> list[str]:
    return tx.column("SELECT unnest(made) FROM captures WHERE message_id = %(id)s", id=message_id)


def prune(tx: Tx, before: datetime) -> None:
    tx.run("DELETE FROM captures WHERE kind IN ('tick', 'untick') AND at < %(at)s OR gone_at < %(at)s", at=before)


def settle(tx: Tx, capture_id: int, receipt: str) -> None:
    tx.run("UPDATE captures SET receipt = %(receipt)s WHERE id = %(id)s", receipt=one_line(receipt, 300), id=capture_id)


def receipts(tx: Tx, vault: Vault, kinds: Sequence[Kind], since: datetime, most: int) -> list[str]:
    return tx.column(
        """
        SELECT receipt FROM captures WHERE vault_id = %(id)s AND kind = ANY(%(kinds)s::capture_kind[])
        AND receipt <> '' AND at > %(since)s ORDER BY id DESC LIMIT %(most)s
        """,
        id=vault.id,
        kinds=list(kinds),
        since=since,
        most=most,
    )


def are_pending(tx: Tx, account: Account) -> bool:
    return bool(
        tx.run("SELECT FROM inbox WHERE account_id = %(id)s AND kind = 'capture' AND NOT finished", id=account.id)
    )


def record(tx: Tx, vault: Vault, kind: Kind, key: bytes, now: datetime, *, subject: str = "") -> int | None:
    """Record a capture, or return None if it was taken before, if only from a vault that has since been removed."""
    names = {"id": vault.id, "account_id": vault.account_id, "kind": kind, "key": key}
    tx.run(
        """
        UPDATE captures SET vault_id = %(id)s, gone_at = NULL WHERE id = (
            SELECT max(id) FROM captures
            WHERE vault_id IS NULL AND (account_id, kind, key) = (%(account_id)s, %(kind)s, %(key)s)
        ) AND NOT EXISTS (SELECT FROM captures WHERE (vault_id, kind, key) = (%(id)s, %(kind)s, %(key)s))
        """,
        **names,
    )
    capture_id: int | None = tx.value(
        """
        INSERT INTO captures (vault_id, account_id, kind, key, subject, at)
        VALUES (%(id)s, %(account_id)s, %(kind)s, %(key)s, %(subject)s, %(now)s) ON CONFLICT DO NOTHING RETURNING id
        """,
        **names,
        subject=subject,
        now=now,
    )
    return capture_id


@dataclass(frozen=True)
class PageVisit:
    """One transaction's work on the pages of a person's vault."""

    tx: Tx
    settings: Settings
    signals: Signals
    now: datetime
    vault: Vault
    account: Account


@dataclass(frozen=True)
class CaptureReader(PageVisit):
    conversation: Conversation
    written_at: datetime
    """Relative times count from when the page was saved."""

    def _take(self, kind: Kind, key: bytes, text: str = "", subject: str = "") -> None:
        tx, here, now = self.tx, self.conversation, self.now
        if not (capture_id := record(tx, self.vault, kind, key, now, subject=subject)):
            return
        sender = Sender(self.account.address, self.account.name)
        message = Message(
            key=f"capture:{capture_id}",
            place=here.place,
            sender=sender,
            platform_id="",
            sent_at=self.written_at,
            text=text,
        )
        message_id = transcript.add_incoming(tx, here, self.account.id, message, searchable=False) if text else None
        tx.run(
            "UPDATE captures SET message_id = %(message_id)s WHERE id = %(id)s", message_id=message_id, id=capture_id
        )
        inbox.add(
            tx,
            message,
            "capture",
            here.id,
            self.account.id,
            now=now,
            lane="quick",
            message_id=message_id,
            subject=capture_id,
        )
        tx.when_committed.append(lambda: self.signals.wake(here.id, "quick"))

    def ticks(self, page: Page, saved: object) -> None:
        """Take the boxes that have changed. `saved` tells one saving of the page from the next."""
        for found in page.found:
            subject, _, was = found.ref.rpartition(".")
            if was in ("0", "1") and found.is_ticked != (was == "1"):
                self._take("tick" if found.is_ticked else "untick", key_of(subject, saved), subject=subject)

    def answers(self, page: Page) -> None:
        for found in page.found:
            lines = (inbox_lines.split(line)[1] for line in found.below)
            if text := re.sub(r"^(answer|a):\s*", "", " ".join(filter(None, lines)), flags=re.IGNORECASE):
                self._take("answer", key_of(found.ref, text), text, found.ref)

    def lines(self, page: Page, *, is_last_settled: bool) -> bool:
        """Take the new lines, each once for as long as it stays, and return whether some are left for later."""
        tx, now = self.tx, self.now
        written = {}
        seen = Counter[str]()
        lines = [*map(inbox_lines.split, notes.prose(notes.COMMENT.sub("", storable(page.theirs))))]
        for box, text in lines:
            if inbox_lines.has_content(text):
                seen[text] += 1
                written[key_of(text, seen[text])] = (box, text)
        ours = "vault_id = %(id)s AND kind = 'line'"
        tx.run(
            f"DELETE FROM captures WHERE {ours} AND gone_at < %(at)s",
            id=self.vault.id,
            at=now - _BACK_WITHIN,
        )
        taken = {each.key: each for each in tx.all(Capture, f"SELECT * FROM captures WHERE {ours}", id=self.vault.id)}
        fresh = [(key, box, text) for key, (box, text) in written.items() if key not in taken and box in (None, " ")]
        if is_unfinished := bool(fresh and fresh[-1][2] == lines[-1][1] and not is_last_settled):
            fresh.pop()
        gone = [each for key, each in taken.items() if key not in written and not each.gone_at]
        own = [inbox_lines.HOW, *receipts(tx, self.vault, ("line", "file"), now - timedelta(days=8), 1000)]
        for key, box, text in fresh[:_LINES_AT_ONCE]:
            if any(_is_copy(text, line) for line in own):
                record(tx, self.vault, "line", key, now)
            else:
                self._take("line", key, ("[ ] " if box else "") + text, str(self._reworded(text, gone) or ""))
        for key in written.keys() & taken.keys():
            self._follow_box(taken[key], is_ticked=written[key][0] in ("x", "X"))
        if not is_unfinished:
            tx.run(
                f"""
                UPDATE captures SET gone_at = CASE WHEN gone_at IS NULL THEN %(now)s END
                WHERE {ours} AND (gone_at IS NULL) = (key <> ALL(%(keys)s::bytea[]))
                """,
                id=self.vault.id,
                keys=list(written),
                now=now,
            )
        return is_unfinished or len(fresh) > _LINES_AT_ONCE

    def _follow_box(self, line: Capture, *, is_ticked: bool) -> None:
        """Tick or untick whatever a line made, as its own box has changed."""
        if line.made and is_ticked != line.is_ticked:
            self.tx.run("UPDATE captures SET is_ticked = %(to)s WHERE id = %(id)s", to=is_ticked, id=line.id)
            for subject in line.made:
                self._take("tick" if is_ticked else "untick", key_of(subject, self.written_at), subject=subject)

    def _reworded(self, text: str, gone: list[Capture]) -> MessageId | None:
        """Find a line that has gone in the same saving, and that this one is a longer or corrected form of."""
        for line in gone:
            before = self.tx.value("SELECT text FROM messages WHERE id = %(id)s", id=line.message_id)
            if before and inbox_lines.rewords(before.removeprefix("[ ] "), text, _REWORDED):
                gone.remove(line)
                # Under another key, so that the earlier wording is new again if they go back to it.
                self.tx.run(
                    "UPDATE captures SET key = %(key)s, receipt = '' WHERE id = %(id)s", key=key_of(line.id), id=line.id
                )
                return line.message_id
        return None


def _is_copy(text: str, own: str) -> bool:
    """Return whether it is a copy of Bethink's own line.

    Bethink's own line looks like the person's once it has been touched, or its marker deleted.
    """
    said, arrow, _ = own.partition(" → ")
    return text.startswith((f"{said} → ", f"{said} ? ") if arrow else own[:40])

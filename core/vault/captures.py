"""What a person has written or ticked in a page becomes an inbox event, once."""

import difflib
import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from core.database import Tx
from core.delivery import inbox, transcript
from core.delivery.chats import Conversation
from core.events import Message, Sender
from core.ids import MessageId
from core.install import Install
from core.people.accounts import Account
from core.text import one_line, storable
from core.vault import notes
from core.vault.blocks import Page
from core.vault.store import Vault

Kind = Literal["line", "answer", "tick", "untick", "file"]

_NOT_A_THING = re.compile(r"#+ |[\W_]*$|!\[|\|")
_COMMENT = re.compile(r"<!--.*?-->|%%.*?%%", re.DOTALL)


@dataclass(frozen=True)
class Capture:
    id: int
    vault_id: int
    kind: Kind
    key: bytes
    subject: str
    message_id: MessageId | None
    receipt: str
    at: datetime


def key_of(*parts: object) -> bytes:
    return hashlib.sha256(repr(parts).encode()).digest()


def get(tx: Tx, capture_id: int) -> Capture | None:
    return tx.first(Capture, "SELECT * FROM captures WHERE id = %(id)s", id=capture_id)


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


def record(tx: Tx, vault: Vault, kind: Kind, key: bytes, now: datetime, subject: str = "") -> int | None:
    """None if it has been taken before."""
    capture_id: int | None = tx.value(
        """
        INSERT INTO captures (vault_id, kind, key, subject, at) VALUES (%(id)s, %(kind)s, %(key)s, %(subject)s, %(now)s)
        ON CONFLICT DO NOTHING RETURNING id
        """,
        id=vault.id,
        kind=kind,
        key=key,
        subject=subject,
        now=now,
    )
    return capture_id


@dataclass(frozen=True)
class Taker:
    tx: Tx
    install: Install
    vault: Vault
    account: Account
    conversation: Conversation
    written_at: datetime
    """Relative times count from when the page was saved."""

    def _take(self, kind: Kind, key: bytes, text: str = "", subject: str = "") -> None:
        tx, here, now = self.tx, self.conversation, self.install.clock.now()
        if not (capture_id := record(tx, self.vault, kind, key, now, subject)):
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
        message_id = transcript.hear(tx, here, self.account.id, message, searchable=False) if text else None
        tx.run(
            "UPDATE captures SET message_id = %(message_id)s WHERE id = %(id)s", message_id=message_id, id=capture_id
        )
        inbox.add(
            tx,
            message,
            "capture",
            here.id,
            self.account.id,
            now,
            lane="quick",
            message_id=message_id,
            subject=capture_id,
        )
        tx.when_committed.append(lambda: self.install.signals.wake(here.id, "quick"))

    def ticks(self, page: Page, saved: object) -> None:
        """`saved` tells one saving of the page from the next."""
        for found in page.found:
            subject, _, was = found.ref.rpartition(".")
            if was in ("0", "1") and found.is_ticked != (was == "1"):
                self._take("tick" if found.is_ticked else "untick", key_of(subject, saved), subject=subject)

    def answers(self, page: Page) -> None:
        for found in page.found:
            lines = (_split(line)[1] for line in found.below)
            if text := re.sub(r"^(answer|a):\s*", "", " ".join(filter(None, lines)), flags=re.IGNORECASE):
                self._take("answer", key_of(found.ref, text), text, found.ref)

    def lines(self, page: Page, *, is_last_settled: bool) -> bool:
        """A line is taken once for as long as it stays. Returns whether some are left for later."""
        tx, tuning, theirs = self.tx, self.install.settings.vault, storable(page.theirs)
        written, seen = {}, Counter[str]()
        lines = list(notes.prose(_COMMENT.sub("", theirs)))
        is_unfinished = bool(lines and lines[-1].strip()) and not is_last_settled
        for line in lines:
            box, text = _split(line)
            if not _NOT_A_THING.match(text):
                seen[text] += 1
                written[key_of(text, seen[text])] = (box, text)
        sql = "SELECT * FROM captures WHERE vault_id = %(id)s AND kind = 'line'"
        taken = {each.key: each for each in tx.all(Capture, sql, id=self.vault.id)}
        fresh = [(key, box, text) for key, (box, text) in written.items() if key not in taken and box in (None, " ")]
        if is_unfinished and fresh and fresh[-1][2] == _split(lines[-1])[1]:
            fresh.pop()
        else:
            is_unfinished = False
        gone = {each.message_id for key, each in taken.items() if key not in written and each.message_id}
        for key, box, text in fresh[: tuning.captures]:
            reworded = self._reworded(text, gone)
            self._take("line", key, "[ ] " * bool(box) + text, str(reworded or ""))
        if not is_unfinished:
            tx.run(
                "DELETE FROM captures WHERE vault_id = %(id)s AND kind = 'line' AND key <> ALL(%(keys)s::bytea[])",
                id=self.vault.id,
                keys=list(written),
            )
        return is_unfinished or len(fresh) > tuning.captures

    def _reworded(self, text: str, gone: set[MessageId]) -> MessageId | None:
        """A line that has gone in the same saving, and that this one is a longer or corrected form of."""
        for message_id in sorted(gone):
            before = self.tx.value("SELECT text FROM messages WHERE id = %(id)s", id=message_id).removeprefix("[ ] ")
            likeness = difflib.SequenceMatcher(None, before[:300], text[:300]).ratio()
            if text.startswith(before) or likeness >= self.install.settings.vault.reworded:
                gone.remove(message_id)
                return message_id
        return None


def _split(line: str) -> tuple[str | None, str]:
    """Its box, if it has one, and its words."""
    bullet = notes.BULLET.match(line)
    assert bullet
    return bullet["box"], " ".join(re.sub(r"✅ \S+\s*$", "", storable(line[bullet.end() :])).split())

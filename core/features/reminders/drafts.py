"""A request that Bethink has asked about. The asker's next message, or a button, completes it."""

from datetime import datetime, timedelta

from pydantic import BaseModel

from core.base.i18n import ENGLISH
from core.base.ids import AccountId, ChatId, ConversationId, MessageId, ReminderId
from core.db.database import Tx
from core.features.reminders.reading.parsed import ME, Lead
from core.language.time.recurrence import Timing
from core.language.wording import Verb


class Choice(BaseModel):
    verb: Verb
    among: tuple[ReminderId, ...]
    at: str = ""
    """The words that picked one time of each."""


class Draft(BaseModel):
    subject: str = ""
    quote: str = ""
    who: str = ME
    others: tuple[str, ...] = ()
    described: tuple[str, ...] = ()
    """Those among them who are not named, such as "my husband". The asker is reminded to tell them."""
    nag_every: timedelta | None = None
    is_prompt: bool = False
    moving: ReminderId | None = None
    """Set if it is a new time for a reminder that exists."""
    said: str = ""
    """What has been said of the time so far."""
    language: str = ENGLISH
    """The one that it was said in."""
    lead: Lead | None = None
    """With one, the time that is asked for is its event's."""
    readings: tuple[Timing, ...] = ()
    choice: Choice | None = None
    """Set if the question is which reminder to change. Then `said` is its new time, and `subject` its new text."""


_OWN = "conversation_id = %(conversation_id)s AND account_id = %(account_id)s"


def save(
    tx: Tx,
    conversation_id: ConversationId,
    account_id: AccountId,
    message_id: MessageId | None,
    *,
    draft: Draft,
    now: datetime,
) -> int:
    names = {"conversation_id": conversation_id, "account_id": account_id}
    tx.run(f"DELETE FROM reminder_drafts WHERE {_OWN}", **names)
    return int(
        tx.value(
            """
            INSERT INTO reminder_drafts (conversation_id, account_id, message_id, draft, asked_at)
            VALUES (%(conversation_id)s, %(account_id)s, %(message_id)s, %(draft)s, %(now)s) RETURNING id
            """,
            **names,
            message_id=message_id,
            draft=draft.model_dump_json(),
            now=now,
        )
    )


def take_awaited(tx: Tx, conversation_id: ConversationId, account_id: AccountId, since: datetime) -> Draft | None:
    """Take the draft that awaits an answer.

    It awaits one message only. Its buttons go on working until it is dropped.
    """
    stored = tx.value(
        f"""
        UPDATE reminder_drafts SET is_awaited = false WHERE {_OWN} AND is_awaited AND asked_at > %(since)s
        RETURNING draft::text
        """,
        conversation_id=conversation_id,
        account_id=account_id,
        since=since,
    )
    return Draft.model_validate_json(stored) if stored else None


def peek(tx: Tx, chat_id: ChatId, account_id: AccountId) -> Draft | None:
    """Return the draft that awaits an answer in any of a chat's threads, and leave it waiting."""
    stored = tx.value(
        """
        SELECT draft::text FROM reminder_drafts d JOIN conversations v ON v.id = d.conversation_id
        WHERE v.chat_id = %(chat_id)s AND d.account_id = %(account_id)s AND d.is_awaited ORDER BY d.id DESC LIMIT 1
        """,
        chat_id=chat_id,
        account_id=account_id,
    )
    return Draft.model_validate_json(stored) if stored else None


def drop(tx: Tx, conversation_id: ConversationId, account_id: AccountId, draft_id: int | None = None) -> Draft | None:
    stored = tx.value(
        f"DELETE FROM reminder_drafts WHERE {_OWN} AND id = coalesce(%(id)s, id) RETURNING draft::text",
        conversation_id=conversation_id,
        account_id=account_id,
        id=draft_id,
    )
    return Draft.model_validate_json(stored) if stored else None

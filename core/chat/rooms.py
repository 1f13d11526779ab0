"""Who is in a room, and what Bethink listens to there."""

from dataclasses import dataclass
from datetime import datetime

from core.base.ids import AccountId, ChatId, ConversationId
from core.db.database import Tx


@dataclass(frozen=True)
class MemberList:
    """A room, and the accounts of its platform that might be in it."""

    chat_id: ChatId
    address: str
    people: list[str]


def set_presence(tx: Tx, chat_id: ChatId, address: str, *, is_in: bool) -> None:
    """Record that someone is in a room, or has left it. Call it for members only."""
    if is_in:
        sql = "INSERT INTO room_members VALUES (%(address)s, %(chat_id)s) ON CONFLICT DO NOTHING"
    else:
        sql = "DELETE FROM room_members WHERE address = %(address)s AND chat_id = %(chat_id)s"
    tx.run(sql, address=address, chat_id=chat_id)


def has(tx: Tx, chat_id: ChatId, address: str) -> bool:
    sql = "SELECT FROM room_members WHERE address = %(address)s AND chat_id = %(chat_id)s"
    return bool(tx.run(sql, address=address, chat_id=chat_id))


def next_outdated(tx: Tx, platform: str, now: datetime, stale_before: datetime) -> MemberList | None:
    """Claim a room with lists or reminders, whose platform should be asked who is in it.

    Not every change is reported.
    """
    return tx.first(
        MemberList,
        """
        UPDATE chats SET roster_at = %(now)s WHERE id = (
            SELECT id FROM chats c WHERE platform = %(platform)s AND account_id IS NULL AND NOT closed
            AND coalesce(roster_at < %(before)s, true) AND (
                EXISTS (SELECT FROM lists WHERE scope_id = c.scope_id)
                OR EXISTS (SELECT FROM reminders WHERE scope_id = c.scope_id AND state = 'open' AND next_at IS NOT NULL)
            )
            LIMIT 1
        )
        RETURNING id AS chat_id, address, ARRAY(SELECT address FROM accounts WHERE platform = %(platform)s) AS people
        """,
        platform=platform,
        now=now,
        before=stale_before,
    )


def set_listening(tx: Tx, chat_id: ChatId, *, listening: bool) -> None:
    tx.run("UPDATE chats SET listening = %(listening)s WHERE id = %(id)s", listening=listening, id=chat_id)


def set_asker(tx: Tx, conversation_id: ConversationId, asker_id: AccountId | None) -> None:
    tx.run("UPDATE conversations SET asker_id = %(asker_id)s WHERE id = %(id)s", asker_id=asker_id, id=conversation_id)

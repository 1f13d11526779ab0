"""Who is in a room, and what Bethink heeds there."""

from core.database import Tx
from core.ids import AccountId, ChatId, ConversationId


def set_presence(tx: Tx, chat_id: ChatId, account_id: AccountId, *, is_in: bool) -> None:
    tx.run(
        "INSERT INTO room_members VALUES (%(account_id)s, %(chat_id)s) ON CONFLICT DO NOTHING"
        if is_in
        else "DELETE FROM room_members WHERE account_id = %(account_id)s AND chat_id = %(chat_id)s",
        account_id=account_id,
        chat_id=chat_id,
    )


def set_listening(tx: Tx, chat_id: ChatId, listening: bool) -> None:
    tx.run("UPDATE chats SET listening = %(listening)s WHERE id = %(id)s", listening=listening, id=chat_id)


def set_asker(tx: Tx, conversation_id: ConversationId, asker_id: AccountId | None) -> None:
    tx.run("UPDATE conversations SET asker_id = %(asker_id)s WHERE id = %(id)s", asker_id=asker_id, id=conversation_id)

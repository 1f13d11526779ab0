"""The chat of someone who has been erased. Its address is kept only until their goodbye has gone out."""

from core.base.ids import AccountId, ChatId, OutboxId
from core.db.database import Tx

_SCOPE = "(SELECT scope_id FROM accounts WHERE id = %(id)s)"


def is_parting(tx: Tx, chat_id: ChatId) -> bool:
    return bool(tx.run("SELECT FROM chats WHERE id = %(id)s AND is_parting", id=chat_id))


def is_goodbye_unsent(tx: Tx, account_id: AccountId) -> bool:
    sql = """
        SELECT FROM chats c JOIN conversations v ON v.chat_id = c.id JOIN outbox o ON o.conversation_id = v.id
        WHERE c.account_id = %(id)s AND c.is_parting AND o.state = 'pending'
    """
    return bool(tx.run(sql, id=account_id))


def after_sending(tx: Tx, outbox_id: OutboxId) -> None:
    """End the chat if this was its goodbye. The web chat has no address, and has yet to read what it was sent."""
    account_id = tx.value(
        """
        SELECT c.account_id FROM outbox o JOIN conversations v ON v.id = o.conversation_id
        JOIN chats c ON c.id = v.chat_id WHERE o.id = %(id)s AND c.is_parting AND c.platform <> 'web'
        """,
        id=outbox_id,
    )
    if account_id and not is_goodbye_unsent(tx, account_id):
        end(tx, account_id)


def end(tx: Tx, account_id: AccountId) -> None:
    """Remove the last of an erased account: the goodbye, the press that asked for it, and where it was sent."""
    for statement in (
        f"DELETE FROM messages WHERE scope_id = {_SCOPE} OR author_id = %(id)s",
        "DELETE FROM inbox WHERE account_id = %(id)s",
        "DELETE FROM usage WHERE account_id = %(id)s",  # Of a model's call that was under way.
        f"""
        UPDATE conversations SET link = '',
                                 thread = CASE WHEN thread = '' THEN '' ELSE gen_random_uuid()::text END
        WHERE chat_id IN (SELECT id FROM chats WHERE scope_id = {_SCOPE})
        """,
        f"""
        UPDATE chats SET address = '', retired = true, closed_at = 'epoch', is_parting = false
        WHERE scope_id = {_SCOPE}
        """,
    ):
        tx.run(statement, id=account_id)

"""Erases a person: at once all that they said and kept, and who they are as soon as they have been told."""

from datetime import datetime, timedelta

from core import errands
from core.database import Tx
from core.errands import Errand
from core.forgetting import erasure
from core.ids import AccountId, ChatId, ScopeId
from core.install import Install
from core.models.models import Models
from core.settings import Settings

ERRAND = "erase"
_GOODBYE = timedelta(seconds=1)

_THEIRS = (
    "briefs", "captures", "codes", "credentials", "deposits", "focuses", "link_requests", "nudges", "places",
    "reminder_drafts", "sightings", "tool_votes", "usage", "vaults",
)  # fmt: skip
_TEXTS = ("messages", "memories")
_SCOPE = "(SELECT scope_id FROM accounts WHERE id = %(id)s)"
_CHATS = f"(SELECT id FROM chats WHERE scope_id = {_SCOPE})"
_IF_LAST = """(
    SELECT person_id FROM accounts a WHERE id = %(id)s
    AND NOT EXISTS (SELECT FROM accounts WHERE person_id = a.person_id AND id <> a.id)
)"""


def erase(tx: Tx, settings: Settings, now: datetime, account_ids: list[AccountId], chat_id: ChatId) -> None:
    """What they added to a room's lists stays the room's."""
    for account_id in account_ids:
        messages = tx.column(f"SELECT id FROM messages WHERE scope_id = {_SCOPE} OR author_id = %(id)s", id=account_id)
        memories = tx.column(f"SELECT id FROM memories WHERE scope_id = {_SCOPE}", id=account_id)
        clear_spaces(
            tx, settings, now, tx.column("SELECT scope_id FROM spaces WHERE account_id = %(id)s", id=account_id)
        )
        erasure.erase(tx, settings, now, messages, memories)
        for statement in (
            "DELETE FROM reminders WHERE %(id)s IN (author_id, for_id)",
            "DELETE FROM tasks WHERE author_id = %(id)s",
            "DELETE FROM pins WHERE account_id = %(id)s",
            "DELETE FROM reminder_refusals WHERE account_id = %(id)s",
            *(f"DELETE FROM {table} WHERE scope_id = {_SCOPE}" for table in ("lists", "reflexes", "forgotten")),
            *(f"DELETE FROM {table} WHERE account_id = %(id)s" for table in _THEIRS),
        ):
            tx.run(statement, id=account_id)
        errands.plan(tx, ERRAND, account_id, now + _GOODBYE, chat_id)


def clear_spaces(tx: Tx, settings: Settings, now: datetime, scope_ids: list[ScopeId]) -> None:
    """With their names. A name that is used again gets a new scope."""
    if not scope_ids:
        return
    theirs = "scope_id = ANY(%(ids)s)"
    tx.run(f"DELETE FROM spaces WHERE {theirs}", ids=scope_ids)  # First, as it waits for a deposit that is under way.
    messages, memories = (tx.column(f"SELECT id FROM {table} WHERE {theirs}", ids=scope_ids) for table in _TEXTS)
    erasure.erase(tx, settings, now, messages, memories)
    for table in ("deposits", "forgotten"):
        tx.run(f"DELETE FROM {table} WHERE {theirs}", ids=scope_ids)
    _unname_threads(tx, f"(SELECT id FROM chats WHERE {theirs})", ids=scope_ids)


def _unname_threads(tx: Tx, chats: str, **params: object) -> None:
    """An import or a program names its conversations as it likes."""
    tx.run(f"UPDATE conversations SET thread = gen_random_uuid() WHERE thread <> '' AND chat_id IN {chats}", **params)


def run(install: Install, _: Models, errand: Errand) -> datetime | None:
    """The account's row stays, with no name or address, because rooms' lists refer to it."""
    with install.database.transaction() as tx:
        unsent = f"""
            SELECT FROM outbox o JOIN conversations v ON v.id = o.conversation_id
            WHERE v.chat_id IN {_CHATS} AND o.state = 'pending' AND o.created_at > %(since)s
        """
        if tx.run(unsent, id=errand.subject, since=install.clock.now() - timedelta(minutes=5)):
            return install.clock.now() + _GOODBYE
        if tx.run("SELECT FROM messages WHERE author_id = %(id)s LIMIT 1", id=errand.subject):
            return None  # They have written again, and so begun afresh.
        for statement in (
            f"DELETE FROM messages WHERE scope_id = {_SCOPE}",
            "DELETE FROM inbox WHERE account_id = %(id)s",
            *(
                f"DELETE FROM {table} WHERE person_id IN {_IF_LAST}"
                for table in ("rapports", "persona_changes", "context_events")
            ),
            "DELETE FROM account_links WHERE %(id)s IN (reader_id, source_id)",
            """
            DELETE FROM room_members m USING accounts a, chats c
            WHERE a.id = %(id)s AND m.address = a.address AND c.id = m.chat_id AND c.platform = a.platform
            """,
            f"UPDATE chats SET address = '', retired = true, closed_at = 'epoch' WHERE id IN {_CHATS}",
            f"UPDATE conversations SET link = '' WHERE chat_id IN {_CHATS}",
            """
            UPDATE people p SET timezone = NULL, home_chat_id = NULL FROM accounts a WHERE a.id = %(id)s
            AND p.id = a.person_id AND NOT EXISTS (SELECT FROM accounts WHERE person_id = p.id AND id <> a.id)
            """,
            """
            WITH nobody AS (INSERT INTO people (role, removed) VALUES ('member', true) RETURNING id)
            UPDATE accounts a SET person_id = nobody.id, name = 'someone', address = 'erased-' || a.id,
                                  admission = 'code', timezone = NULL, locale = NULL
            FROM nobody WHERE a.id = %(id)s
            """,
            f"DELETE FROM rapports WHERE person_id IN {_IF_LAST}",  # It came along from their other accounts.
        ):
            tx.run(statement, id=errand.subject)
        _unname_threads(tx, _CHATS, id=errand.subject)
    return None

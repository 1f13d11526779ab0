"""Erases a person, in one transaction. Only the address that their goodbye goes to outlasts it, until that is sent."""

from datetime import datetime, timedelta

from core.base.ids import AccountId, ChatId, ScopeId
from core.chat import farewell
from core.db import scheduled_jobs
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.db.tables import ByAccount, ByPerson, ByScope
from core.feature import Features
from core.llm.models import Models
from core.memory.forgetting import erasure

JOB_KIND = "erase"
_GOODBYE = timedelta(seconds=1)
_LONGEST_WAIT = timedelta(minutes=5)

_TEXTS = ("messages", "memories")
_SCOPE = "(SELECT scope_id FROM accounts WHERE id = %(id)s)"
_IF_LAST = """(
    SELECT person_id FROM accounts a WHERE id = %(id)s
    AND NOT EXISTS (SELECT FROM accounts WHERE person_id = a.person_id AND id <> a.id)
)"""


def erase(
    tx: Tx, features: Features, now: datetime, account_ids: list[AccountId], goodbye_in: ChatId | None = None
) -> None:
    """Erase all that is stored of these accounts.

    What they added to a room's lists stays the room's. Whatever they write next is a newcomer's.
    """
    for account_id in account_ids:
        _erase_words(tx, now, account_id)
        _delete_rows(tx, features, account_id)
    for account_id in account_ids:
        _erase_identity(tx, features, account_id)
        sql = "UPDATE chats SET is_parting = true WHERE id = %(chat_id)s AND account_id = %(id)s"
        if tx.run(sql, chat_id=goodbye_in, id=account_id):
            scheduled_jobs.plan(tx, JOB_KIND, account_id, now + _GOODBYE, goodbye_in)
        else:
            farewell.end(tx, account_id)


def _erase_words(tx: Tx, now: datetime, account_id: AccountId) -> None:
    messages = tx.column(f"SELECT id FROM messages WHERE scope_id = {_SCOPE} OR author_id = %(id)s", id=account_id)
    memories = tx.column(
        f"""
        SELECT id FROM memories m WHERE scope_id = {_SCOPE} OR author_id = %(id)s AND kind <> 'moment'
        AND NOT EXISTS (SELECT FROM sources WHERE (kind, id) = ('memory', m.id))
        """,
        id=account_id,
    )
    clear_spaces(tx, now, tx.column("SELECT scope_id FROM spaces WHERE account_id = %(id)s", id=account_id))
    erasure.erase(tx, now, messages, memories)


def _delete_rows(tx: Tx, features: Features, account_id: AccountId) -> None:
    """Delete what the tables declare to be the account's, or its scope's."""
    for table in features.tables.values():
        match table.owner:
            case ByAccount(columns):
                tx.run(f"DELETE FROM {table.name} WHERE %(id)s IN ({', '.join(columns)})", id=account_id)
            case ByScope():
                tx.run(f"DELETE FROM {table.name} WHERE scope_id = {_SCOPE}", id=account_id)


def _erase_identity(tx: Tx, features: Features, account_id: AccountId) -> None:
    """Erase who an account was. Its row stays, with no name or address, because rooms' lists refer to it."""
    for statement in (
        *(
            f"DELETE FROM {table.name} WHERE person_id IN {_IF_LAST}"
            for table in features.tables.values()
            if isinstance(table.owner, ByPerson)
        ),
        "DELETE FROM account_links WHERE %(id)s IN (reader_id, source_id)",
        """
        DELETE FROM room_members m USING accounts a, chats c
        WHERE a.id = %(id)s AND m.address = a.address AND c.id = m.chat_id AND c.platform = a.platform
        """,
        """
        DELETE FROM link_requests r USING accounts a
        WHERE a.id = %(id)s AND (r.platform, r.address) = (a.platform, a.address)
        """,
        f"UPDATE chats SET retired = true, written_languages = '{{}}' WHERE scope_id = {_SCOPE}",
        f"UPDATE people SET timezone = NULL, language = NULL, home_chat_id = NULL WHERE id IN {_IF_LAST}",
        """
        WITH nobody AS (INSERT INTO people (role, removed) VALUES ('member', true) RETURNING id)
        UPDATE accounts a SET person_id = nobody.id, name = 'someone', address = 'erased-' || a.id,
                              admission = 'code', timezone = NULL, locale = NULL
        FROM nobody WHERE a.id = %(id)s
        """,
        f"DELETE FROM rapports WHERE person_id IN {_IF_LAST}",  # It came along from their other accounts.
    ):
        tx.run(statement, id=account_id)


def clear_spaces(tx: Tx, now: datetime, scope_ids: list[ScopeId]) -> None:
    """Erase these spaces, with their names. A name that is used again gets a new scope."""
    if not scope_ids:
        return
    theirs = "scope_id = ANY(%(ids)s)"
    tx.run(f"DELETE FROM spaces WHERE {theirs}", ids=scope_ids)  # First, as it waits for a deposit that is under way.
    messages, memories = (tx.column(f"SELECT id FROM {table} WHERE {theirs}", ids=scope_ids) for table in _TEXTS)
    erasure.erase(tx, now, messages, memories)
    for table in ("deposits", "forgotten"):
        tx.run(f"DELETE FROM {table} WHERE {theirs}", ids=scope_ids)
    _unname_threads(tx, f"(SELECT id FROM chats WHERE {theirs})", ids=scope_ids)


def _unname_threads(tx: Tx, chats: str, **params: object) -> None:
    """Replace conversations' names with random ones. An import or a program names its conversations as it likes."""
    tx.run(f"UPDATE conversations SET thread = gen_random_uuid() WHERE thread <> '' AND chat_id IN {chats}", **params)


def run(runtime: Runtime, _: Models, job: ScheduledJob) -> datetime | None:
    """End a chat whose goodbye could not be sent, and an erasure that an earlier release had begun."""
    account_id = AccountId(job.subject)
    now = runtime.clock.now()
    with runtime.database.transaction() as tx:
        asked_at = tx.value("SELECT max(received_at) FROM inbox WHERE account_id = %(id)s", id=account_id)
        if asked_at and now - asked_at < _LONGEST_WAIT and farewell.is_goodbye_unsent(tx, account_id):
            return now + _GOODBYE
        if tx.run("SELECT FROM accounts WHERE id = %(id)s AND address <> 'erased-' || id", id=account_id):
            erase(tx, runtime.features, now, [account_id])
        farewell.end(tx, account_id)
    return None

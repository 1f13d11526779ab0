"""What is kept of a person besides their own chats' words: preferences, whereabouts, and records."""

from collections.abc import Sequence
from typing import TypeVar

from pydantic import JsonValue

from core.base import geohash
from core.base.ids import AccountId, ScopeId
from core.db.database import Tx
from core.features.personal_data.document import Location, Place, Preferences

AnyCell = TypeVar("AnyCell", Location, Place)

_THEIRS = "account_id = ANY(%(accounts)s)"
_PERSON = "person_id IN (SELECT person_id FROM accounts WHERE id = ANY(%(accounts)s))"
_IN_A_ROOM = "(SELECT min(platform || '/' || address) FROM chats WHERE scope_id = {} AND account_id IS NULL)"
_ELSEWHERE = "scope_id IN (SELECT id FROM scopes WHERE kind IN ('room', 'install'))"
_LABEL = "(SELECT name || ' (' || platform || ')' FROM accounts WHERE id = {})"

# Each is exported as it is selected. In a room's export `accounts` is empty, so only what is of its scope remains.
RECORDS = {
    "accounts": """
        SELECT platform, address, name, role, admission, is_guest, a.timezone, locale, ARRAY(
            SELECT platform || ':' || address FROM account_links JOIN accounts source ON source.id = source_id
            WHERE reader_id = a.id ORDER BY source.id
        ) AS reads
        FROM accounts a JOIN people p ON p.id = person_id WHERE a.id = ANY(%(accounts)s) ORDER BY a.id
    """,
    "chats": """
        SELECT platform, address, listening, closed, EXISTS (SELECT FROM people WHERE home_chat_id = c.id) AS is_home
        FROM chats c WHERE scope_id = ANY(%(scopes)s) ORDER BY id
    """,
    "rooms": """
        SELECT c.platform, c.address FROM accounts a JOIN room_members m USING (address)
        JOIN chats c ON c.id = m.chat_id AND c.platform = a.platform WHERE a.id = ANY(%(accounts)s) ORDER BY c.id
    """,
    "said_in_rooms": f"""
        SELECT {_IN_A_ROOM.format("m.scope_id")} AS room, at, text, attachments FROM messages m
        WHERE author_id = ANY(%(accounts)s) AND {_ELSEWHERE} ORDER BY id
    """,
    "kept_outside_your_chats": f"""
        SELECT coalesce({_IN_A_ROOM.format("kept.scope_id")}, 'everyone') AS kept_for, kind, text FROM (
            SELECT scope_id, author_id, kind::text, text FROM memories WHERE kind IN ('note', 'fact', 'trait', 'rule')
            UNION ALL SELECT scope_id, author_id, 'reminder', text FROM reminders
            UNION ALL SELECT scope_id, author_id, 'task', goal FROM tasks
            UNION ALL SELECT scope_id, i.author_id, 'list item', text FROM list_items i JOIN lists l ON l.id = list_id
        ) kept WHERE author_id = ANY(%(accounts)s) AND {_ELSEWHERE} ORDER BY 1, 2, 3
    """,
    "briefs": f"SELECT time, done_on AS last_sent_on FROM briefs WHERE {_THEIRS} ORDER BY account_id",
    "focus": f"SELECT subject, ends_at FROM focuses WHERE {_THEIRS} ORDER BY account_id",
    "persona_changes": f"SELECT at, cause, persona FROM persona_changes WHERE {_PERSON} ORDER BY at",
    "context": f"SELECT heard_at, context FROM rapports WHERE {_PERSON}",
    "context_changes": f"SELECT at, changes FROM context_events WHERE {_PERSON} ORDER BY at",
    "habits": f"SELECT hours AS messages_by_hour, weekdays AS messages_by_weekday FROM habits WHERE {_THEIRS}",
    "nudges": f"""
        SELECT n.kind, coalesce(m.text, o.title, t.goal) AS about, day, time, n.state, sent_at, response, responded_at,
               ARRAY(SELECT reason FROM nudge_verdicts WHERE nudge_id = n.id ORDER BY id) AS verdicts
        FROM nudges n LEFT JOIN memories m ON m.id = memory_id LEFT JOIN moments o ON o.id = moment_id
        LEFT JOIN tasks t ON t.id = task_id WHERE {_THEIRS} ORDER BY n.id
    """,
    "curiosity": f"""
        SELECT text, tries, tried_at, is_open FROM curiosity_threads JOIN memories m ON m.id = memory_id
        WHERE {_THEIRS} ORDER BY m.id
    """,
    "proposed_plans": """
        SELECT text, steps FROM thought_plans JOIN memories m ON m.id = memory_id
        WHERE scope_id = ANY(%(scopes)s) ORDER BY m.id
    """,
    "usage": f"""
        SELECT at, role, prompt_tokens, completion_tokens, estimated FROM usage WHERE {_THEIRS} ORDER BY at
    """,
    "routing": """
        SELECT message_id, d.at, route ->> 'mode' AS mode, route ->> 'intent' AS intent, right_mode, began_topic
        FROM decisions d JOIN messages m ON m.id = message_id WHERE scope_id = ANY(%(scopes)s) ORDER BY message_id
    """,
    "tool_calls": """
        SELECT message_id, tool, ending FROM tool_uses u JOIN messages m ON m.id = message_id
        WHERE scope_id = ANY(%(scopes)s) ORDER BY u.id
    """,
    "tool_votes": f"SELECT at, tool, vote FROM tool_votes WHERE {_THEIRS} ORDER BY at",
    "list_changes": f"""
        SELECT c.at, old_name AS list, {_LABEL.format("c.account_id")} AS made_by, verb, undone, ARRAY(
            SELECT text FROM list_moves JOIN list_items i ON i.id = item_id WHERE change_id = c.id ORDER BY i.id
        ) AS items
        FROM list_changes c JOIN lists l ON l.id = list_id WHERE scope_id = ANY(%(scopes)s) ORDER BY c.id
    """,
    "pins": f"""
        SELECT moment_id, pinned_at FROM pins JOIN moments m ON m.id = moment_id WHERE {_THEIRS} ORDER BY moment_id
    """,
    "reminder_drafts": f"SELECT asked_at, draft FROM reminder_drafts WHERE {_THEIRS} ORDER BY id",
    "reminders_refused_from": f"SELECT {_LABEL.format('author_id')} AS person FROM reminder_refusals WHERE {_THEIRS}",
    "vaults": f"SELECT path, problem FROM vaults WHERE {_THEIRS} ORDER BY id",
    "vault_captures": f"SELECT at, kind, message_id, receipt FROM captures WHERE {_THEIRS} ORDER BY id",
    "spaces": f"""
        SELECT app, nullif(container, '') AS container, count(*) AS users FROM spaces WHERE {_THEIRS}
        GROUP BY app, container ORDER BY app, container
    """,
    "keys_and_sessions": f"""
        SELECT kind, name, app, created_at, used_at, expires_at FROM credentials WHERE {_THEIRS} ORDER BY id
    """,
}


def records(
    tx: Tx, account_ids: Sequence[AccountId], scope_ids: Sequence[ScopeId]
) -> dict[str, list[dict[str, JsonValue]]]:
    """Those that have any rows."""
    names = {"accounts": list(account_ids), "scopes": list(scope_ids)}
    found = {name: tx.column(f"SELECT to_json(row) FROM ({sql}) row", **names) for name, sql in RECORDS.items()}
    return {name: rows for name, rows in found.items() if rows}


def preferences(tx: Tx, account_ids: Sequence[AccountId]) -> Preferences | None:
    return tx.first(
        Preferences,
        f"""
        SELECT timezone, quiet_from, quiet_until, coalesce(is_off, false) AS nudges_off,
               coalesce(pace, 0) AS nudge_pace, coalesce(persona, '{{}}') AS persona,
               coalesce(phase, 'first_contact') AS phase, coalesce(exchanges, 0) AS exchanges
        FROM (SELECT id AS person_id, timezone FROM people) p LEFT JOIN rapports USING (person_id) WHERE {_PERSON}
        """,
        accounts=list(account_ids),
    )


def locations(tx: Tx, account_ids: Sequence[AccountId]) -> list[Location]:
    sql = f"SELECT geohash, at FROM sightings WHERE {_THEIRS} ORDER BY id"
    return [_located(each) for each in tx.all(Location, sql, accounts=list(account_ids))]


def places(tx: Tx, account_ids: Sequence[AccountId]) -> list[Place]:
    sql = f"SELECT geohash, sum(seen) AS visits FROM places WHERE {_THEIRS} GROUP BY geohash ORDER BY geohash"
    return [_located(each) for each in tx.all(Place, sql, accounts=list(account_ids))]


def _located(cell: AnyCell) -> AnyCell:
    cell.latitude, cell.longitude = (round(degrees, 3) for degrees in geohash.centre(cell.geohash))
    return cell

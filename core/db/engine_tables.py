"""The engine's own tables: whose their rows are, and how they are exported."""

from core.db.tables import (
    DERIVED,
    DIGESTS,
    OF_ACCOUNTS,
    OF_THE_INSTALL,
    UNDER_WAY,
    ByAccount,
    ByCode,
    ByParent,
    ByScope,
    NotPersonal,
    PartOf,
    Records,
    Table,
)

_IN_A_ROOM = "(SELECT min(platform || '/' || address) FROM chats WHERE scope_id = {} AND account_id IS NULL)"
_ELSEWHERE = "scope_id IN (SELECT id FROM scopes WHERE kind IN ('room', 'install'))"
_ACCOUNTS = """
    SELECT platform, address, name, role, admission, is_guest, a.timezone, locale, ARRAY(
        SELECT platform || ':' || address FROM account_links JOIN accounts source ON source.id = source_id
        WHERE reader_id = a.id ORDER BY source.id
    ) AS reads
    FROM accounts a JOIN people p ON p.id = person_id WHERE a.id = ANY(%(accounts)s) ORDER BY a.id
"""
_CHATS = """
    SELECT platform, address, listening, closed, written_languages,
           EXISTS (SELECT FROM people WHERE home_chat_id = c.id) AS is_home
    FROM chats c WHERE scope_id = ANY(%(scopes)s) ORDER BY id
"""
_KEYS_AND_SESSIONS = f"""
    SELECT kind, name, app, created_at, used_at, expires_at FROM credentials WHERE {OF_ACCOUNTS} ORDER BY id
"""
_ROUTING = """
    SELECT message_id, d.at, route ->> 'mode' AS mode, route ->> 'intent' AS intent, right_mode
    FROM decisions d JOIN messages m ON m.id = message_id WHERE scope_id = ANY(%(scopes)s) ORDER BY message_id
"""
_KEPT_OUTSIDE_YOUR_CHATS = f"""
    SELECT coalesce({_IN_A_ROOM.format("kept.scope_id")}, 'everyone') AS kept_for, kind, text FROM (
        SELECT scope_id, author_id, kind::text, text FROM memories WHERE kind IN ('note', 'fact', 'trait', 'rule')
        UNION ALL SELECT scope_id, author_id, 'reminder', text FROM reminders
        UNION ALL SELECT scope_id, author_id, 'task', goal FROM tasks
        UNION ALL SELECT scope_id, i.author_id, 'list item', text FROM list_items i JOIN lists l ON l.id = list_id
    ) kept WHERE author_id = ANY(%(accounts)s) AND {_ELSEWHERE} ORDER BY 1, 2, 3
"""
_SAID_IN_ROOMS = f"""
    SELECT {_IN_A_ROOM.format("m.scope_id")} AS room, at, text, attachments FROM messages m
    WHERE author_id = ANY(%(accounts)s) AND {_ELSEWHERE} ORDER BY id
"""
_ROOMS = """
    SELECT c.platform, c.address FROM accounts a JOIN room_members m USING (address)
    JOIN chats c ON c.id = m.chat_id AND c.platform = a.platform WHERE a.id = ANY(%(accounts)s) ORDER BY c.id
"""
_SUMMARIES = """
    SELECT text FROM summaries WHERE scope_id = ANY(%(scopes)s) AND text <> '' ORDER BY topic_id, last_seq
"""
_TOOL_CALLS = """
    SELECT message_id, tool, ending FROM tool_uses u JOIN messages m ON m.id = message_id
    WHERE scope_id = ANY(%(scopes)s) ORDER BY u.id
"""
_TOOL_VOTES = f"SELECT at, tool, vote FROM tool_votes WHERE {OF_ACCOUNTS} ORDER BY at"
_USAGE = f"""
    SELECT at, role, prompt_tokens, cached_tokens, completion_tokens, estimated, cost, is_unattended
    FROM usage WHERE {OF_ACCOUNTS} ORDER BY at
"""

TABLES = [
    Table("account_links", ByCode(), PartOf("accounts")),
    Table("accounts", ByCode(), Records("accounts", _ACCOUNTS)),
    Table("approvals", ByParent("messages"), UNDER_WAY, deadline="expires_at"),
    Table("attachments", ByParent("messages"), UNDER_WAY),
    Table("budget_notices", ByAccount(), UNDER_WAY),
    Table("chats", ByCode(), Records("chats", _CHATS), past_times=["paused_until", "roster_at"]),
    Table("chores", NotPersonal(), OF_THE_INSTALL, past_times=["ran_at"]),
    Table("codes", ByAccount(), DIGESTS, deadline="expires_at"),
    Table("conversations", ByCode(), PartOf("messages")),
    Table("credentials", ByAccount(), Records("keys_and_sessions", _KEYS_AND_SESSIONS)),
    Table("decisions", ByParent("messages"), Records("routing", _ROUTING)),
    Table("errands", ByCode(), UNDER_WAY, past_times=["woken_at", "woken_until"], deadline="due_at"),
    Table("forgotten", ByScope(), DIGESTS),
    Table("inbox", ByCode(), UNDER_WAY, past_times=["not_before", "received_at"]),
    Table("install", NotPersonal(), OF_THE_INSTALL, past_times=["regulated_at"]),
    Table("journal", ByParent("inbox"), UNDER_WAY),
    Table("leases", NotPersonal(), OF_THE_INSTALL),
    Table("ledger", NotPersonal(), OF_THE_INSTALL),
    Table("link_requests", ByAccount(), UNDER_WAY, deadline="expires_at"),
    Table("memories", ByCode(), PartOf("memories"), Records("kept_outside_your_chats", _KEPT_OUTSIDE_YOUR_CHATS)),
    Table("memory_links", ByParent("memories"), PartOf("memories")),
    Table("message_passages", ByParent("messages"), DERIVED),
    Table("message_sketches", ByParent("message_vectors"), DERIVED),
    Table("message_vectors", ByParent("messages"), DERIVED),
    Table("messages", ByCode(), PartOf("messages"), Records("said_in_rooms", _SAID_IN_ROOMS)),
    Table("outbox", ByCode(), UNDER_WAY),
    Table("outbox_parts", ByParent("outbox"), UNDER_WAY),
    Table("part_failures", NotPersonal(), OF_THE_INSTALL),
    Table("passage_sketches", ByParent("message_passages"), DERIVED),
    Table("people", ByCode(), PartOf("preferences")),
    Table("previews", ByParent("inbox"), UNDER_WAY),
    Table("pulses", NotPersonal(), OF_THE_INSTALL),
    Table("reflexes", ByScope(), DERIVED),
    Table("room_members", ByCode(), Records("rooms", _ROOMS)),
    Table("schema_versions", NotPersonal(), OF_THE_INSTALL),
    Table("scopes", NotPersonal(), OF_THE_INSTALL, past_times=["drifted_at"]),
    Table("secrets", ByCode(), DERIVED),
    Table("sources", ByCode(), PartOf("memories")),
    Table("summaries", ByScope(), Records("conversation_summaries", _SUMMARIES)),
    Table("local_reads", NotPersonal(), OF_THE_INSTALL),
    Table("tool_permissions", NotPersonal(), OF_THE_INSTALL),
    Table("tool_results", ByParent("messages"), UNDER_WAY),
    Table("tool_profiles", NotPersonal(), OF_THE_INSTALL),
    Table("tool_uses", ByCode(), Records("tool_calls", _TOOL_CALLS)),
    Table("tool_votes", ByAccount(), Records("tool_votes", _TOOL_VOTES)),
    Table("topics", ByCode(), UNDER_WAY),
    Table("unmarked_reasoners", NotPersonal(), OF_THE_INSTALL),
    Table("unscreened", ByCode(), DERIVED),
    Table("usage", ByAccount(), Records("usage", _USAGE), past_times=["at"]),
    Table("web_posts", ByParent("messages"), UNDER_WAY),
]

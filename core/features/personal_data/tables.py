"""What an export does with each table. A test fails for a table that is in neither list."""

EXPORTED = {
    "account_links": "accounts",
    "accounts": "accounts",
    "briefs": "briefs",
    "captures": "vault_captures",
    "chats": "chats",
    "context_events": "context_changes",
    "conversations": "messages",
    "credentials": "keys_and_sessions",
    "curiosity_threads": "curiosity",
    "decisions": "routing",
    "focuses": "focus",
    "habits": "habits",
    "list_changes": "list_changes",
    "list_items": "lists",
    "list_moves": "list_changes",
    "lists": "lists",
    "memories": "memories",
    "memory_links": "memories",
    "messages": "messages",
    "moments": "moments",
    "nudge_verdicts": "nudges",
    "nudges": "nudges",
    "people": "preferences",
    "persona_changes": "persona_changes",
    "pins": "pins",
    "places": "places",
    "rapports": "preferences",
    "reminder_drafts": "reminder_drafts",
    "reminder_refusals": "reminders_refused_from",
    "reminders": "reminders",
    "room_members": "rooms",
    "sightings": "locations",
    "sources": "memories",
    "spaces": "spaces",
    "task_steps": "tasks",
    "tasks": "tasks",
    "thought_plans": "proposed_plans",
    "tool_uses": "tool_calls",
    "tool_votes": "tool_votes",
    "usage": "usage",
    "vaults": "vaults",
}
"""Each table that holds something of a person's, with the field or record of the export that has it."""

_REASONS = {
    "It is the install's, and says nothing of any person.": (
        "chores", "install", "leases", "ledger", "local_tools", "measurements", "part_failures", "pulses",
        "schema_versions", "scopes", "stored_settings", "tool_permissions", "tool_profiles", "tool_webhooks", "totals",
        "unmarked_reasoners",
    ),
    "It is work under way or the record of a delivery, and the messages hold what was said.": (
        "approvals", "attachments", "corrections", "deposits", "errands", "forget_requests", "inbox", "journal",
        "link_requests", "list_cards", "outbox", "outbox_parts", "previews", "rings", "shown_rings", "task_cycles",
        "topics", "vault_questions", "web_posts",
    ),
    "It is worked out from texts that are exported.": (
        "message_sketches", "message_vectors", "reflexes", "secrets", "unscreened",
    ),
    "It is an index of files that the person has.": ("vault_entries", "vault_files"),
    "It holds only digests, from which nothing can be read.": ("codes", "forgotten"),
}  # fmt: skip

LEFT_OUT = {table: reason for reason, tables in _REASONS.items() for table in tables}

"""Keeps secrets out of what is sent to a model or an embeddings server. Every request to either passes through here."""

from collections.abc import Sequence
from dataclasses import replace

from core.base.ids import AccountId
from core.db.database import Database
from core.llm.prompts import prompt as read_prompt
from core.llm.types import ChatMessage, Prompt
from core.people.secrets import masking, store
from core.people.secrets.masking import PLACEHOLDER, Mask

# An answer in a room hides only the room's secrets, or a placeholder there would show that a guess was right.
_SCOPES = """
    WITH room AS (
        SELECT s.id FROM messages m JOIN scopes s ON s.id = m.scope_id WHERE m.id = %(message_id)s AND s.kind = 'room'
    ), own AS (
        SELECT * FROM accounts WHERE person_id = (SELECT person_id FROM accounts WHERE id = %(payer_id)s)
        AND NOT EXISTS (SELECT FROM room)
    )
    SELECT scope_id FROM install UNION SELECT id FROM room UNION SELECT scope_id FROM own
    UNION SELECT s.scope_id FROM spaces s JOIN own ON own.id = s.account_id
    UNION SELECT c.scope_id FROM chats c, own WHERE c.account_id IS NULL AND c.platform = own.platform AND (
        EXISTS (SELECT FROM room_members WHERE chat_id = c.id AND address = own.address)
        OR EXISTS (SELECT FROM messages WHERE scope_id = c.scope_id AND author_id = own.id)
    )
"""
_BEING_ANSWERED = """
    SELECT m.text FROM inbox i JOIN messages m ON m.id = i.message_id
    WHERE i.conversation_id = (SELECT conversation_id FROM messages WHERE id = %(message_id)s)
    AND i.account_id = %(payer_id)s AND i.kind = 'message' AND NOT i.finished AND m.id <= %(message_id)s
    ORDER BY m.id DESC
"""


def redact_prompt(database: Database, prompt: Prompt, payer_id: AccountId, message_id: int | None) -> Prompt:
    """Return the prompt with a placeholder for each secret, but for those in the messages that it answers."""
    with database.transaction() as tx:
        tx.lift_timeouts()
        known = store.mask(tx, tx.column(_SCOPES, payer_id=payer_id, message_id=message_id))
        own = tx.column(_BEING_ANSWERED, payer_id=payer_id, message_id=message_id) if message_id else []
    # A tool's result is searched only for what is known: a code in a mail that was asked for is this turn's own.
    stated = masking.values_in(line.text for line in prompt.lines if line.role == "user")
    mask = Mask((known.values | stated) - masking.values_in(own), known.salt)
    asking = max(
        (place for place, line in enumerate(prompt.lines) if line.role == "user" and own and own[0] in line.text),
        default=None,
    )
    lines = [_redact_message(line, mask, own if place == asking else []) for place, line in enumerate(prompt.lines)]
    if prompt.answer is None and lines[0].role == "system" and any(PLACEHOLDER.search(line.text) for line in lines):
        lines[0] = replace(lines[0], text=f"{lines[0].text}\n{read_prompt('secrets')}")
    return replace(prompt, lines=tuple(lines))


def _redact_message(line: ChatMessage, mask: Mask, own: Sequence[str]) -> ChatMessage:
    """Mask a message's secrets, except within the texts in `own`.

    Instructions hold nobody's words, and what the model wrote beside a call must go back to it as it came.
    """
    if line.role == "system" or line.calls or not mask.values:
        return line
    rest = line.text
    ending = ""
    for text in own:
        if text and text in rest:
            rest, _, after = rest.rpartition(text)
            ending = text + mask.hide(after) + ending
    return replace(line, text=mask.hide(rest) + ending)


def redact_texts(database: Database | None, texts: Sequence[str]) -> list[str]:
    """Return the texts with a placeholder for each secret that they state, and for each that anyone has stored."""
    values = masking.values_in(texts)
    if database:
        with database.separate_transaction() as tx:
            values |= store.mask(tx, None).values
    return [PLACEHOLDER.sub("[secret]", Mask(values, "").hide(text)) for text in texts]

"""Showing a person a secret that they ask for, with no model."""

import re
from dataclasses import dataclass
from datetime import datetime

from core.agent.request import Request
from core.base.ids import Item, ItemKind
from core.base.replies import Reply
from core.base.text import literal
from core.features.knowledge import intents
from core.language.secrets import Kind
from core.language.time.formatting import format_local_date
from core.people.secrets import detection, store
from core.people.secrets import requests as secret_requests
from core.people.secrets.masking import PLACEHOLDER, Mask

_MOST_SHOWN = 5
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|(?<=[。！？])|(?<![:\n])\n+")
_CLAUSE_END = re.compile(r",\s+|[，；]|\s+(?:and|und|y|et|e|и)\s+")
_COMMAND = re.compile(r"^[/!]remember ", re.IGNORECASE)

# What people said or noted, and still holds. A note speaks for the message that it came from.
_STATED = """
    SELECT item_kind, id, kind, value, text, at, author FROM (
        SELECT 'message' AS item_kind, m.id, s.kind, s.value, m.text, m.at, coalesce(m.speaker, a.name) AS author,
               m.id AS message_id
        FROM secrets s JOIN messages m ON (s.holder, s.holder_id) = ('messages', m.id)
        LEFT JOIN accounts a ON a.id = m.author_id
        WHERE s.scope_id = ANY(%(scopes)s) AND m.origin <> 'bethink' AND m.seq IS NOT NULL AND NOT EXISTS (
            SELECT FROM sources JOIN memories note ON (sources.kind, sources.id) = ('memory', note.id)
            WHERE (source_kind, source_id) = ('message', m.id) AND note.kind = 'note' AND strpos(note.text, s.value) > 0
        )
        UNION ALL
        SELECT 'memory', m.id, s.kind, s.value, m.text,
               coalesce((SELECT at FROM messages WHERE id = m.message_id), m.at), a.name, m.message_id
        FROM secrets s JOIN memories m ON (s.holder, s.holder_id) = ('memories', m.id)
        LEFT JOIN accounts a ON a.id = m.author_id
        WHERE s.scope_id = ANY(%(scopes)s) AND m.kind IN ('note', 'fact') AND m.valid_to IS NULL
    ) stated WHERE strpos(text, value) > 0 ORDER BY at DESC, message_id DESC
"""


@dataclass(frozen=True)
class _Stated:
    item_kind: ItemKind
    id: int
    kind: Kind
    value: str
    text: str
    at: datetime
    author: str | None


def answer(request: Request, text: str) -> Reply | None:
    """Return the sentence that stated a secret, if one of this chat's is asked for.

    It is the person's own, so it is in their language.
    """
    if not (wanted := secret_requests.read(text)):
        return None
    known = store.mask(request.tx, request.audience.readable)
    in_room = request.conversation.is_room
    latest: dict[object, tuple[_Stated, str]] = {}
    for stated in request.tx.all(_Stated, _STATED, scopes=list(request.audience.readable)):
        sentence = _sentence(stated, known)
        subject = secret_requests.subject_of(PLACEHOLDER.sub(" ", sentence), stated.kind)
        if wanted.is_answered_by(subject) and all(stated.value != other.value for other, _ in latest.values()):
            latest.setdefault((subject, stated.author if in_room else None), (stated, sentence))
    if not (shown := list(latest.values())[:_MOST_SHOWN]):
        return None
    rows = []
    for stated, sentence in shown:
        day = format_local_date(stated.at, request.zone)
        source = f"{stated.author}, {day}" if in_room and stated.author else day
        rows.append(literal(f"{sentence} ({source})"))
    return Reply("\n\n".join(rows), about=tuple(Item(stated.item_kind, stated.id) for stated, _ in shown))


def _sentence(stated: _Stated, known: Mask) -> str:
    """Return the words that state this secret and no other, with its placeholder."""
    placeholder = known.placeholder(stated.value)
    hidden = known.hide(_without_lead(stated.text))
    sentence = next((each for each in _SENTENCE_END.split(hidden) if placeholder in each), placeholder)
    clause = next(each for each in _CLAUSE_END.split(sentence) if placeholder in each)
    is_one_of_several = len(PLACEHOLDER.findall(sentence)) > 1
    return clause.strip() if is_one_of_several and detection.labels(clause) else sentence.strip()


def _without_lead(text: str) -> str:
    """Return a statement without the "remember that" before it."""
    asked = intents.read(text)
    text = asked.text if asked and asked.verb == "remember" else _COMMAND.sub("", text)
    return intents.after_for_everyone(text) or text

"""Following up what a person has ahead of them: once, at the right time, unless it has been discussed since."""

import calendar
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.base.ids import Item, MessageId, ScopeId
from core.chat import sources
from core.config.settings import Settings
from core.db.database import Tx
from core.features.nudges import mentions, store
from core.features.nudges.detection import Upcoming
from core.features.nudges.store import Nudge
from core.language.time.zones import from_wall_clock
from core.memory.knowledge import Knowledge, words_of
from core.people.accounts import Account

_EARLY = time(9, 30)

_UNDATED_LIFETIME = timedelta(days=4)
_SAME_TELLING = timedelta(minutes=30)  # A mention this soon after a follow-up was told is still part of the telling.
_LEAST_NOTICE = timedelta(hours=6)  # No good luck is wished sooner than this after the telling.
_FURTHEST_AHEAD = timedelta(days=400)


@dataclass(frozen=True)
class SendWindow:
    start: datetime
    end: datetime
    is_after: bool = False


@dataclass(frozen=True)
class _Later:
    text: str
    at: datetime
    shared: float
    is_next: bool
    has_reminder: bool


def save(
    knowledge: Knowledge,
    settings: Settings,
    account: Account,
    found: Upcoming,
    *,
    told_in: MessageId,
    told_at: datetime,
) -> None:
    """Store a follow-up. Told again with another date, it moves. Told again with the same, it stays one."""
    tx = knowledge.tx
    today = told_at.astimezone(account.zone(settings)).date()
    if not today <= found.day <= today + _FURTHEST_AHEAD or not words_of(found.subject):
        return
    if found.kind == "commitment" and sources.derived_from(tx, Item("message", told_in), "reminder"):
        return
    known = [each for each in store.follow_ups(tx, account.id, today) if each.kind == found.kind]
    same = [each for each in known if each.day == found.day and mentions.is_alike(each.subject, found.subject)]
    if any(each.state != "waiting" for each in same):
        return
    for earlier in (each for each in known if each.state == "waiting"):
        is_moved = earlier.told_in != told_in and mentions.moves(earlier.subject, found.subject, found.said)
        if earlier in same or is_moved:
            if earlier.told_in and earlier.told_in >= told_in:
                return
            found = replace(found, time=found.time or (earlier.time if earlier in same else None))
            drop(tx, earlier, knowledge.now)
    memory_id = knowledge.add(
        "upcoming",
        found.said,
        [Item("message", told_in)],
        author_id=account.id,
        at=told_at,
        message_id=told_in,
        title=found.subject,
    )
    says = f"{found.subject} {found.day}"
    store.add(tx, account, found.kind, memory_id, told_at, says=says, day=found.day, time=found.time)
    store.plan_check(tx, account.person_id, knowledge.now, knowledge.chat_id)


def drop(tx: Tx, nudge: Nudge, now: datetime) -> None:
    store.note_verdict(tx, nudge, "discussed", now)
    store.change(tx, nudge, state="dropped")


def plan_next_year(tx: Tx, account: Account, nudge: Nudge, now: datetime) -> None:
    """Plan next year's nudge for a birthday that has been dealt with."""
    if nudge.kind == "birthday" and nudge.day and nudge.memory_id:
        year = nudge.day.year + 1
        month = nudge.day.month
        day = date(year, month, min(nudge.day.day, calendar.monthrange(year, month)[1]))
        store.add(tx, account, "birthday", nudge.memory_id, now, says=f"{nudge.subject} {day}", day=day)


def windows(nudge: Nudge, zone: ZoneInfo) -> list[SendWindow]:
    """Return when it may go. They are by the person's clock as it is now, so they follow a traveller."""
    if not (nudge.is_dated and nudge.day):
        return [SendWindow(nudge.not_before, nudge.not_before + _UNDATED_LIFETIME)]
    midnight = datetime.combine(nudge.day, time())

    def at(hours: float) -> datetime:
        return from_wall_clock(midnight + timedelta(hours=hours), zone)

    if nudge.kind != "event":
        spans = [SendWindow(at(7 if nudge.kind == "birthday" else 10), at(21))]
    else:
        hour = nudge.time.hour + nudge.time.minute / 60 if nudge.time else None
        if hour is None:
            before = SendWindow(at(7), at(11))
        else:
            before = (
                SendWindow(at(-6), at(0)) if nudge.time and nudge.time < _EARLY else SendWindow(at(hour - 3), at(hour))
            )
        spans = [before, SendWindow(at(24 + 10), at(48 + 21), is_after=True)]
    earliest = nudge.not_before + _LEAST_NOTICE
    if nudge.kind == "birthday" and nudge.not_before >= at(0):
        return []  # They have just said so themselves.
    spans = [SendWindow(max(span.start, earliest), span.end, span.is_after) for span in spans]
    return [span for span in spans if span.start < span.end]


def is_discussed(tx: Tx, nudge: Nudge, readable: list[ScopeId], zone: ZoneInfo) -> bool:
    """Return whether the person's later words have dealt with it.

    A message that tells of something else ahead of them is about that.
    """
    if not (nudge.is_dated and nudge.day and nudge.told_at):
        return False
    since = (
        from_wall_clock(datetime.combine(nudge.day - timedelta(days=2), time()), zone)
        if nudge.kind == "birthday"
        else None
    )
    later = tx.all(
        _Later,
        """
        WITH subject AS (SELECT tsvector_to_array(terms_of(%(subject)s)) AS stems)
        SELECT * FROM (
            SELECT left(text, 500) AS text, at, row_number() OVER (ORDER BY m.id) = 1 AS is_next,
                   (length(terms) - length(ts_delete(terms, stems)))::float / greatest(cardinality(stems), 1) AS shared,
                   EXISTS (
                       SELECT FROM sources WHERE (kind, source_kind, source_id) = ('reminder', 'message', m.id)
                   ) AS has_reminder
            FROM messages m, subject
            WHERE m.scope_id = ANY(%(scopes)s) AND m.searchable AND m.at >= %(since)s AND m.id > %(told_in)s
            AND m.origin = 'member' AND m.import_key IS NULL
            AND NOT EXISTS (SELECT FROM memories WHERE message_id = m.id AND kind = 'upcoming')
        ) said WHERE shared > 0 OR is_next
        """,
        subject=nudge.subject,
        scopes=readable,
        since=since or nudge.told_at,
        told_in=nudge.told_in or 0,
    )
    telling_ends = nudge.told_at + _SAME_TELLING

    def settles(said: _Later) -> bool:
        if nudge.kind == "birthday":
            return said.shared == 1 and said.at > telling_ends
        is_about = mentions.is_about(nudge.subject, said.text, said.shared)
        is_meant = is_about or (said.is_next and mentions.points_back(said.text))
        is_reminded = nudge.kind == "commitment" and said.has_reminder and is_meant  # That says all that this would.
        is_off = mentions.calls_off(said.text, names_it=said.shared > 0, is_next=said.is_next)
        return is_off or is_reminded or (is_about and said.at > telling_ends)

    return any(map(settles, later))

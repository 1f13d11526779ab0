"""Following up what a person has ahead of them: at the right time, unless their own words have settled it."""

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
from core.memory import search_terms
from core.memory.knowledge import Knowledge, words_of
from core.memory.matching_sql import COVERAGE
from core.people.accounts import Account

_EARLY = time(9, 30)
_EVENING = 18  # o'clock. An event without a time is taken to be over by then.
_USUAL_LENGTH = 3  # hours

_UNDATED_LIFETIME = timedelta(days=4)
_SAME_TELLING = timedelta(minutes=30)  # A mention this soon after a follow-up was told is still part of the telling.
_LEAST_NOTICE = timedelta(hours=6)  # No good luck is wished sooner than this after they spoke of it.
_FURTHEST_AHEAD = timedelta(days=400)


@dataclass(frozen=True)
class SendWindow:
    start: datetime
    end: datetime
    is_after: bool = False


@dataclass(frozen=True)
class LaterTalk:
    """What a person has said of a follow-up since they told of it."""

    is_settled: bool = False
    mentioned_at: datetime | None = None

    def makes_wish_needless(self, window: SendWindow) -> bool:
        """Return whether they spoke of it so lately that the answer to that was the wish."""
        return self.mentioned_at is not None and self.mentioned_at + _LEAST_NOTICE > window.start


@dataclass(frozen=True)
class _Later:
    text: str
    at: datetime
    shared: float
    is_next: bool
    """It is their first message after the telling."""
    answers_wish: bool
    """It is their first message after the wish."""
    tells_of_another: bool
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
        for question in same:
            if question.state == "waiting" and found.time and told_in > (question.told_in or 0):
                store.change(tx, question, time=found.time)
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


def plan_question(tx: Tx, nudge: Nudge) -> None:
    """Plan to ask how an event went, once its wish has been sent."""
    if nudge.kind == "event" and nudge.is_wish:
        store.add_question(tx, nudge)


def is_wish(nudge: Nudge, window: SendWindow) -> bool:
    """Return whether, in this window, it wishes them well and asks nothing."""
    if nudge.kind == "event":
        return not window.is_after
    return nudge.kind == "birthday" and mentions.is_own_birthday(nudge.subject)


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
        spans = [before]
        if hour is not None and not mentions.is_long_event(nudge.subject):
            spans.append(SendWindow(at(max(hour + _USUAL_LENGTH, _EVENING)), at(21), is_after=True))
        spans.append(SendWindow(at(24 + 10), at(48 + 21), is_after=True))
    earliest = nudge.not_before + _LEAST_NOTICE
    if nudge.kind == "birthday" and nudge.not_before >= at(0):
        return []  # They have just said so themselves.
    spans = [SendWindow(max(span.start, earliest), span.end, span.is_after) for span in spans]
    return [span for span in spans if span.start < span.end]


def later_talk(tx: Tx, nudge: Nudge, readable: list[ScopeId], zone: ZoneInfo, wish: Nudge | None) -> LaterTalk:
    """Return what the person's later words have made of it. Talk of an event settles it only once it has begun."""
    if not (nudge.is_dated and nudge.day and nudge.told_at):
        return LaterTalk()
    midnight = datetime.combine(nudge.day, time())
    day_begins = from_wall_clock(midnight, zone)
    since = from_wall_clock(midnight - timedelta(days=2), zone) if nudge.kind == "birthday" else nudge.told_at
    later = tx.all(
        _Later,
        f"""
        WITH theirs AS (
            SELECT m.id, m.text, m.at, m.terms, m.stems,
                   EXISTS (SELECT FROM memories WHERE message_id = m.id AND kind = 'upcoming') AS tells_of_another
            FROM messages m
            WHERE m.scope_id = ANY(%(scopes)s) AND m.searchable AND m.at >= %(since)s AND m.id > %(told_in)s
            AND m.origin = 'member' AND m.import_key IS NULL
        )
        SELECT * FROM (
            SELECT left(text, 500) AS text, at, tells_of_another,
                   id IS NOT DISTINCT FROM (SELECT min(id) FROM theirs WHERE NOT tells_of_another) AS is_next,
                   id IS NOT DISTINCT FROM (SELECT min(id) FROM theirs WHERE at >= %(wished_at)s) AS answers_wish,
                   {COVERAGE} AS shared,
                   EXISTS (
                       SELECT FROM sources WHERE (kind, source_kind, source_id) = ('reminder', 'message', m.id)
                   ) AS has_reminder
            FROM theirs m
        ) said WHERE shared > 0 OR is_next OR answers_wish OR at >= %(day_begins)s
        """,
        **vars(search_terms.read(tx, nudge.subject)),
        scopes=readable,
        since=since,
        told_in=nudge.told_in or 0,
        wished_at=wish.sent_at if wish else None,
        day_begins=day_begins,
    )
    telling_ends = nudge.told_at + _SAME_TELLING
    own = [said for said in later if not said.tells_of_another]  # The others are about what they tell of.
    if nudge.kind == "birthday":
        return LaterTalk(any(said.shared == 1 and said.at > telling_ends for said in own))
    if any(_calls_off(said) for said in own):
        return LaterTalk(is_settled=True)
    if nudge.kind == "commitment":
        return LaterTalk(any(_settles_commitment(nudge, said, telling_ends) for said in own))
    begins = from_wall_clock(datetime.combine(nudge.day, nudge.time or time(_EVENING)), zone)
    on_the_day = (said for said in later if said.at >= day_begins and said.at > telling_ends)
    return LaterTalk(
        is_settled=any(_looks_back(nudge, said, has_begun=said.at >= begins) for said in on_the_day),
        mentioned_at=max(
            (said.at for said in own if mentions.names(nudge.subject, said.text, said.shared)), default=None
        ),
    )


def _calls_off(said: _Later) -> bool:
    return mentions.calls_off(said.text, names_it=said.shared > 0, is_next=said.is_next or said.answers_wish)


def _settles_commitment(nudge: Nudge, said: _Later, telling_ends: datetime) -> bool:
    is_about = mentions.is_about(nudge.subject, said.text, said.shared)
    is_meant = is_about or (said.is_next and mentions.points_back(said.text))
    is_reminded = said.has_reminder and is_meant  # That says all that this would.
    return is_reminded or (is_about and said.at > telling_ends)


def _looks_back(nudge: Nudge, said: _Later, *, has_begun: bool) -> bool:
    """Return whether a message on the day of an event, or later, speaks of it as past."""
    names_it = mentions.names(nudge.subject, said.text, said.shared)
    if names_it:
        return (has_begun and not said.tells_of_another) or mentions.tells_outcome(said.text)
    if said.answers_wish and has_begun and mentions.tells_outcome(said.text):
        return True
    return (has_begun or said.answers_wish) and mentions.says_how_it_went(said.text)

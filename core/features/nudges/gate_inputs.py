"""Gathers what the gate needs to know about a nudge, and stores what it says."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core.chat import chats
from core.chat.chats import Conversation
from core.config.settings import Settings
from core.db.database import Tx
from core.features.nudges import feedback, focus, followups, gate, store
from core.features.nudges.feedback import FEEDBACK_LIFETIME
from core.features.nudges.followups import SendWindow
from core.features.nudges.gate import Candidate, GateVerdict, PersonState
from core.features.nudges.store import Nudge
from core.features.persona import context, habits, rapport
from core.people import access, accounts
from core.people.accounts import Account


@dataclass(frozen=True)
class GatedNudge:
    nudge: Nudge
    account: Account
    verdict: GateVerdict
    window: SendWindow | None
    destination: Conversation | None

    @property
    def is_wish(self) -> bool:
        return self.window is not None and followups.is_wish(self.nudge, self.window)


@dataclass(frozen=True)
class _ContextEvent:
    at: datetime
    changes: dict[str, str]


def judge(tx: Tx, settings: Settings, nudge: Nudge, now: datetime) -> GatedNudge:
    """Put a nudge to the gate. One whose time has not come waits for it instead."""
    account = accounts.get(tx, nudge.account_id)
    zone = account.zone(settings)
    ahead = [each for each in followups.windows(nudge, zone) if now < each.end]
    if ahead and now < ahead[0].start and not nudge.is_forgotten:
        return GatedNudge(nudge, account, GateVerdict("not_yet", ahead[0].start), ahead[0], None)
    said_before = store.said_before(tx, nudge)
    wish = next((each for each in said_before if each.kind == "event" and each.is_wish), None)
    theirs = [each.scope_id for each in accounts.of_person(tx, nudge.person_id)]
    talk = followups.later_talk(tx, nudge, theirs, zone, wish)
    if nudge.kind == "event":
        ahead = [each for each in ahead if each.is_after or not (wish or talk.makes_wish_needless(each))]
    window = next(iter(ahead), None)
    if window and now < window.start and not (nudge.is_forgotten or talk.is_settled):
        return GatedNudge(nudge, account, GateVerdict("not_yet", window.start), window, None)
    destination = chats.for_proactive_message(tx, account.id) if access.is_member(settings, account) else None
    spoken = store.queued_or_sent(tx, nudge.person_id, now - FEEDBACK_LIFETIME)
    others = [other for other in spoken if other.id != nudge.id]
    opinion = feedback.by_kind(tx, nudge.person_id, now).get(nudge.kind, feedback.Feedback())
    candidate = Candidate(
        nudge.kind,
        is_repeat=any(not (each.kind == "event" and each.is_wish) for each in said_before),
        is_discussed=talk.is_settled or store.is_outdated(tx, nudge),
        is_expired=window is None or nudge.is_forgotten,
        has_chat=destination is not None,
        is_liked=opinion.is_liked,
        muted_until=opinion.muted_until,
    )
    counted_at = max((each.sent_at or now for each in _counted_against(nudge, window, others)), default=None)
    person = replace(_person_state(tx, settings, account, others, now), sent_at=counted_at)
    verdict = gate.judge(candidate, person)
    store.note_verdict(tx, nudge, verdict.reason, now)
    return GatedNudge(nudge, account, verdict, window, destination)


def _counted_against(nudge: Nudge, window: SendWindow | None, spoken: list[Nudge]) -> list[Nudge]:
    """Return the nudges that the cap counts against this one.

    No wish holds back a question about an event. A wish and its question hold back other follow-ups as one.
    """
    if window and window.is_after:
        return [each for each in spoken if not each.is_wish]
    if not nudge.is_dated:
        return spoken
    wished = {each.key for each in spoken if each.is_wish}
    return [each for each in spoken if each.is_wish or each.key not in wished]


def _person_state(tx: Tx, settings: Settings, account: Account, spoken: list[Nudge], now: datetime) -> PersonState:
    person_id = account.person_id
    zone = account.zone(settings)
    known = rapport.get(tx, person_id)
    unnoticed_at = tx.value(
        """
        SELECT max(CASE WHEN finished OR state = 'parked' THEN received_at ELSE %(now)s END) FROM inbox
        WHERE account_id IN (SELECT id FROM accounts WHERE person_id = %(id)s) AND NOT is_noticed
        AND kind IN ('message', 'edit', 'button', 'pin')
        """,
        id=person_id,
        now=now,
    )
    sql = "SELECT at, changes FROM context_events WHERE person_id = %(id)s AND at > %(since)s"
    events = tx.all(_ContextEvent, sql, id=person_id, since=now - timedelta(days=1))
    dated = (nudge for nudge in store.waiting(tx, person_id) if nudge.is_dated and not nudge.is_forgotten)
    windows = (each for nudge in dated for each in followups.windows(nudge, zone) if now < each.end)
    return PersonState(
        now=now,
        zone=zone,
        quiet=known.quiet(settings),
        phase=known.phase,
        is_off=known.is_off,
        pace=known.pace,
        ignored=known.ignored,
        heard_at=max(filter(None, [known.heard_at, unnoticed_at]), default=None),
        focus_until=focus.ends_at(tx, person_id),
        any_sent_at=max((each.sent_at or now for each in spoken), default=None),
        mused_at=max((each.sent_at or now for each in spoken if not each.is_dated), default=None),
        is_awaiting=any(each.response is None and not each.is_wish for each in spoken),
        dated_at=min((each.start for each in windows), default=None),
        unsettled_until=context.unsettled_until((event.at, event.changes) for event in events),
        habit=habits.get(tx, account.id),
    )

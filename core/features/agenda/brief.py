"""The daily brief. A person asks for it, so it passes no gate; it needs no model, and is not sent when empty."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core import hooks
from core.base.audience import Audience
from core.base.ids import AccountId, ConversationId
from core.base.replies import Reply
from core.chat import chats, languages, outbox
from core.config.settings import Settings
from core.db import scheduled_jobs
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.features.agenda.today import as_reply, gather
from core.language.time.zones import from_wall_clock
from core.llm.models import Models
from core.people import access, accounts
from core.people.accounts import Account

JOB_KIND = "brief"

_LATEST = timedelta(hours=6)  # A brief that is later than this is left out.
BRIEF_ITEMS = 8


@dataclass(frozen=True)
class Brief:
    conversation_id: ConversationId
    time: time
    done_on: date | None


def get(tx: Tx, account: Account) -> Brief | None:
    return tx.first(Brief, "SELECT conversation_id, time, done_on FROM briefs WHERE account_id = %(id)s", id=account.id)


def set_time(
    tx: Tx, settings: Settings, account: Account, here: ConversationId, *, at: time | None, now: datetime
) -> None:
    """Set or clear the time of the brief. The first comes when that time next comes round."""
    tx.run("DELETE FROM briefs WHERE account_id = %(id)s", id=account.id)
    if at is not None:
        local = now.astimezone(account.zone(settings))
        sql = "INSERT INTO briefs VALUES (%(id)s, %(here)s, %(at)s, %(done_on)s)"
        tx.run(sql, id=account.id, here=here, at=at, done_on=local.date() if local.time() >= at else None)
        plan(tx, settings, account, now)


def _due_at(brief: Brief, now: datetime, zone: ZoneInfo) -> datetime:
    today = now.astimezone(zone).date()
    day = max(today, brief.done_on + timedelta(days=1)) if brief.done_on else today
    return from_wall_clock(datetime.combine(day, brief.time), zone)


def plan(tx: Tx, settings: Settings, account: Account, now: datetime) -> None:
    if brief := get(tx, account):
        scheduled_jobs.plan(
            tx,
            JOB_KIND,
            account.id,
            _due_at(brief, now, account.zone(settings)),
            chats.get(tx, brief.conversation_id).chat_id,
        )


def run(runtime: Runtime, _: Models, job: ScheduledJob) -> datetime | None:
    settings = runtime.settings
    now = runtime.clock.now()
    with runtime.database.transaction() as tx:
        account = accounts.get(tx, AccountId(job.subject))
        if not ((brief := get(tx, account)) and access.is_member(settings, account)):
            return None
        zone = account.zone(settings)
        here = chats.get(tx, brief.conversation_id)
        if here.platform == chats.WEB:
            here = chats.for_proactive_message(tx, account.id) or here
        if (due_at := _due_at(brief, now, zone)) > now:
            return due_at
        today = now.astimezone(zone).date()
        audience = chats.audience_of(tx, here)
        tx.run("UPDATE briefs SET done_on = %(today)s WHERE account_id = %(id)s", today=today, id=account.id)
        is_in_time = now - due_at <= _LATEST
        with languages.speaking_in(tx, settings, here):
            if is_in_time and chats.is_open(tx, here) and (reply := compose(tx, audience, zone, now)):
                outbox.post(tx, runtime.signals, here, reply, now, scopes=audience.with_rooms)
    return _due_at(Brief(here.id, brief.time, today), now, zone)


def compose(tx: Tx, audience: Audience, zone: ZoneInfo, now: datetime) -> Reply | None:
    return as_reply(gather(tx, audience, zone, now), BRIEF_ITEMS)


def rewind(hook: hooks.ClockSetBack) -> None:
    """Plan again each brief that was last sent on a day that has not come yet."""
    tx, settings, now = hook.tx, hook.settings, hook.now
    for account in accounts.get_many(tx, set(tx.column("SELECT account_id FROM briefs"))).values():
        brief = get(tx, account)
        if brief and brief.done_on and brief.done_on > now.astimezone(account.zone(settings)).date():
            set_time(tx, settings, account, brief.conversation_id, at=brief.time, now=now)

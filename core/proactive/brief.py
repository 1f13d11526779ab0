"""The daily brief. A person asks for it, so it passes no gate; it needs no model, and is not sent when empty."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core import errands
from core.audience import Audience
from core.database import Tx
from core.delivery import chats, outbox
from core.errands import Errand
from core.ids import AccountId, ConversationId, Item
from core.install import Install
from core.lists import cards as list_cards
from core.lists.store import Lists
from core.models.models import Models
from core.people import access, accounts
from core.people.accounts import Account
from core.reminders import cards
from core.reminders.store import Reminders
from core.replies import Reply
from core.settings import Settings
from core.tasks import cards as task_cards
from core.tasks import store as tasks
from core.text import literal, one_line
from core.when.zones import instant

ERRAND = "brief"


@dataclass(frozen=True)
class Brief:
    conversation_id: ConversationId
    time: time
    done_on: date | None


def of(tx: Tx, account: Account) -> Brief | None:
    return tx.first(Brief, "SELECT conversation_id, time, done_on FROM briefs WHERE account_id = %(id)s", id=account.id)


def set_time(
    tx: Tx, settings: Settings, account: Account, here: ConversationId, at: time | None, now: datetime
) -> None:
    """The first comes when that time next comes round."""
    tx.run("DELETE FROM briefs WHERE account_id = %(id)s", id=account.id)
    if at is not None:
        local = now.astimezone(account.zone(settings))
        sql = "INSERT INTO briefs VALUES (%(id)s, %(here)s, %(at)s, %(done_on)s)"
        tx.run(sql, id=account.id, here=here, at=at, done_on=local.date() if local.time() >= at else None)
        plan(tx, settings, account, now)


def _due_at(brief: Brief, now: datetime, zone: ZoneInfo) -> datetime:
    today = now.astimezone(zone).date()
    day = max(today, brief.done_on + timedelta(days=1)) if brief.done_on else today
    return instant(datetime.combine(day, brief.time), zone)


def plan(tx: Tx, settings: Settings, account: Account, now: datetime) -> None:
    if brief := of(tx, account):
        errands.plan(
            tx,
            ERRAND,
            account.id,
            _due_at(brief, now, account.zone(settings)),
            chats.get(tx, brief.conversation_id).chat_id,
        )


def run(install: Install, _: Models, errand: Errand) -> datetime | None:
    settings, now = install.settings, install.clock.now()
    with install.database.transaction() as tx:
        account = accounts.get(tx, AccountId(errand.subject))
        if not ((brief := of(tx, account)) and access.is_member(settings, account)):
            return None
        zone, here = account.zone(settings), chats.get(tx, brief.conversation_id)
        if (due_at := _due_at(brief, now, zone)) > now:
            return due_at
        today, audience = now.astimezone(zone).date(), chats.audience_of(tx, here)
        tx.run("UPDATE briefs SET done_on = %(today)s WHERE account_id = %(id)s", today=today, id=account.id)
        is_in_time = now - due_at <= timedelta(seconds=settings.nudges.brief_late)
        if is_in_time and chats.is_open(tx, here) and (reply := compose(tx, settings, audience, zone, now)):
            outbox.post(tx, install.signals, here, reply, now, scopes=audience.with_rooms)
    return _due_at(Brief(here.id, brief.time, today), now, zone)


def compose(tx: Tx, settings: Settings, audience: Audience, zone: ZoneInfo, now: datetime) -> Reply | None:
    most, today = settings.nudges.brief_items, now.astimezone(zone).date()
    reminders, lists = Reminders(tx, audience), Lists(tx, audience)
    due = [(each.next_at.astimezone(zone), each) for each in reminders.upcoming() if each.next_at]
    due = [(at, each) for at, each in due if at.date() <= today]
    open_items = [(of, [item.text for item in lists.items(of) if item.state == "open"]) for of in lists.all()]
    open_items = [(of, texts) for of, texts in open_items if texts]
    active = [task for task in tasks.visible(tx, audience) if task.is_active]
    sections = {
        "Reminders": [f"{at:%H:%M} {one_line(cards.subject(each), 120)}" for at, each in due],
        "Open items": [f"{list_cards.title(of)}: {', '.join(_first(texts, most))}" for of, texts in open_items],
        "Tasks": [f"{one_line(task.goal, 120)} ({task_cards.state_of(task)})" for task in active],
    }
    blocks = [
        "\n".join([f"**{heading}**\n", *(f"- {literal(row)}" for row in _first(rows, 2 * most))])
        for heading, rows in sections.items()
        if rows
    ]
    about = (*(Item("reminder", each.id) for _, each in due), *(task.item for task in active))
    return Reply("\n\n".join([f"Your {today:%A}, {today.day} {today:%B}", *blocks]), about=about) if blocks else None


def _first(rows: Sequence[str], most: int) -> list[str]:
    return [*rows[:most], *[f"and {len(rows) - most} more"] * (len(rows) > most)]

"""Who is a member, and letting people in and out, whether from a chat, the dashboard or the API."""

import itertools
from datetime import datetime

from core.config.settings import Settings
from core.db import scheduled_jobs
from core.db.database import Tx
from core.features.reminders import store as reminders
from core.features.tasks import pacing
from core.people import access, accounts, codes
from core.people.accounts import Account
from core.people.codes import INVITE_LIFETIME


def members(tx: Tx, settings: Settings) -> list[list[Account]]:
    """Return each person's accounts, the owner's first."""
    people = (list(own) for _, own in itertools.groupby(accounts.everyone(tx), key=lambda account: account.person_id))
    return [own for own in people if any(access.is_member(settings, account) for account in own)]


def invite(tx: Tx, by: Account, now: datetime) -> tuple[str, datetime]:
    """Return a code that lets one person in, and when it expires."""
    expires_at = now + INVITE_LIFETIME
    return codes.issue(tx, "invite", by.id, expires_at), expires_at


def remove(tx: Tx, own: list[Account], now: datetime) -> None:
    """Remove all of one member's accounts. Their reminders and tasks end."""
    accounts.remove(tx, own[0].person_id)
    reminders.cancel_all_of(tx, [account.id for account in own])
    scheduled_jobs.plan(tx, pacing.JOB_KIND, own[0].person_id, now)

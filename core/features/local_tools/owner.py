"""The owner's part in runs that nobody asked for in a chat: whether they may happen, and hearing of them."""

import logging
from collections.abc import Callable
from zoneinfo import ZoneInfo

from core.agent import permissions
from core.base.i18n import _
from core.base.replies import Reply
from core.base.text import literal
from core.chat import chats, languages, outbox
from core.config.settings import Settings
from core.db.database import Tx
from core.db.runtime import Runtime
from core.people import accounts
from core.people.accounts import Account

log = logging.getLogger(__name__)


def allows(tx: Tx, name: str) -> bool:
    """Return whether a tool may run by itself.

    Putting a tool with a schedule or a webhook in the data folder is the owner's consent, until they deny it.
    """
    return permissions.chosen(tx, "owner").get(name) != "deny"


def account(tx: Tx) -> Account | None:
    home = chats.home_of(tx, accounts.owner_id(tx))
    return accounts.get(tx, home.account_id) if home and home.account_id else None


def zone(tx: Tx, settings: Settings) -> ZoneInfo:
    return owner.zone(settings) if (owner := account(tx)) else settings.timezone


def tell(tx: Tx, runtime: Runtime, name: str, write: Callable[[], str]) -> None:
    """Post a tool's words to the owner.

    It is outside text, so it is shown under the tool's name, never as Bethink's own words.
    """
    if not (home := chats.home_of(tx, accounts.owner_id(tx))):
        log.warning("tool.unheard name=%s The owner has no private chat with Bethink yet.", name)
        return
    with languages.speaking_in(tx, runtime.settings, home):
        heading = _("From the tool {name}", name=literal(name))
        reply = Reply(f"**{heading}**\n\n{write()}")
        outbox.post(tx, runtime.signals, home, reply, runtime.clock.now(), scopes=[home.scope_id], is_tainted=True)

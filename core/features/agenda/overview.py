"""What a person keeps, for a platform that has a page to show it on."""

from dataclasses import replace

from core.base.events import Sender
from core.base.i18n import _, speaking
from core.base.replies import Reply
from core.chat import chats, languages
from core.db.database import Tx
from core.db.runtime import Runtime
from core.features.lists import cards as list_cards
from core.features.lists.store import Lists
from core.features.moments import cards as moment_cards
from core.features.moments.store import Moments
from core.features.reminders import cards
from core.features.reminders.managing import MOST_LISTED_REMINDERS
from core.features.reminders.store import Reminders
from core.people import access
from core.people.accounts import Account

_MOMENTS = 10


def sections_for(tx: Tx, runtime: Runtime, platform: str, sender: Sender) -> list[Reply] | None:
    settings = runtime.settings
    account = access.admit(tx, settings, platform, sender)
    if account is None:
        return None
    with speaking(languages.of_account(tx, settings, account.id).locale):
        return _sections(tx, runtime, account)


def _sections(tx: Tx, runtime: Runtime, account: Account) -> list[Reply]:
    audience = chats.private_audience(tx, account.id)
    zone = account.zone(runtime.settings)
    upcoming = Reminders(tx, audience).upcoming()
    sections = [cards.listing(upcoming, zone, viewer=account.id, most=MOST_LISTED_REMINDERS)]
    if "lists" in runtime.features:
        lists = Lists(tx, audience)
        sections.append(list_cards.overview([(of, lists.items(of)) for of in lists.all()]))
    if moments := Moments(tx, audience).latest():
        sections.append(moment_cards.page(moments[:_MOMENTS], zone, number=0, size=_MOMENTS, turn_to=""))
    else:
        sections.append(Reply(_("No moments yet. React to a message with 📌 to keep it.")))
    return [replace(section, card=None) for section in sections]

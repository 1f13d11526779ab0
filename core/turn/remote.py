"""A request that comes with no message, from the API or the dashboard. It is served as a button in the web chat."""

from collections.abc import Callable, Sequence

from core.act.request import Request
from core.act.tools import Tool
from core.database import Tx
from core.delivery import chats
from core.delivery.inbox import Entry
from core.ids import EventId, TopicId
from core.install import Install
from core.models.embedder import Embedder
from core.people.accounts import Account


def request(
    tx: Tx, install: Install, account: Account, embedder: Embedder, tools: Callable[[], Sequence[Tool]]
) -> Request:
    now = install.clock.now()
    conversation = chats.web_of(tx, account, now)
    press = Entry(
        id=EventId(0),
        kind="button",
        conversation_id=conversation.id,
        account_id=account.id,
        topic_id=TopicId(0),
        platform_id="",
        action=None,
        reply_to="",
        lane="quick",
        exact=True,
        is_resumed=False,
        state="pending",
        starts=1,
        failures=0,
        parkings=0,
        has_journal=False,
        sent_at=now,
        not_before=None,
        message_id=None,
        origin="member",
        text="",
        quote="",
        attachments=[],
        overheard=False,
        is_fetching=False,
        has_attachments=False,
    )
    audience = chats.audience_of(tx, conversation)
    return Request(
        tx, install.settings, install.signals, embedder, now, conversation, audience, account, (press,), tools
    )

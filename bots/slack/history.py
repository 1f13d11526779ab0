"""Reading back what a channel holds."""

from collections import deque
from collections.abc import AsyncIterator, Sequence
from decimal import Decimal

from bots.common.adapter import Gone, Unavailable
from bots.slack.client import Client, Refused
from bots.slack.directory import Directory
from bots.slack.payloads import Post
from bots.slack.translate import overheard
from core.base.events import MOST_THREAD_REPLIES, Overheard, Place
from core.base.i18n import _
from core.base.markup.slack import mentioned_users


async def channels(client: Client) -> list[str]:
    """Return the ids of all the conversations that the bot is in, DMs first."""
    kinds = "im,mpim,private_channel,public_channel"
    pages = client.paginate("users.conversations", "channels", types=kinds, exclude_archived=True)
    listed = [channel async for channel in pages]
    return [channel["id"] for channel in sorted(listed, key=lambda channel: not channel.get("is_im"))]


async def posts(
    client: Client, channel: str, thread: str, share: float = 1, /, **bounds: str | bool
) -> AsyncIterator[Post]:
    """Yield the messages of a thread, its root first; or with no thread, those of the channel itself."""
    method, within = ("conversations.replies", {"ts": thread}) if thread else ("conversations.history", {})
    async for message in client.paginate(method, "messages", share, channel=channel, **within, **bounds):
        yield Post.model_validate(message)


async def find(client: Client, channel: str, ts: str) -> Post | None:
    """Return the message with this `ts`, unless it was deleted.

    conversations.history leaves out replies, whereas conversations.replies takes any message's ts.
    """
    try:
        async for post in posts(client, channel, ts, oldest=ts, latest=ts, inclusive=True):
            if post.ts == ts and post.subtype != "tombstone":
                return post
    except Refused as refusal:
        if refusal.code not in ("thread_not_found", "message_not_found"):
            raise
    return None


async def read_message(client: Client, directory: Directory, place: Place, ts: str) -> Overheard:
    try:
        post = await find(client, place.address, ts)
    except (Refused, Gone) as refusal:
        raise _unavailable(refusal) from None
    if post is None:
        raise Unavailable(_("that message has been deleted"))
    [heard] = await _overheard(directory, [post])
    return heard


async def read_thread(client: Client, directory: Directory, place: Place, before: str) -> list[Overheard]:
    if not place.thread:
        return []
    me = await client.me()
    root: list[Post] = []
    replies: deque[Post] = deque(maxlen=MOST_THREAD_REPLIES)
    try:
        async for post in posts(client, place.address, place.thread):
            if before and Decimal(post.ts) >= Decimal(before):
                break
            if post.is_by(me) or post.subtype == "tombstone":
                continue
            if post.root:
                replies.append(post)
            else:  # Slack may repeat it on every page.
                root = [post]
    except (Refused, Gone) as refusal:
        raise _unavailable(refusal) from None
    return [heard for heard in await _overheard(directory, [*root, *replies]) if heard.text]


async def _overheard(directory: Directory, found: Sequence[Post]) -> list[Overheard]:
    speakers = [post.user for post in found if post.user and not post.bot_id]
    names = await directory.names(speakers + [user for post in found for user in mentioned_users(post.markup)])
    return [overheard(post, names) for post in found]


def _unavailable(refusal: Refused | Gone) -> Unavailable:
    if str(refusal) == "missing_scope":
        return Unavailable(_("the Slack app lacks a history scope, which `bethink doctor` can name"))
    return Unavailable(_("Slack won't show it to me ({refusal})", refusal=refusal))

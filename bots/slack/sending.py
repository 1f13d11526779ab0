"""Posts a part, and only once: Slack has no idempotency key, so each message carries its own to be found by."""

import logging
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from bots.common.adapter import InDoubt, SendError, Unreachable, outside_thread
from bots.slack import history
from bots.slack.client import Client, Refused, translate_errors
from bots.slack.render import Body
from core.base.errors import Fault
from core.chat.parts import Part

log = logging.getLogger(__name__)

_MARKER = "bethink_part"
_SKEW = timedelta(hours=3)  # How far this host's clock may be ahead of Slack's.
_BAD_BLOCKS = ("invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long")
NO_THREAD = (
    "thread_not_found",
    "invalid_thread_ts",
    "cannot_reply_to_message",
    "restricted_action_thread_locked",
    "restricted_action_non_threadable_channel",
)
_REACTIONS = {"👍": "+1", "👌": "ok_hand", "❤": "heart", "🙏": "pray", "👀": "eyes", "✅": "white_check_mark"}


async def send(client: Client, part: Part) -> str | None:
    return await checking_for_outage(client, part, _send(client, part, Body.model_validate_json(part.body)))


async def checking_for_outage(client: Client, part: Part, sending: Awaitable[str | None]) -> str | None:
    """Await a send. If it gets no answer because Slack is down, raise `Unreachable`, not `InDoubt`."""
    try:
        return await sending
    except InDoubt:
        if not (part.is_passing or await _is_up(client)):  # It is the network and not this message.
            raise Unreachable("Slack is not answering") from None
        raise


async def _is_up(client: Client) -> bool:
    try:
        await client.sign_in()
    except (SendError, Fault):
        return False
    return True


async def _send(client: Client, part: Part, body: Body) -> str | None:
    """Send a part. What Slack refuses is sent again in a plainer way, for as long as there is one."""
    emoji = _REACTIONS.get(body.reaction.replace("\ufe0f", "")) if part.reply_to else None
    try:
        with translate_errors():
            if emoji and part.reply_to:
                await client.web.reactions_add(channel=part.place.address, timestamp=part.reply_to, name=emoji)
                return None
            if part.replaces:
                return await _update(client, part, body)
            return await _post(client, part, body)
    except Refused as refusal:
        if emoji:
            return None if refusal.code == "already_reacted" else await _send(client, part, Body(styled=body.styled))
        if refusal.code == "missing_scope":
            raise Unreachable("the Slack app lacks the scope chat:write; add it and reinstall the app") from None
        if refusal.code in _BAD_BLOCKS and body.styled.spans:
            return await _send(client, part, body.unstyled())
        if part.replaces and not part.is_passing:
            sent = await _send(client, replace(part, replaces=None), body)
            with suppress(SendError), translate_errors():  # A preview left behind would say the beginning twice.
                await client.web.chat_delete(channel=part.place.address, ts=part.replaces)
            return sent
        if refusal.code in NO_THREAD and (part.place.thread or part.reply_to):
            return await _send(client, outside_thread(part), body)
        raise


async def _update(client: Client, part: Part, body: Body) -> str:
    assert part.replaces
    await client.web.chat_update(
        channel=part.place.address,
        ts=part.replaces,
        text=body.fallback(),
        blocks=body.blocks(),
        parse="none",  # An update, unlike a post, is by default parsed as if someone had typed it.
        link_names=False,
        metadata=_metadata(part),
    )
    return part.replaces


async def _post(client: Client, part: Part, body: Body) -> str:
    try:
        thread = await thread_of(client, part)
        if part.is_repeat and (earlier := await _already_sent(client, part, thread)):
            return earlier
    except InDoubt as cause:  # Only a look went unanswered, so no send is in doubt.
        raise Unreachable(str(cause)) from None
    answer = await client.web.chat_postMessage(
        channel=part.place.address,
        thread_ts=thread or None,
        text=body.fallback(),
        blocks=body.blocks(),
        parse="none",
        link_names=False,
        mrkdwn=False,
        unfurl_links=False,
        unfurl_media=False,
        metadata=_metadata(part),
    )
    return str(answer["ts"])


def _metadata(part: Part) -> dict[str, object]:
    return {"event_type": _MARKER, "event_payload": {"key": part.key}}


async def thread_of(client: Client, part: Part) -> str:
    """Return the root of the thread that a part belongs in, or "" for none.

    A reaction does not say whether its message is a reply, and a thread can only be named by its root.
    """
    if part.place.thread or not (part.place.is_room and part.reply_to):
        return part.place.thread
    try:
        post = await history.find(client, part.place.address, part.reply_to)
    except Refused:
        return part.reply_to
    return (post.root or post.ts) if post else ""


async def _already_sent(client: Client, part: Part, thread: str) -> str | None:
    """Return the `ts` of the message that an earlier try posted, if there is one."""
    me = await client.me()
    oldest = f"{(part.written_at - _SKEW).timestamp():.6f}"
    try:
        async for post in history.posts(client, part.place.address, thread, oldest=oldest, include_all_metadata=True):
            if post.is_by(me) and post.metadata.model_dump() == _metadata(part):
                return post.ts
    except Refused as refusal:  # Better twice than never.
        log.warning("slack.resent_unchecked key=%s %s", part.key, refusal)
    return None

"""Which of a room's messages Bethink answers. The rest is not stored, unless the room has asked it to listen."""

from dataclasses import replace
from datetime import datetime

from core.base.events import Edit, Message
from core.chat import chats, rooms, transcript
from core.chat.chats import Conversation
from core.db import scheduled_jobs
from core.db.database import Tx
from core.db.runtime import Runtime
from core.hooks import MessageOverheard
from core.intake.arrival import is_exact_request
from core.memory import index
from core.people import access, accounts, codes
from core.people.accounts import Account
from core.routing import commands


def filter_message(tx: Tx, runtime: Runtime, message: Message, now: datetime) -> Message | None:
    """Return the message if it is to be answered. Otherwise store it, if the room is being listened to."""
    place = message.place
    settings = runtime.settings
    command = None if message.forwarded else commands.invocation(message.text, runtime.features.commands)
    sent = codes.find_in_text(message.text)
    if (command and command.is_known) or (sent and codes.find(tx, sent.code, now)):
        message = replace(message, addressed=True)
    room = chats.root_at(tx, place.platform, place.address)
    if room is None or not room.is_room:
        return message if message.addressed else None
    author = accounts.find(tx, place.platform, message.sender.address)
    if _follows_up(tx, message, author) and not command:
        message = replace(message, addressed=True)
    if message.addressed:
        return message
    if not isinstance(message, Edit) and access.would_admit(tx, settings, place.platform, message.sender):
        rooms.set_presence(tx, room.chat_id, message.sender.address, is_in=True)
    original = transcript.locate(tx, room.chat_id, message.platform_id)
    if original and isinstance(message, Edit):
        if author and original.author_id == author.id and access.is_member(settings, author):
            return message
        transcript.rewrite(tx, original.id, message.text)
    elif room.listening and not original:
        return _listen(tx, runtime, room, message, now)
    return None


def _follows_up(tx: Tx, message: Message, author: Account | None) -> bool:
    """Return whether the asker goes on in their thread. Once someone else speaks there, it takes a mention again."""
    thread = chats.find(tx, message.place) if message.place.thread and not isinstance(message, Edit) else None
    if thread is None or thread.asker_id is None:
        return False
    if author and author.id == thread.asker_id:
        return message.may_follow_up
    rooms.set_asker(tx, thread.id, None)
    return False


def _listen(tx: Tx, runtime: Runtime, room: Conversation, message: Message, now: datetime) -> Message | None:
    member = access.admit(tx, runtime.settings, message.place.platform, message.sender)
    if member and is_exact_request(tx, runtime.features, room, member, message):
        return message
    if message.text:
        conversation = chats.ensure_thread(tx, room.chat_id, message.place)
        if message.quoted and not room.may_hear(message.quoted):
            message = replace(message, quoted=None)
        message_id = transcript.add_incoming(tx, conversation, member.id if member else None, message, overheard=True)
        transcript.assign_sequence(tx, conversation.id, None, message_id)
        runtime.features.notify(MessageOverheard(tx, runtime.settings, room, now))
        scheduled_jobs.plan(tx, index.JOB_KIND, conversation.scope_id, message.sent_at, conversation.chat_id)
    return None

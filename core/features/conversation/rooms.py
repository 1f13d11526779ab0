"""Being in a room: listening to it, and taking a question out of it."""

from core.agent.request import Request
from core.base.events import Message, Sender
from core.base.i18n import _
from core.base.replies import Reply
from core.base.text import literal
from core.chat import chats, inbox, rooms, transcript


def listen(request: Request, words: str) -> Reply:
    conversation = request.conversation
    if not conversation.is_room:
        return Reply(_("/listen is for rooms. Here I read everything that you send."))
    wanted = {"on": True, "off": False}.get(words.lower())
    if wanted is None:
        state = _("I am listening here.") if conversation.listening else _("I am not listening here.")
        return Reply(f"{state} {_('/listen on and /listen off change that.')}")
    rooms.set_listening(request.tx, conversation.chat_id, listening=wanted)
    if not wanted:
        return Reply(_("I've stopped listening. From now on I keep only what is addressed to me."))
    announcement = Reply(
        _(
            "{name} has asked me to listen. From now on I store everything that is said in this room, and act"
            " on plain list and reminder requests without a mention. /listen off stops it.",
            name=literal(request.asker.name),
        )
    )
    if conversation.thread and (room := chats.root_at(request.tx, conversation.platform, conversation.address)):
        request.tell(room, lambda: announcement)  # Not everyone reads this thread.
    return announcement


def answer_in_private(request: Request, message_id: int) -> Reply:
    """Ask the question again in the asker's private chat, where their own memory can be read."""
    tx, asker = request.tx, request.asker
    question = transcript.get(tx, request.audience, message_id)
    if question is None or question.author_id != asker.id:
        return Reply(_("Only the person who asked can take that private."))
    private = chats.private_of(tx, asker.id)
    if private is None:
        return Reply(_("We have no private chat yet. Message me directly, and ask me there."))
    again = Message(
        key=f"private:{message_id}",
        place=private.place,
        sender=Sender(asker.address, asker.name),
        platform_id="",
        sent_at=request.now,
        text=question.text,
    )
    if inbox.find(tx, again) is None:
        copy_id = transcript.add_incoming(tx, private, asker.id, again)
        inbox.add(tx, again, "message", private.id, asker.id, now=request.now, lane="turn", message_id=copy_id)
        tx.when_committed.append(lambda: request.signals.wake(private.id, "turn"))
    return Reply(_("I'll answer that in our private chat."))

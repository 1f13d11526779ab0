"""Pinning messages, and finding them again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from core.agent.request import Refused, Request
from core.agent.tools import Arguments, Description, ToolOutcome, internal_tool
from core.base.events import Message, Sender
from core.base.i18n import N_, _
from core.base.ids import Item
from core.base.replies import Reply
from core.base.text import clip, literal
from core.chat import chats, outbox, transcript
from core.chat.attachments import FetchedAttachment
from core.chat.transcript import StoredMessage
from core.db import scheduled_jobs
from core.features.moments import cards, jobs, store
from core.features.moments.store import PIN_SALIENCE, Moment, Moments
from core.memory import index
from core.memory.knowledge import raise_salience

_LOOSE = 0.15  # Someone who is looking through moments wants the nearest, even if it is not very near.


def _store(request: Request) -> Moments:
    return Moments(request.tx, request.audience)


def pinned(request: Request, fetched: Sequence[FetchedAttachment]) -> Reply | None:
    """Answer a pin. A message that Bethink never stored comes as an attachment."""
    event, conversation = request.event, request.conversation
    if not transcript.locate(request.tx, conversation.chat_id, event.platform_id):
        said = next((said for each in fetched for said in each.overheard), None)
        if said is None or not said.text.strip():
            problem = next((each.problem for each in fetched if each.problem), _("it has no text"))
            return Reply(_("I couldn't pin that: {cause}.", cause=literal(problem)), is_aside=True)
        if not conversation.may_hear(said):
            return Reply(_("I couldn't pin that: it is from when this was a private chat."), is_aside=True)
        message = Message(
            key="",
            place=conversation.place,
            sender=Sender("", said.speaker),
            platform_id=event.platform_id,
            sent_at=said.at,
            text=said.text,
        )
        transcript.add_incoming(request.tx, conversation, None, message, searchable=False, overheard=True)
    return _pin(request, transcript.locate(request.tx, conversation.chat_id, event.platform_id), event.action or "")


def pin(request: Request, _words: str) -> Reply | None:
    """Pin the last answer. As a reply, /pin arrives as a pin instead."""
    last = transcript.last_answer(request.tx, request.conversation)
    if last is None:
        return Reply(
            f"{_('I have given no answer here to pin.')} {_how(request)}",
            is_aside=True,
        )
    return _pin(request, last, f"command:{request.event.id}")


def _pin(request: Request, message: StoredMessage | None, mark: str) -> Reply | None:
    """Pin a message. The card is posted here, so that it can be updated later."""
    tx = request.tx
    moments = _store(request)
    chat_id = request.conversation.chat_id
    if message is None or not message.text.strip():
        return Reply(_("I couldn't pin that: it has no text."), is_aside=True)
    tx.lock(f"pin:{message.id}")
    known = store.of_message(tx, message.id)
    moment = known or moments.add(chats.get(tx, message.conversation_id), message, request.asker.id, request.now)
    moments.pin(moment, chat_id, mark, request.asker.id)
    if known:
        already = Reply(_("That is pinned already, as {title}.", title=literal(known.title)), is_aside=True)
        return already if mark.startswith("command:") else None
    store.put_in_index(tx, moment, chat_id, request.now, request.embedder)
    raise_salience(tx, [message.id], PIN_SALIENCE)
    scheduled_jobs.plan(tx, jobs.JOB_KIND, moment.id, request.now, chat_id)
    moments.set_card(moment, request.say(cards.card(moment, request.zone), [Item("moment", moment.id)]))
    return None


def _how(request: Request) -> str:
    if platform := request.settings.platform(request.conversation.platform):
        return platform.how_to_pin(request.settings)
    return _("To pin a reply of mine, send /pin after it.")


def moments(request: Request, query: str) -> Reply:
    return _page(request, query, request.event.message_id or 0, 0)


def turn_page(request: Request, command_id: int, number: int = 0) -> Reply:
    """Show another page. A button is too small for the query, so it names the command that held it."""
    command = transcript.get(request.tx, request.audience, command_id)
    query = "".join(command.text.split(maxsplit=1)[1:]) if command else ""
    return replace(_page(request, query, command_id, number), in_place=True)


def _page(request: Request, query: str, command_id: int, number: int) -> Reply:
    found = search(request, query) if query else _store(request).latest()
    if not found:
        missing = _('No moment matches "{query}".', query=literal(clip(query, 80))) if query else _("No moments yet.")
        return Reply(f"{missing} {_how(request)}")
    size = request.settings.moments.page
    return cards.page(found, request.zone, number=number, size=size, turn_to=f"moment.page:{command_id}")


def search(request: Request, query: str, similar: float = _LOOSE) -> list[Moment]:
    hits = index.find(request.tx, request.audience, request.embedder, query, similar=similar, kinds=["moment"])
    return _store(request).of_messages([hit.message_id for hit in hits])


def nearest(request: Request, question: str) -> Reply | None:
    """Return the moment that a question is about, for when there is no model to word an answer."""
    found = search(request, question, request.settings.memory.similar)
    return cards.whole(found[0], request.zone) if found else None


def open_one(request: Request, moment_id: int) -> Reply:
    moment = _store(request).get(moment_id)
    return cards.whole(moment, request.zone) if moment else Reply(_("That moment is gone."))


def remove(request: Request, moment_id: int) -> Reply:
    moment = _store(request).get(moment_id)
    if moment is None:
        return Reply(_("That moment is gone."))
    if request.conversation.is_room and request.asker.id not in _store(request).pinners(moment):
        return Reply(_("Only someone who pinned that can remove it."))
    store.remove(request.tx, moment)
    if moment.card_id:
        outbox.update(request.tx, request.signals, moment.card_id, cards.removed, request.now)
    return cards.removed()


_TITLES = {"find": N_("Look at pinned moments"), "pin": N_("Pin a message"), "remove": N_("Remove a pinned moment")}


def _describe(request: Request, arguments: Arguments) -> Description:
    title = _(_TITLES[arguments["action"]])
    if arguments["action"] == "find":
        return Description(title)
    if arguments["action"] == "pin":
        which = _("the one that you replied to") if request.event.reply_to else _("my last answer")
        return Description(title, ((_("Message"), which),))
    found = _store(request).get(arguments["id"]) if 0 < arguments["id"] < 2**63 else None
    if found is None:
        raise Refused("No moment has that id. Find it first.")
    return Description(title, ((_("Moment"), found.title or clip(found.text, 100)),))


@internal_tool(
    "keeps",
    titles=_TITLES,
    describe=_describe,
    read_actions=("find",),
    is_common=True,
    triggers=("pin that", "pin this", "i pinned", "my moments", "unpin", "save that answer"),
)
def moment(
    request: Request,
    action: Literal["find", "pin", "remove"],
    query: Annotated[str, Field(description="leave out for the latest")] = "",
    id: Annotated[int, Field(description="from find")] = 0,
) -> ToolOutcome:
    """Find or remove pinned moments, or pin your last answer."""
    if action == "find":
        found = (search(request, query) if query else _store(request).latest())[: request.settings.moments.page]
        rows = (f'id {each.id}, {each.said_at:%Y-%m-%d}, "{each.title}": {clip(each.text, 1000)}' for each in found)
        drawn_from = (item for each in found for item in (Item("moment", each.id), Item("message", each.message_id)))
        return ToolOutcome("\n\n".join(rows) or "None.", drawn_from=tuple(drawn_from))
    if action == "remove":
        reply = remove(request, id if 0 < id < 2**63 else 0)
        if reply != cards.removed():
            raise Refused(reply.text)
        return ToolOutcome("Removed.", replace(reply, in_place=False))
    target = request.event.reply_to and transcript.locate(
        request.tx, request.conversation.chat_id, request.event.reply_to
    )
    if refusal := _pin(request, target, f"command:{request.event.id}") if target else pin(request, ""):
        raise Refused(refusal.text)
    return ToolOutcome("Pinned, and the person has been shown its card.")

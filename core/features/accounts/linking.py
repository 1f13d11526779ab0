"""One person on several platforms."""

from datetime import timedelta
from functools import partial

from core.agent.request import Request
from core.base.events import Place, Sender
from core.base.i18n import N_, _
from core.base.replies import Reply
from core.base.text import literal
from core.chat import chats
from core.people import access, accounts, codes, links
from core.people.accounts import Account
from core.people.codes import LINK_CODE_LIFETIME

_LAPSED = N_("That request has expired or was already answered. /link starts a new one.")


def link(request: Request, words: str) -> Reply:
    if words:
        return Reply(_("That isn't a code. One looks like ABCD-EFGH-JKLM-NPQR, and /link by itself makes one."))
    code = codes.issue(request.tx, "link", request.asker.id, request.now + LINK_CODE_LIFETIME)
    minutes = LINK_CODE_LIFETIME // timedelta(minutes=1)
    text = _(
        "Within {minutes} minutes, send this code to me from your other account, in a private chat."
        " I'll then ask you here to confirm.",
        minutes=minutes,
    )
    return Reply(f"{text}\n\n`{code}`", remembered=text)


def _confirm(request: Request, request_id: int, *, first_reads: bool, second_reads: bool) -> Reply:
    tx, first = request.tx, request.asker
    asked = links.take_request(tx, request_id, first, request.now, to_refuse=False)
    if asked is None:
        return Reply(_(_LAPSED), in_place=True)
    second = accounts.find(tx, asked.platform, asked.address)
    if problem := links.obstacle(first, second):
        return Reply(problem, in_place=True)
    if second is None or not access.is_member(request.settings, second):
        second = accounts.add_member(tx, asked.platform, Sender(asked.address, asked.name), "code")
    links.join(tx, first, second, first_reads=first_reads, second_reads=second_reads)
    place = Place(asked.platform, asked.chat_address, is_room=False)
    if not (there := chats.ensure(tx, place, second, request.now)).is_room:
        request.tell(there, lambda: _linked(first, reads=second_reads, is_read=first_reads))
    return _linked(second, reads=first_reads, is_read=second_reads)


def _linked(other: Account, *, reads: bool, is_read: bool) -> Reply:
    how = {
        (True, True): _("Each can read the other."),
        (True, False): _("This account can read that one, but not the other way round."),
        (False, True): _("That account can read this one, but not the other way round."),
    }[reads, is_read]
    # Translators: {how} is a whole sentence.
    return Reply(_("Linked with {name}. {how} /unlink undoes it.", name=literal(other.label), how=how), in_place=True)


both_ways = partial(_confirm, first_reads=True, second_reads=True)
from_here = partial(_confirm, first_reads=True, second_reads=False)
from_there = partial(_confirm, first_reads=False, second_reads=True)


def refuse(request: Request, request_id: int) -> Reply:
    taken = links.take_request(request.tx, request_id, request.asker, request.now, to_refuse=True)
    if taken is None:
        return Reply(_(_LAPSED), in_place=True)
    for other in (
        chats.private_of(request.tx, taken.account_id),
        chats.root_at(request.tx, taken.platform, taken.chat_address),
    ):
        if other and other.chat_id != request.conversation.chat_id:
            request.tell(other, lambda: Reply(_("The link was called off. Nothing was linked.")))
    return Reply(_("Nothing was linked."), in_place=True)


def unlink(request: Request, _words: str) -> Reply | None:
    others = links.unlink(request.tx, request.asker)
    if not others:
        text = _("This account isn't linked to another.")
        if request.asker.role == "owner":
            text += " " + _("The owner's terminal and the account that claimed me always stay one.")
        return Reply(text)
    for there in filter(None, (chats.private_of(request.tx, other.id) for other in others)):
        request.tell(
            there,
            lambda: Reply(_("{label} is no longer linked with this account.", label=literal(request.asker.label))),
        )
    names = ", ".join(literal(other.label) for other in others)
    # An ordinary reply counts as drawn from the audience that this has just narrowed, and would be withheld.
    request.tell(
        request.conversation,
        lambda: Reply(_("Unlinked from {names}. Each account keeps what was said on it.", names=names)),
    )
    return None


def home(request: Request, _words: str) -> Reply:
    accounts.set_home(request.tx, request.asker, request.conversation.chat_id)
    return Reply(_("This is now your home chat. Reminders come here when the chat that they were set in is gone."))

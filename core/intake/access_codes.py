"""A message that is a one-time code. The code itself is never stored."""

import logging
from dataclasses import replace

from core.base.events import Message
from core.base.i18n import _, speaking
from core.base.replies import Action, Card, Reply
from core.base.text import literal
from core.chat import chats, languages, outbox
from core.db.database import Tx
from core.db.runtime import Runtime
from core.intake.arrival import Arrival, Receipt
from core.people import accounts, codes, links
from core.people.accounts import Account
from core.people.codes import LINK_CODE_LIFETIME, Code, SentCode

log = logging.getLogger(__name__)


def redeem(tx: Tx, runtime: Runtime, message: Message, member: Account | None, *, may_try: bool) -> Receipt | None:
    """Act on a message that is a code, or return None if it is an ordinary message."""
    sent = codes.find_in_text(message.text)
    if sent is None:
        return None
    settings = runtime.settings
    language = (
        languages.of_account(tx, settings, member.id) if member else languages.of_sender(settings, message.sender)
    )
    with speaking(language.locale):
        return _redeem(tx, runtime, message, member, sent, may_try=may_try)


def _redeem(
    tx: Tx, runtime: Runtime, message: Message, member: Account | None, sent: SentCode, *, may_try: bool
) -> Receipt | None:
    def answer(reply: Reply, *, wrong: bool = False) -> Receipt:
        if member:
            return Receipt(Arrival.of(tx, runtime, message, member).answer_at_once(message, reply), wrong_code=wrong)
        return Receipt(is_stranger=True, notice=reply.text, wrong_code=wrong)

    code = codes.find(tx, sent.code, runtime.clock.now()) if may_try else None
    if code is None:
        if member and sent.is_bare:
            return None  # It only looks like one, as licence keys do.
        who = f"{message.place.platform}:{message.sender.address}"
        problem = _("That code is wrong, expired or already used. Your id is `{who}`.", who=who)
        return answer(Reply(problem if may_try else _("Too many wrong codes. Try again in an hour.")), wrong=True)
    if message.place.is_room:
        codes.consume(tx, code)
        refusal = _("Codes work only in a private chat with me. Others have seen this one, so get a new one.")
        if code.purpose == "claim":
            refusal += " " + _("Restart me, or run `bethink dashboard` and open Set up.")
        return answer(Reply(refusal))
    if code.purpose == "link":
        return answer(_ask_to_link(tx, runtime, message, member, code))
    if code.purpose == "invite" and member:
        return answer(Reply(_("You are a member already, so that code is still good for someone else.")))
    codes.consume(tx, code)
    return _admit(tx, runtime, message, code)


def _admit(tx: Tx, runtime: Runtime, message: Message, code: Code) -> Receipt:
    platform = message.place.platform
    sender = message.sender
    is_claim = code.purpose == "claim"
    account = links.make_owner(tx, platform, sender) if is_claim else accounts.add_member(tx, platform, sender, "code")
    log.info("people.joined account=%d by=%s", account.id, code.purpose)
    arrival = Arrival.of(tx, runtime, message, account)
    if is_claim:
        arrival.tell(Reply(_("You are now the owner of this Bethink.")))
    elif code.account_id and (inviter := chats.private_of(tx, code.account_id)):
        with languages.speaking_in(tx, runtime.settings, inviter):
            news = Reply(_("{name} has joined with your invite.", name=literal(account.label)))
            outbox.post(tx, runtime.signals, inviter, news, arrival.now, scopes=())
    return Receipt(arrival.add_message(replace(message, text="/start", quoted=None, forwarded=False)))


def _ask_to_link(tx: Tx, runtime: Runtime, message: Message, member: Account | None, code: Code) -> Reply:
    assert code.account_id
    first = accounts.get(tx, code.account_id)
    home = chats.private_of(tx, first.id)
    second = accounts.find(tx, message.place.platform, message.sender.address)
    if problem := links.obstacle(first, second):
        return Reply(problem)
    if home is None:
        return Reply(_("The chat that made that code is closed. Write to me there, and make a new one."))
    codes.consume(tx, code)
    now = runtime.clock.now()
    request = links.request(tx, first.id, message, now + LINK_CODE_LIFETIME)
    with languages.speaking_in(tx, runtime.settings, home):
        outbox.post(tx, runtime.signals, home, links.question(request, first), now, scopes=())
    text = _("Now confirm in the other chat, as {name}.", name=literal(first.label))
    if member:
        text += " " + _("If that isn't you, cancel now: they could read what you have told me.")
    return Reply(text, Card(actions=(Action(_("Cancel"), f"link.refuse:{request.id}"),)))

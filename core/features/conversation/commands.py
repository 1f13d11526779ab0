"""Commands about the conversation itself."""

from core.agent import approvals, journal, summary
from core.agent.request import Request
from core.base.i18n import _
from core.base.replies import Card, Reply
from core.base.text import literal
from core.chat import chats, inbox, lanes
from core.db import leases
from core.features.conversation import help
from core.features.persona import rapport
from core.features.preferences import timezone
from core.language.time.formatting import format_clock, format_zone

_WELCOME_EXAMPLES = 3


def start(request: Request, _words: str) -> Reply:
    here = _("I'm here. /help shows what I can do.")
    return welcome(request) or Reply(f"{request.asker.greeting} {here}")


def welcome(request: Request, *, only_first: bool = False) -> Reply | None:
    """Return the welcome, once for each person. With `only_first`, not for someone who has written before."""
    tx, asker = request.tx, request.asker
    held = rapport.lock(tx, asker.person_id)
    if held.is_welcomed or (only_first and (held.heard_at or inbox.has_earlier(tx, request.event))):
        return None
    rows = "\n".join(f"- {quoted[0]}" for quoted in list(help.examples(request).values())[:_WELCOME_EXAMPLES])
    introduction = _("I'm {name}. Some things to try:", name=literal(request.settings.name))
    text = f"{asker.greeting} {introduction}\n\n{rows}\n\n"
    if request.conversation.is_room:  # Their zone is their own business, and so is the one welcome.
        return Reply(text + _("/help shows more."))
    rapport.update(tx, held, is_welcomed=True)
    zone = format_zone(request.zone)
    text += _(
        "I make it {time} for you ({zone}). If that is wrong, send /timezone and your city.",
        time=format_clock(request.now.astimezone(request.zone).time()),
        zone=zone,
    )
    return Reply(text, Card(actions=(timezone.button(request.zone, _("{zone} is right", zone=zone)),)))


def new(request: Request, words: str) -> Reply:
    chats.start_topic(request.tx, request.conversation.id, request.event.id)
    text = _("Fresh topic. I can still look up what came before.")
    return Reply(f"{text} {_('Send your first message by itself.')}" if words else text)


def stop(request: Request, _words: str) -> Reply | None:
    """End the asker's turn that is waiting for a model. Messages behind it are still answered."""
    tx, conversation_id = request.tx, request.conversation.id
    lease = lanes.lease_name(conversation_id, "turn")
    leases.freeze(tx, lease)
    waiting = inbox.waiting(tx, conversation_id, "turn")
    running = [entry for entry in waiting if entry.state != "pending" or entry.failures]
    own = [entry for entry in running if entry.account_id == request.asker.id and entry.id < request.event.id]
    withdrawn = approvals.withdraw_for_asker(request)
    if withdrawn and not own:
        return Reply(_("Stopped. I won't do what I had asked you about."))
    if not running and inbox.waiting(tx, conversation_id, "task"):
        return Reply(_("I'm not answering anything. /tasks pauses or cancels work in the background."))
    if not own:
        return Reply(_("Nothing of yours is running.") if running else _("Nothing is running."))
    if all(entry in own for entry in running if entry.state == "thinking"):
        leases.revoke(tx, lease)
    so_far = journal.close(tx, own)
    inbox.finish(tx, own, "stopped", request.now)
    done = [confirmation.markdown for confirmation in so_far.confirmations]
    blocks = [_("Stopped. This was already done:") if done else _("Stopped."), *done, summary.describe(so_far)]
    request.say(Reply("\n\n".join(filter(None, blocks))), so_far.drawn_from, is_tainted=so_far.is_tainted)
    return None

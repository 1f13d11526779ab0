"""Commands about the conversation itself."""

from core import leases
from core.act import approvals, journal, summary
from core.act.request import Request
from core.delivery import chats, inbox
from core.replies import Reply
from core.text import literal


def start(request: Request, _: str) -> Reply:
    return Reply(
        f"Hi {literal(request.asker.name)}, I'm Bethink. I remember what you tell me, and I keep your reminders."
        ' Try "remind me in 10 minutes to stretch", or just talk to me. /help lists the commands.\n\n'
        f"Your times are in {request.zone.key}. /timezone changes that."
    )


def new(request: Request, words: str) -> Reply:
    chats.start_topic(request.tx, request.conversation.id, request.event.id)
    return Reply(
        "Fresh topic. I can still look up what came before." + " Send your first message by itself." * bool(words)
    )


def stop(request: Request, _: str) -> Reply | None:
    """Ends the asker's turn that is waiting for a model. Messages behind it are still answered."""
    tx, conversation_id = request.tx, request.conversation.id
    lease = inbox.lease_name(conversation_id, "turn")
    leases.freeze(tx, lease)
    waiting = inbox.waiting(tx, conversation_id, "turn")
    running = [entry for entry in waiting if entry.state != "pending" or entry.failures]
    own = [entry for entry in running if entry.account_id == request.asker.id and entry.id < request.event.id]
    withdrawn = approvals.withdraw_own(request)
    if withdrawn and not own:
        return Reply("Stopped. I won't do what I had asked you about.")
    if not own:
        return Reply("Nothing of yours is running." if running else "Nothing is running.")
    if all(entry in own for entry in running if entry.state == "thinking"):
        leases.revoke(tx, lease)
    so_far = journal.close(tx, own)
    inbox.finish(tx, own, "stopped")
    done = [confirmation.markdown for confirmation in so_far.confirmations]
    blocks = ["Stopped. This was already done:" if done else "Stopped.", *done, summary.account(so_far)]
    request.say(Reply("\n\n".join(filter(None, blocks))), so_far.drawn_from, is_tainted=so_far.is_tainted)
    return None

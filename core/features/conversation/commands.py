"""Commands about the conversation itself."""

from core.agent import approvals, journal, summary
from core.agent.request import Request
from core.base.i18n import _
from core.base.replies import Reply
from core.base.text import literal
from core.chat import chats, inbox, lanes
from core.db import leases
from core.features.accounts import timezone
from core.features.persona import rapport

_EXAMPLES = {
    "reminders": '"remind me in 10 minutes to stretch"',
    "lists": '"add milk and eggs to the shopping list"',
    "knowledge": '"remember that my locker is 42", and ask me next week',
}


def start(request: Request, _words: str) -> Reply:
    return welcome(request) or Reply(
        _("Hi {name}! I'm here. /help lists what I can do.", name=literal(request.asker.name))
    )


def welcome(request: Request, *, only_first: bool = False) -> Reply | None:
    """Return the welcome, once for each person. With `only_first`, not for someone who has written before."""
    tx, asker = request.tx, request.asker
    held = rapport.lock(tx, asker.person_id)
    if held.is_welcomed or (only_first and (held.heard_at or inbox.has_earlier(tx, request.event))):
        return None
    examples = [f"- {example}\n" for feature, example in _EXAMPLES.items() if feature in request.features]
    greeting = f"Hi {literal(asker.name)}, I'm {literal(request.settings.name)}."
    text = f"{greeting} Some things to try:\n\n{''.join(examples)}\n"
    if request.conversation.is_room:  # Their zone is their own business, and so is the one welcome.
        return Reply(_("{text}/help lists the commands.", text=text))
    rapport.update(tx, held, is_welcomed=True)
    now = request.now.astimezone(request.zone)
    text += f"I make it {now:%H:%M} for you ({request.zone.key}). If that is wrong, send /timezone and your city."
    return timezone.offer(text, [request.zone], "{} is right")


def new(request: Request, words: str) -> Reply:
    chats.start_topic(request.tx, request.conversation.id, request.event.id)
    return Reply(
        "Fresh topic. I can still look up what came before." + (" Send your first message by itself." if words else "")
    )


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
    blocks = ["Stopped. This was already done:" if done else "Stopped.", *done, summary.describe(so_far)]
    request.say(Reply("\n\n".join(filter(None, blocks))), so_far.drawn_from, is_tainted=so_far.is_tainted)
    return None


def help_command(request: Request, _words: str) -> Reply:
    commands = request.features.commands.values()
    usable = (command for command in commands if command.only != "by the owner" or request.asker.runs_install)
    rows = "\n".join(f"- {command.usage}: {command.summary}" for command in usable)
    return Reply(_("Talk to me as you would to anyone, or use a command.\n\n{rows}", rows=rows))

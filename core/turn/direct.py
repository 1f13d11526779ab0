"""Everything that is answered with no model."""

from core.act.request import Request
from core.delivery import transcript
from core.models import usage
from core.models.models import Models
from core.replies import Reply
from core.routing.router import Route
from core.skills import catalogue, schedule

NO_MODEL = (
    "I have no model to answer that with. To add one, run `bethink setup` where I'm installed, or set"
    " `OPENAI_API_KEY` (or `OPENAI_BASE_URL`) and `BETHINK_MODEL`. Reminders and commands work without one: see /help."
)


def is_control(request: Request) -> bool:
    """A button, an edit or a command."""
    event = request.event
    return event.kind != "message" or (event.lane == "quick" and catalogue.invocation(event.text) is not None)


def control(request: Request) -> Reply | None:
    event = request.event
    if event.kind == "button":
        return catalogue.press(request, event.action or "")
    command = catalogue.invocation(event.text)
    if event.kind == "message":
        return command.run(request) if command else None
    if event.origin != "member" or not event.message_id or not transcript.is_placed(request.tx, event.message_id):
        return None  # A message that is still waiting will be answered as it reads now.
    is_remind = command and command.name == "remind"
    return schedule.follow_edit(request, f"remind me {command.words}" if command and is_remind else event.text)


def without_model(request: Request, route: Route, models: Models) -> Reply | None:
    """The reply, unless it takes a model and one can be asked."""
    limit = request.settings.turns.longest_message
    if any(len(entry.text) > limit for entry in request.batch):
        return Reply(f"That is more than I can read at once. Could you keep it under {limit:,} characters?")
    if not any(entry.text for entry in request.batch):
        kinds = " or ".join(sorted({kind for entry in request.batch for kind in entry.attachments})) or "message"
        return Reply(f"I can only read text, so I can't tell what's in that {kinds}.")
    if route.wish:
        return schedule.grant(request, route.wish)
    if route.direct:
        return schedule.reminders(request) if route.intent == "reminder_query" else Reply(reaction="👍")
    if not models.has("reply"):
        unread = f"I haven't set a reminder. {schedule.HOW_TO_ASK}\n\n" if route.intent == "reminder_set" else ""
        return Reply(unread + NO_MODEL)
    if usage.is_over_cap(request.tx, request.settings, request.asker, request.now):
        return Reply(
            f"You have reached today's limit of {request.settings.daily_tokens:,} tokens, so I can't answer that"
            f" until midnight ({request.zone.key}). Reminders and commands still work; /usage has the figures."
        )
    return None

"""Everything that is answered with no model."""

from dataclasses import replace

from core.agent.request import Request
from core.base.events import UNKNOWN_KIND, UNNAMED
from core.base.i18n import ENGLISH, N_, _, current_locale, format_list, format_number
from core.base.replies import Reply
from core.base.text import clip, literal
from core.chat import transcript
from core.chat.attachments import FetchedAttachment
from core.hooks import LineCaptured, MessageEdited, MessagePinned, ModelMissing, RequestUnread
from core.language.recall.question import is_personal
from core.routing import commands
from core.routing.router import Route
from core.turn import best_hits
from core.turn.turn import Turn

_OPENING = 200
_NO_MODEL = N_(
    "I have no model to answer that with. My owner can add one under Models in the /dashboard, with `bethink setup`,"
    " or by setting `BETHINK_MODEL`, with `OPENAI_API_KEY` or `OPENAI_BASE_URL`."
    " Reminders, lists and commands work without one: see /help."
)


def is_control(request: Request) -> bool:
    """Return whether the event is a button, a pin, an edit, a command, or something from a vault's page."""
    event = request.event
    return event.kind not in ("message", "prompt") or (
        event.lane == "quick" and commands.invocation(event.text, request.features.commands) is not None
    )


def handle_control(turn: Turn, request: Request) -> Reply | None:
    event = request.event
    if event.kind == "capture":
        request.features.notify(LineCaptured(request))
        return None
    if event.kind == "pin":
        return request.features.ask(MessagePinned(request, turn.attachments))
    if event.kind == "button":
        return commands.press(request, event.action or "")
    if refusal := _refuse_too_long(request):
        return refusal
    command = commands.invocation(event.text, request.features.commands)
    if event.kind == "message":
        return command.run(request) if command else None
    if event.origin != "member" or not event.message_id or not transcript.has_sequence(request.tx, event.message_id):
        return None  # A message that is still waiting will be answered as it reads now.
    if command:
        return request.features.ask(MessageEdited(request, command.name, command.words))
    return request.features.ask(MessageEdited(request, None, event.text))


def unread_files_notice(turn: Turn) -> str:
    """Say which of the turn's attachments were not read, if any."""
    failed = (file for file in turn.attachments if file.problem and file.message_id)
    lines = [_("I couldn't read {name}: {cause}.", name=_name_of(file), cause=literal(file.problem)) for file in failed]
    if kinds := {label for event in turn.batch for label in event.attachments if transcript.is_unreadable(label)}:
        lines.append(_cannot_read(kinds))
    return "\n".join(lines)


def _name_of(file: FetchedAttachment) -> str:
    return _(file.name) if file.name in UNNAMED.values() else literal(file.name)


def _cannot_read(kinds: set[str]) -> str:
    named = literal(format_list([_(kind) for kind in sorted(kinds) or [UNKNOWN_KIND.name]], "or"))
    # Translators: {kind} is a bare noun, such as "video". It may go in brackets.
    return _("I can't read that {kind}. I take text, voice notes, images and documents.", kind=named)


def _refuse_too_long(request: Request) -> Reply | None:
    """Return a refusal if a message is too long. Only its opening is kept, so that it cannot fill later prompts."""
    limit = request.settings.turns.longest_message
    refused = [event for event in request.batch if len(event.text) > limit]
    if not refused:
        return None
    for event in refused:
        if event.message_id:
            transcript.rewrite(request.tx, event.message_id, clip(event.text, _OPENING))
    return Reply(
        _(
            "That is more than I can read at once. Could you keep it under {limit} characters?",
            limit=format_number(limit),
        )
    )


def refuse_unreadable(turn: Turn, request: Request) -> Reply | None:
    """Return a refusal if the turn is too long, or has nothing in it that can be read."""
    if refusal := _refuse_too_long(request):
        return refusal
    files = [file for file in turn.attachments if file.message_id]
    failed = {file.message_id for file in files} - {file.message_id for file in files if not file.problem}
    if all(event.message_id in failed for event in turn.batch):
        return Reply(unread_files_notice(turn))
    if not (files or turn.text.strip()):
        return Reply(_cannot_read({kind for event in turn.batch for kind in event.attachments}))
    return None


def reply_without_model(turn: Turn, request: Request, route: Route) -> Reply | None:
    """Return what to say if the turn needs a model, and none can be asked."""
    files = [file for file in turn.attachments if file.message_id]
    if not turn.models.has("reply"):
        if read := [literal(file.name) for file in files if file.kind == "file" and not file.problem]:
            taken = _("I've read {names}, and will remember it.", names=format_list(read))
            return Reply(f"{taken}\n{unread_files_notice(turn)}\n\n{_(_NO_MODEL)}")
        if is_personal(turn.text) and not files and (found := request.features.ask(ModelMissing(request))):
            return found
        wordings = request.features.notify(RequestUnread(route.intent, turn.text))
        if not files and (remembered := best_hits.reply(request)):
            return replace(remembered, text="\n\n".join([remembered.text, *wordings]))
        if current_locale().language != ENGLISH and not wordings:
            wordings = [_("With no model, lists take English or /list, as in: /list shopping add milk, eggs")]
        return Reply("\n\n".join([*wordings, _(_NO_MODEL)]))
    return None

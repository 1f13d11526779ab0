"""Has a person's pages renewed when what they show may have changed, and names the notes that an answer uses."""

from core import hooks
from core.agent.request import Request
from core.features.vault import capture_handler, captures, service, store


def follow_change(hook: hooks.ChangedOutsideChat) -> None:
    _renew_pages(hook.request)


def follow_turn(hook: hooks.TurnEnded) -> None:
    request, event = hook.request, hook.request.event
    if event.kind == "capture" and hook.ending == "set_aside":
        captures.settle(request.tx, int(event.action or 0), f"{event.text[:80]} → I couldn't handle that.")
    is_about_something = hook.reply and hook.reply.about
    if hook.journal.steps or is_about_something or event.kind in ("button", "capture", "step"):
        _renew_pages(request)


def take_capture(hook: hooks.LineCaptured) -> None:
    capture_handler.take(hook.request)


def cite_notes(hook: hooks.AnswerWritten) -> str:
    return service.citation(hook.request, hook.answer, hook.request.text, hook.shown)


def tidy(hook: hooks.Tidying) -> None:
    captures.prune(hook.tx, hook.finished_before)


def _renew_pages(request: Request) -> None:
    store.plan_page_updates_of(request.tx, request.asker.person_id, request.now)

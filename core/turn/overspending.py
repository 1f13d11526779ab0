"""Ends a turn that needs the model after a daily budget is used up."""

from dataclasses import replace

from core.agent.request import Request
from core.base.i18n import _
from core.base.replies import Reply
from core.chat import transcript
from core.hooks import PromptSkipped
from core.llm import budgets
from core.llm.budgets import Budget
from core.turn import best_hits
from core.turn.turn import Turn


def budget_used_up(request: Request) -> Budget | None:
    is_unattended = request.event.is_unattended
    return budgets.used_up(request.tx, request.settings, request.asker, request.now, is_unattended=is_unattended)


def refuse(turn: Turn, request: Request, budget: Budget) -> None:
    """Answer a person's message with the reason. Of scheduled prompts, they are told only once."""
    if request.event.is_unattended:
        _skip_prompt(turn, request, budget)
        return
    budgets.note_told(request.tx, request.asker, budget)
    consequence = _(
        "I can't answer that until midnight ({zone}). Reminders, lists and commands still work; /usage in a private"
        " chat has the figures.",
        zone=budget.zone,
    )
    text = f"{budget.cause} {consequence}"
    remembered = None if turn.attachments else best_hits.reply(request)
    turn.finish(request, replace(remembered, text=f"{text}\n\n{remembered.text}") if remembered else Reply(text))


def _skip_prompt(turn: Turn, request: Request, budget: Budget) -> None:
    request.features.notify(PromptSkipped(request, budget.lifts_at))
    budgets.tell_once(request.tx, turn.runtime, request.asker, budget, otherwise=turn.conversation)
    turn.finish(request, None)
    # Left unanswered in the history, it would be answered with the next message, and crowd out the conversation.
    transcript.exclude_from_prompts(request.tx, [event.message_id for event in turn.batch if event.message_id])

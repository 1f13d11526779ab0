"""A task as its person sees it. Pure."""

from collections.abc import Sequence

from core.base.i18n import N_, _
from core.base.replies import Action, Card, Reply
from core.base.text import literal, one_line
from core.features.tasks.plan import Step
from core.features.tasks.store import State, Task

_STATES: dict[State, str] = {
    "proposed": N_("proposed"),
    "accepted": N_("accepted"),
    "in_progress": N_("in progress"),
    "paused": N_("paused"),
    "completed": N_("completed"),
    "cancelled": N_("cancelled"),
    "expired": N_("expired"),
}


def state_of(task: Task) -> str:
    parts = [_(_STATES[task.state])]
    if task.is_asking and task.is_open:
        parts.append(_("waiting for your approval"))
    if task.is_parked and task.is_under_way:
        parts.append(_("waiting for my model to answer again"))
    if task.priority != "normal":
        parts.append(_("high priority") if task.priority == "high" else _("low priority"))
    return ", ".join(parts)


def _heading(task: Task) -> str:
    return f"**{_('Task {id}', id=task.id)}: {literal(task.goal)}**"


def _actions(task: Task) -> tuple[Action, ...]:
    if not task.is_open:
        return ()
    first = {"proposed": "accept", "paused": "resume"}.get(task.state, "pause")
    labels = {"accept": _("Accept"), "resume": _("Resume"), "pause": _("Pause"), "cancel": _("Cancel")}
    actions = [Action(labels[verb], f"task.{verb}:{task.id}") for verb in (first, "cancel")]
    if task.is_active and task.priority != "high":
        actions.append(Action(_("Do first"), f"task.first:{task.id}"))
    return tuple(actions)


def _step_buttons(task: Task, steps: Sequence[Step]) -> tuple[Action, ...]:
    done = (step.number for step in steps if step.result is not None)
    return tuple(Action(_("Step {number}", number=number), f"task.step:{task.id}:{number}") for number in done)


def card(task: Task, steps: Sequence[Step], lead: str = "") -> Reply:
    in_hand = next((step for step in steps if step.result is None and task.is_working), None)
    rows = [
        f"{step.number}. {'✓ ' if step.result is not None else ('… ' if step is in_hand else '')}{literal(step.text)}"
        + (" " + _("(after {steps})", steps=", ".join(map(str, step.after))) if step.after else "")
        for step in steps
    ]
    blocks = [lead, _heading(task), "\n".join(rows), task.note]
    fields = ((_("State"), state_of(task)),)
    actions = (*_actions(task), *_step_buttons(task, steps))
    return Reply("\n\n".join(filter(None, blocks)), Card(fields=fields, actions=actions), about=(task.item,))


def shows_progress(reply: Reply) -> bool:
    """Return whether it is a task's card, which is kept up to date. A result has buttons too, and stays as it is."""
    return bool(reply.card and reply.card.fields)


def superseded(task: Task) -> Reply:
    """Render a card that will no longer be kept up to date."""
    return Reply(
        _heading(task),
        Card(fields=((_("State"), _("see its latest card")),)),
    )


def account(steps: Sequence[Step]) -> str:
    return "\n".join(step.tried for step in steps if step.tried)


def result(task: Task, steps: Sequence[Step]) -> Reply:
    """Render every step's result, unless one has summed them up.

    What they did outside is added, as it has not been told yet.
    """
    summed_up = [step.result or "" for step in steps if step.sums_up]
    answers = summed_up or [f"**{literal(step.text)}**\n\n{step.result}" for step in steps]
    told = "\n".join(answers).splitlines()
    acts = "\n".join(row for row in account(steps).splitlines() if row not in told)
    blocks = [f"**{_('Task {id} is done', id=task.id)}: {literal(task.goal)}**", *answers, acts]
    return Reply("\n\n".join(filter(None, blocks)), Card(actions=_step_buttons(task, steps)), about=(task.item,))


def step_result(task: Task, step: Step) -> Reply:
    heading = f"**{_('Task {id}, step {number}', id=task.id, number=step.number)}: {literal(step.text)}**"
    return Reply(f"{heading}\n\n{step.result}", about=(task.item,))


def listing(tasks: Sequence[Task]) -> Reply:
    if not tasks:
        return Reply(_('No tasks. Give me a longer job, such as "work out a weekend in Ghent in the background".'))
    rows = (f"- {_('Task {id}', id=task.id)}: {literal(one_line(task.goal, 100))} ({state_of(task)})" for task in tasks)
    actions = tuple(Action(_("Task {id}", id=task.id), f"task.show:{task.id}") for task in tasks[:10])
    return Reply(
        "\n".join([f"**{_('Tasks')}**\n", *rows]), Card(actions=actions), about=tuple(task.item for task in tasks)
    )

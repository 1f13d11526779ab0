"""A task as its person sees it. Pure."""

from collections.abc import Sequence

from core.base.replies import Action, Card, Reply
from core.base.text import literal, one_line
from core.features.tasks.plan import Step
from core.features.tasks.store import Task


def state_of(task: Task) -> str:
    waiting = ", waiting for your approval" if task.is_asking and task.is_open else ""
    if task.is_parked and task.is_under_way:
        waiting += ", waiting for my model to answer again"
    return task.state.replace("_", " ") + waiting + (f", {task.priority} priority" if task.priority != "normal" else "")


def _actions(task: Task) -> tuple[Action, ...]:
    if not task.is_open:
        return ()
    first = {"proposed": "accept", "paused": "resume"}.get(task.state, "pause")
    actions = [Action(verb.title(), f"task.{verb}:{task.id}") for verb in (first, "cancel")]
    if task.is_active and task.priority != "high":
        actions.append(Action("Do first", f"task.first:{task.id}"))
    return tuple(actions)


def _step_buttons(task: Task, steps: Sequence[Step]) -> tuple[Action, ...]:
    done = (step.number for step in steps if step.result is not None)
    return tuple(Action(f"Step {number}", f"task.step:{task.id}:{number}") for number in done)


def card(task: Task, steps: Sequence[Step], lead: str = "") -> Reply:
    in_hand = next((step for step in steps if step.result is None and task.is_working), None)
    rows = [
        f"{step.number}. {'✓ ' if step.result is not None else ('… ' if step is in_hand else '')}{literal(step.text)}"
        + (f" (after {', '.join(map(str, step.after))})" if step.after else "")
        for step in steps
    ]
    blocks = [lead, f"**Task {task.id}: {literal(task.goal)}**", "\n".join(rows), task.note]
    fields = (("State", state_of(task)),)
    actions = (*_actions(task), *_step_buttons(task, steps))
    return Reply("\n\n".join(filter(None, blocks)), Card(fields=fields, actions=actions), about=(task.item,))


def shows_progress(reply: Reply) -> bool:
    """Return whether it is a task's card, which is kept up to date. A result has buttons too, and stays as it is."""
    return bool(reply.card and reply.card.fields)


def superseded(task: Task) -> Reply:
    """Render a card that will no longer be kept up to date."""
    return Reply(f"**Task {task.id}: {literal(task.goal)}**", Card(fields=(("State", "see its latest card"),)))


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
    blocks = [f"**Task {task.id} is done: {literal(task.goal)}**", *answers, acts]
    return Reply("\n\n".join(filter(None, blocks)), Card(actions=_step_buttons(task, steps)), about=(task.item,))


def step_result(task: Task, step: Step) -> Reply:
    heading = f"**Task {task.id}, step {step.number}: {literal(step.text)}**"
    return Reply(f"{heading}\n\n{step.result}", about=(task.item,))


def listing(tasks: Sequence[Task]) -> Reply:
    if not tasks:
        return Reply('No tasks. Give me a longer job, such as "work out a weekend in Ghent in the background".')
    rows = (f"- Task {task.id}: {literal(one_line(task.goal, 100))} ({state_of(task)})" for task in tasks)
    actions = tuple(Action(f"Task {task.id}", f"task.show:{task.id}") for task in tasks[:10])
    return Reply("\n".join(["**Tasks**\n", *rows]), Card(actions=actions), about=tuple(task.item for task in tasks))

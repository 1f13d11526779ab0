"""A task's step is a turn in a lane of its own, whose answer goes to the task and not to the chat."""

from dataclasses import replace
from functools import partial

from core.agent import approvals, bounds, claims, critic, journal, loop, summary, toolset
from core.agent.calls import Pause
from core.agent.journal import RejectedAnswer
from core.agent.request import Request
from core.base.i18n import _
from core.base.text import clip, literal
from core.chat import attachments, inbox, sources
from core.features.tasks import cards, pacing, plan, store
from core.features.tasks.pacing import TaskCards
from core.features.tasks.plan import Step
from core.features.tasks.store import Task
from core.llm.prompts import prompt
from core.memory import packing, recent
from core.memory.candidates import MOST_CANDIDATES
from core.memory.search import search
from core.people import access
from core.turn import fitting, overspending, thread
from core.turn.budget import budget_for
from core.turn.conversation import ConversationSoFar
from core.turn.previews import Previewer
from core.turn.prompt import compose
from core.turn.prompt_context import PromptContext, discard_if_stale, epoch_of, standing_memory, with_conversation
from core.turn.turn import Turn

_BLOCKED = "BLOCKED"

_RESULT_SHOWN = 4000  # characters of a step's result that the next step is shown


def run(turn: Turn) -> None:
    with turn.fenced() as request:
        store.lock_all(request.tx, turn.asker.person_id)
        task = store.of_event(request.tx, request.event.id)
        if task is None or _is_called_off(request, task):
            return _drop(turn, request, task)
        if not request.event.has_journal and (obstacle := _obstacle(turn, request)):
            turn.finish(request, None)
            pacing.plan_review(request.tx, task, request.now)
            return TaskCards(request.tx, request.signals, request.now).pause(task, obstacle)
        if request.event.parkings == 1:
            TaskCards(request.tx, request.signals, request.now).refresh(task)
        task = store.change(request.tx, task, scope_ids=list({*task.scope_ids, *request.audience.readable}))
        steps = store.steps_of(request.tx, task)
        step = next(step for step in steps if step.result is None)
        context = _build_context(turn, request, task, step)
        inbox.mark_processing(request.tx, turn.batch)
    answer, doubt = fitting.fit(turn, "reply", context, partial(_work, turn, task, steps, step))
    with turn.fenced() as request:
        if discard_if_stale(request, context):
            return None
        store.lock_all(request.tx, turn.asker.person_id)
        task = store.of_event(request.tx, request.event.id)
        if task is None or _is_forbidden(request, task):
            return _drop(turn, request, task)
        turn.finish(request, None)
        return _conclude(request, task, step, context, answer=answer, doubt=doubt)


def _is_forbidden(request: Request, task: Task) -> bool:
    is_readable = set(task.scope_ids) <= set(request.audience.readable)
    return not (task.is_open and is_readable and access.is_member(request.settings, request.asker))


def _is_called_off(request: Request, task: Task) -> bool:
    """Return whether the step must not run.

    A step that has not begun, or has waited for the model, does not outlast its task's pause or expiry.
    """
    is_at_rest = request.event.parkings > 0 or not request.event.has_journal
    return _is_forbidden(request, task) or (is_at_rest and (task.state == "paused" or task.expires_at <= request.now))


def _drop(turn: Turn, request: Request, task: Task | None) -> None:
    """End a step with no result. The task's job decides what becomes of it, unless its person has paused it."""
    turn.finish(request, None, ending="stopped")
    if task and task.state == "paused":
        store.change(request.tx, task, event_id=None, cycle_left=task.cycle_left + 1, note=task.note)


def _obstacle(turn: Turn, request: Request) -> str:
    if not turn.models.has("reply"):
        return _("I have no model to do it with.")
    if budget := overspending.budget_used_up(request):
        return f"{budget.cause} {_('Resume it after midnight ({zone}).', zone=budget.zone)}"
    return ""


def _with_instructions(turn: Turn, task: Task, steps: list[Step], step: Step, shown: PromptContext) -> Turn:
    blocks = [f"Goal: {task.goal}"]
    for earlier in (each for each in steps if each.number in step.after):
        result = earlier.result or ""
        # What the step that sums up is not shown cannot reach the answer, so only the model's window limits it.
        room = fitting.scaled(len(result) if step.sums_up else _RESULT_SHOWN, shown)
        if len(result) > room:
            result = f"{result[:room]}\n[The rest is left out, for lack of room. Say so if you need it.]"
        blocks.append(f'Result of "{earlier.text}":\n{result}')
    if step.sums_up:
        blocks.append(prompt("summing_up"))
    elif others := [f"- {each.text}" for each in steps if each != step and each.number not in step.after]:
        blocks.append("\n".join(["What other steps do, which you leave to them:", *others]))
    if step.tried:
        blocks.append(f"An earlier try of this step got this far, so do not repeat what it did:\n{step.tried}")
    return replace(turn, batch=(replace(turn.batch[0], text="\n\n".join([*blocks, f"Your step: {step.text}"])),))


def _build_context(turn: Turn, request: Request, task: Task, step: Step) -> PromptContext:
    """Gather what a step is shown: the conversation as it stood when the task was accepted, and what is remembered."""
    tx = request.tx
    epoch = epoch_of(request)
    tools = toolset.permitted_tools(request, [tool for tool in request.tools() if tool.name != "task"])
    tools = toolset.select_tools(request, tools, step.text, request.embedder.embed_one(step.text))
    tools = toolset.with_standing_tools(tools)
    fetched = attachments.of_events(tx, [request.event.id])
    context = PromptContext(
        journal=journal.read(tx, request.event.id),
        tool_set=tools,
        epoch=epoch,
        standing=standing_memory(request, tools),
        thread=thread.heard(request, fetched),
        thread_problem=thread.problem(fetched),
    )
    tokens = budget_for(turn.models, "reply", request.settings).conversation
    if conversation := _asking_conversation(request, task, tokens):
        context = with_conversation(request, context, conversation, tokens)
    query = f"{task.goal} {step.text}"
    found = search(request.memory, query, "strict", most=MOST_CANDIDATES, skip=context.view.whole)
    context = replace(context, hits=packing.pack(found))
    is_tainted = context.shows_outside_text or bool(sources.outside_among(tx, [task.item, *context.sources]))
    return replace(context, is_tainted=is_tainted)


def _asking_conversation(request: Request, task: Task, tokens: int) -> ConversationSoFar | None:
    end = recent.position_of(request.tx, task.asked_in) if task.asked_in else None
    if not (end and end.topic_id):
        return None
    history = recent.read_with_parent(
        request.tx, request.audience, request.conversation, end.topic_id, tokens, last_seq=end.seq
    )
    said_at = [message.at for message in history.messages if message.is_by_person]
    return ConversationSoFar(history, said_at[-1], hides_expired=not task.is_tainted) if said_at else None


def _work(turn: Turn, task: Task, steps: list[Step], step: Step, context: PromptContext) -> tuple[str | Pause, str]:
    """Return the step's answer, and the critic's doubt if it has one that could not be mended quietly."""
    turn = _with_instructions(turn, task, steps, step, context)
    approved_plan = "\n".join([task.goal, *(each.text for each in steps)])
    loop_context = replace(turn.loop_context(context.tool_set, context.journal), approved_plan=approved_plan)
    while True:
        ending = loop.run(
            loop_context,
            compose(turn, "step", context),
            fitting.completer(turn, "reply", context, Previewer(turn, context.journal)),
            is_tainted=context.is_tainted,
            held_to=[] if step.effects else claims.claims_for_step(step.text),
        )
        if isinstance(ending, Pause):
            return ending, ""
        answer = f"{_BLOCKED} {ending.text}" if ending.stop_reason and not ending.words else ending.text
        if ending.is_retracted:
            answer = summary.with_answer(
                f"{_BLOCKED} My model told of a change that it had not made.", loop_context.journal
            )
        has_changed = any(result.may_have_changed for result in loop_context.journal.results)
        if _is_blocked(answer) or loop_context.journal.has("doubt"):
            return answer, ""
        doubt = critic.check_answer(loop_context, answer) if has_changed or step not in plan.final(steps) else ""
        if has_changed or not doubt:
            return answer, doubt
        loop_context.record(
            RejectedAnswer(answer, f"[From the app: a check doubts that answer. {doubt} Put it right.]", "doubt")
        )


def _is_blocked(answer: str) -> bool:
    return answer.lstrip("*# ").startswith(_BLOCKED)


def _conclude(
    request: Request, task: Task, step: Step, context: PromptContext, *, answer: str | Pause, doubt: str
) -> None:
    tx = request.tx
    so_far = context.journal
    task_cards = TaskCards(request.tx, request.signals, request.now)
    sources.record(tx, task.item, [*(item for hit in context.hits for item in hit.sources), *so_far.drawn_from])
    scope_ids = list({*task.scope_ids, *request.audience.readable})
    task = store.change(tx, task, is_tainted=context.is_tainted or so_far.is_tainted, scope_ids=scope_ids)
    pacing.plan_review(tx, task, request.now)
    if isinstance(answer, Pause):
        about = f"{_('Task {id}', id=task.id)}: {task.goal}"
        approvals.ask(request, so_far, answer, [], about=about, done=step.effects)
        return task_cards.refresh(store.of_event(tx, request.event.id) or task)
    for retake in (each for each in so_far.steps if isinstance(each, RejectedAnswer) and each.kind == "doubt"):
        critic.learn(tx, was_right=not plan.is_same(retake.answer, answer))
    if _is_blocked(answer):
        tried = summary.describe(so_far, with_kept=True)
        store.note_step(tx, task, tried, effects=summary.effects(so_far, with_kept=True))
        return task_cards.pause(task, clip(answer.lstrip("*# ").removeprefix(_BLOCKED).lstrip("*:. \n"), 1500))
    store.note_quoted_messages(tx, task, answer)
    bound = bounds.stop_reason(so_far, request.settings.act)
    cut_short = [_("Step {number} was cut short, as {cause}.", number=step.number, cause=bound)] if bound else []
    store.note_step(tx, task, "\n".join([step.effects, *cut_short, summary.describe(so_far)]).strip(), answer)
    task, steps = store.change(tx, task, event_id=None), store.steps_of(tx, task)
    caveat = _("A check doubts the last step: {doubt}", doubt=literal(doubt)) if doubt else ""
    if all(each.result is not None for each in steps):
        task = store.change(tx, task, state="completed", note="")
        reply = cards.result(task, steps)
        return task_cards.tell(task, replace(reply, text=f"{reply.text}\n\n{caveat}".strip()), searchable=True)
    if doubt or any(result.ending in ("unknown", "declined") for result in so_far.results):
        why = [caveat, summary.describe(so_far, with_kept=True)]
        return task_cards.pause(
            task, "\n".join([*filter(None, why), _("Resuming goes on with the next step.")]), is_doubted=bool(doubt)
        )
    return task_cards.refresh(task)

"""A task's step is a turn in a lane of its own, whose answer goes to the task and not to the chat."""

from dataclasses import replace

from core.act import approvals, critic, journal, kit, loop, summary
from core.act.calling import Pause
from core.act.journal import Retake
from core.act.request import Request
from core.delivery import inbox, sources
from core.memory import candidates, packing
from core.memory.search import search
from core.models import usage
from core.people import access
from core.skills.recall import reader
from core.tasks import cards, pacing, plan, store
from core.tasks.pacing import Herald
from core.tasks.plan import Step
from core.tasks.store import Task
from core.text import clip, literal
from core.turn.answer import Watcher
from core.turn.prompt import compose
from core.turn.recalling import Recalled, epoch_of, is_overtaken
from core.turn.turn import Turn

_BLOCKED = "BLOCKED"


def run(turn: Turn) -> None:
    with turn.fenced() as request:
        task = store.of_event(request.tx, request.event.id)
        if task is None or not access.is_member(request.settings, turn.asker):
            return turn.finish(request, None, ending="stopped")
        if not request.event.has_journal and (obstacle := _obstacle(turn, request)):
            turn.finish(request, None)
            pacing.look_again(request.tx, task, request.now)
            return Herald(request.tx, request.signals, request.now).pause(task, obstacle)
        steps = store.steps_of(request.tx, task)
        step = next(step for step in steps if step.result is None)
        turn = replace(turn, batch=(replace(request.event, text=_brief(request, task, steps, step)),))
        recalled = _recall(request, task, step)
        inbox.think(request.tx, turn.batch)
    answer, doubt = _work(turn, recalled, is_built_on=step not in plan.final(steps))
    with turn.fenced() as request:
        if is_overtaken(request, recalled):
            return None
        store.hold(request.tx, turn.asker.person_id)
        turn.finish(request, None)
        if (task := store.of_event(request.tx, request.event.id)) and task.is_open:
            _conclude(request, task, recalled, answer, doubt)
    return None


def _obstacle(turn: Turn, request: Request) -> str:
    if not turn.models.has("reply"):
        return "I have no model to do it with."
    if usage.is_over_cap(request.tx, request.settings, turn.asker, request.now):
        return "You have reached today's limit of tokens. Resume it after midnight."
    return ""


def _brief(request: Request, task: Task, steps: list[Step], step: Step) -> str:
    room = request.settings.tasks.result
    blocks = [f"Goal: {task.goal}"]
    blocks += [
        f'Result of "{each.text}":\n{clip(each.result or "", room)}' for each in steps if each.number in step.after
    ]
    blocks += [f"An earlier try of this step got this far, so do not repeat what it did:\n{step.tried}"] * bool(
        step.tried
    )
    return "\n\n".join([*blocks, f"Your step: {step.text}"])


def _recall(request: Request, task: Task, step: Step) -> Recalled:
    tx, tuning, vector = request.tx, request.settings.memory, request.embedder.embed_one(step.text)
    epoch = epoch_of(request)
    usable = [tool for tool in request.tools() if tool.name != "task"]
    tools = kit.equip(request, kit.assemble(request, usable), step.text, vector)
    found = search(reader(request), f"{task.goal} {step.text}", "strict", most=tuning.candidates)
    standing = packing.pack_standing(candidates.standing(tx, request.audience, tools.likely, with_profile=True), tuning)
    recalled = Recalled([], journal.read(tx, request.event.id), tools, epoch, standing, packing.pack(found, tuning))
    return replace(recalled, is_tainted=bool(sources.outside_among(tx, [task.item, *recalled.sources])))


def _work(turn: Turn, recalled: Recalled, *, is_built_on: bool) -> tuple[str | Pause, str]:
    """The step's answer, and the critic's doubt if it has one that could not be mended quietly."""
    acting, watcher = turn.acting(recalled.kit, recalled.journal), Watcher(turn)
    while True:
        answer = loop.run(
            acting,
            compose(turn, "step", recalled),
            lambda prompt: turn.models.complete("reply", prompt, turn.asker, watcher),
            is_tainted=recalled.is_tainted,
        )
        has_changed = any(result.may_have_changed for result in acting.journal.results)
        if isinstance(answer, Pause) or _is_blocked(answer) or acting.journal.has("doubt"):
            return answer, ""
        doubt = critic.of_answer(acting, answer) if is_built_on or has_changed else ""
        if has_changed or not doubt:
            return answer, doubt
        acting.record(Retake(answer, f"[From the app: a check doubts that answer. {doubt} Put it right.]", "doubt"))


def _is_blocked(answer: str) -> bool:
    return answer.lstrip("*# ").startswith((_BLOCKED, summary.STOPPED))


def _conclude(request: Request, task: Task, recalled: Recalled, answer: str | Pause, doubt: str) -> None:
    tx, so_far, herald = request.tx, recalled.journal, Herald(request.tx, request.signals, request.now)
    sources.record(tx, task.item, [*(item for hit in recalled.hits for item in hit.sources), *so_far.drawn_from])
    task = store.change(
        tx,
        task,
        is_tainted=recalled.is_tainted or so_far.is_tainted,
        scope_ids=list({*task.scope_ids, *request.audience.readable}),
    )
    pacing.look_again(tx, task, request.now)
    if isinstance(answer, Pause):
        approvals.ask(request, so_far, answer, [], about=f"task {task.id}, {task.goal}")
        return herald.refresh(store.of_event(tx, request.event.id) or task)
    for retake in (step for step in so_far.steps if isinstance(step, Retake) and step.kind == "doubt"):
        critic.learn(tx, request.settings.act, was_right=not plan.is_same(retake.answer, answer))
    store.note_step(tx, task, summary.account(so_far), None if _is_blocked(answer) else answer)
    task, steps = store.change(tx, task, event_id=None), store.steps_of(tx, task)
    if _is_blocked(answer):
        return herald.pause(task, clip(answer.lstrip("*# ").removeprefix(_BLOCKED).lstrip("*:. \n"), 1500))
    if all(step.result is not None for step in steps):
        task = store.change(tx, task, state="completed", note="")
        reply = cards.result(task, steps)
        caveat = f"\n\nA check doubts the last step: {literal(doubt)}" * bool(doubt)
        return herald.tell(task, replace(reply, text=reply.text + caveat), searchable=True)
    if doubt or any(result.ending in ("unknown", "declined") for result in so_far.results):
        why = [f"A check doubts the last step: {literal(doubt)}" * bool(doubt), summary.account(so_far, with_kept=True)]
        return herald.pause(
            task, "\n".join([*filter(None, why), "Resuming goes on with the next step."]), is_doubted=bool(doubt)
        )
    return herald.refresh(task)

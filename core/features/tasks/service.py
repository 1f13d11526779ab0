"""Background tasks by tool call, command and button."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated, Literal, get_args

from pydantic import Field

from core.agent import approvals, critic, journal
from core.agent.request import Refused, Request
from core.agent.tools import Arguments, Description, ToolOutcome, internal_tool
from core.base.i18n import N_, _
from core.base.replies import Reply
from core.base.text import literal, storable
from core.chat import inbox, lanes, sources, transcript
from core.db import leases
from core.features.tasks import cards, pacing, plan, store
from core.features.tasks.pacing import TaskCards
from core.features.tasks.plan import LONGEST_GOAL, BadPlan, PlannedStep
from core.features.tasks.store import MOST_ACTIVE_TASKS, PROPOSAL_LIFETIME, Priority, Task

Verb = Literal["show", "accept", "pause", "resume", "cancel"] | Priority

_VERBS = [verb for each in get_args(Verb) for verb in get_args(each)]
_NO_SUCH_TASK = N_("There is no such task here. /tasks lists them.")
_STEP = re.compile(r"\bstep #?([0-9]{1,15})\b")
_HOW = N_("Try /tasks, /tasks 3, /tasks 3 step 1, /tasks pause 3 (or resume, or cancel), or /tasks priority 3 high.")

_SAME_GOAL = 0.88  # the cosine at which two goals are the same
_TASK_LIFETIME = timedelta(days=14)


def _card(request: Request, of: Task, lead: str = "") -> Reply:
    return cards.card(of, store.steps_of(request.tx, of), lead)


def propose(request: Request, goal: str, planned: Sequence[PlannedStep]) -> Reply:
    """Propose a task. A new plan for a goal that is only proposed takes the old one's place."""
    tx = request.tx
    goal = " ".join(storable(goal).split())
    if not 0 < len(goal) <= LONGEST_GOAL:
        raise Refused(f"Give the goal, in at most {LONGEST_GOAL} characters.")
    try:
        steps = plan.ordered(planned)
    except BadPlan as fault:
        raise Refused(str(fault)) from None
    store.lock_all(tx, request.asker.person_id)
    own = store.open_of(tx, request.asker.person_id)
    alike = _alike(request, goal, [each for each in own if each.scope_id in request.audience.readable])
    if same := next((each for each in alike if each.is_active), None):
        raise Refused(_("Task {id} is already doing that: {goal}", id=same.id, goal=literal(same.goal)))
    _check_limit(own)
    stale = sorted((each for each in own if not each.is_active), key=lambda each: -each.id)[MOST_ACTIVE_TASKS - 1 :]
    for old in {each.id: each for each in (*alike, *stale)}.values():
        TaskCards(tx, request.signals, request.now).refresh(store.change(tx, old, state="cancelled"))
    so_far = journal.read(tx, request.batch[0].id)
    made = store.add(
        tx,
        request.audience,
        request.asker.id,
        request.conversation.id,
        goal=goal,
        steps=steps,
        is_tainted=so_far.is_tainted,
        now=request.now,
        expires_at=request.now + PROPOSAL_LIFETIME,
    )
    made = store.change(tx, made, asked_in=request.event.message_id)
    sources.record(tx, made.item, [*request.sources, *so_far.drawn_from])
    pacing.plan_review(tx, made, request.now)
    return _card(request, made, _("Shall I work on this in the background?"))


def _alike(request: Request, goal: str, others: Sequence[Task]) -> list[Task]:
    vectors = request.embedder.embed([goal, *(other.goal for other in others)]) if others else None
    return [
        other
        for at, other in enumerate(others, 1)
        if plan.is_same(goal, other.goal) or (vectors and vectors[0] @ vectors[at] >= _SAME_GOAL)
    ]


def _check_limit(own: Sequence[Task]) -> None:
    if sum(each.is_active for each in own) >= MOST_ACTIVE_TASKS:
        raise Refused(
            _(
                "You have {limit} active tasks, which is the limit. /tasks lets you cancel one.",
                limit=MOST_ACTIVE_TASKS,
            )
        )


def apply_change(request: Request, task_id: int, *, verb: Verb) -> Reply:
    tx = request.tx
    of = store.get(tx, request.audience, task_id) if 0 < task_id < 2**63 else None
    if of and verb == "cancel":  # In the order in which a step takes the two, or each could wait for the other.
        leases.freeze(tx, lanes.lease_name(of.conversation_id, "task"))
    store.lock_all(tx, request.asker.person_id)
    if not (of and (of := store.get(tx, request.audience, of.id))):
        raise Refused(_(_NO_SUCH_TASK))
    if verb == "show":
        return cards.result(of, store.steps_of(tx, of)) if of.state == "completed" else _card(request, of)
    if of.person_id != request.asker.person_id:
        raise Refused(_("Only the person whose task that is can change it."))
    if of.state == "proposed" and of.expires_at <= request.now:
        raise Refused(_("That proposal has expired. Ask me again if you still want it."))
    allowed = {"accept": of.state == "proposed", "pause": of.is_under_way, "resume": of.state == "paused"}
    if not allowed.get(verb, of.is_open):
        raise Refused(_("Task {id} is {state}.", id=of.id, state=cards.state_of(of)))
    if of.is_doubted and verb in ("resume", "cancel"):
        critic.learn(tx, was_right=verb == "cancel")
    pacing.plan_review(tx, of, request.now)
    match verb:
        case "accept" | "resume":
            if verb == "accept":
                _check_limit(store.open_of(tx, of.person_id))
                if of.asked_in and request.conversation.id == of.conversation_id:  # "We are bringing a dog."
                    said_last = request.event.message_id or transcript.last_in(tx, of.conversation_id)
                    of = store.change(tx, of, asked_in=said_last)
            state = "accepted" if verb == "accept" else "in_progress"
            end = request.now + _TASK_LIFETIME
            of = store.change(tx, of, state=state, note="", is_doubted=False, expires_at=end)
        case "pause":
            of = store.change(tx, of, state="paused", note="")
            return _card(
                request, of, _("A step that has begun is finished first.") if of.is_working and not of.is_parked else ""
            )
        case "cancel":
            of = _cancel(request, of)
        case _:
            of = store.change(tx, of, priority=verb)
    return _card(request, of)


def _cancel(request: Request, of: Task) -> Task:
    """End the step in hand, and say what the task had done outside."""
    tx = request.tx
    if of.event_id:
        approvals.withdraw_for_event(request, of.event_id)
        if running := [each for each in inbox.waiting(tx, of.conversation_id, "task") if each.id == of.event_id]:
            if running[0].starts:
                leases.revoke(tx, lanes.lease_name(of.conversation_id, "task"))
            pacing.step_was_dropped(tx, of.event_id, journal.close(tx, running), request.now)
            inbox.finish(tx, running, "stopped", request.now)
    done = cards.account(store.steps_of(tx, of))
    return store.change(tx, of, state="cancelled", note=done, event_id=None, is_doubted=False)


def open_step(request: Request, task_id: int, number: int) -> Reply:
    """Show what one step found, whatever has become of its task."""
    of = store.get(request.tx, request.audience, task_id) if 0 < task_id < 2**63 else None
    if of is None:
        raise Refused(_(_NO_SUCH_TASK))
    steps = store.steps_of(request.tx, of)
    if not 1 <= number <= len(steps):
        raise Refused(_("Task {id} has steps 1 to {steps}.", id=of.id, steps=len(steps)))
    if steps[number - 1].result is None:
        undone = N_("Step {number} is not done yet.") if of.is_open else N_("Step {number} is not done.")
        raise Refused(_(undone, number=number))
    return cards.step_result(of, steps[number - 1])


def press(request: Request, task_id: int, *, verb: Verb) -> Reply:
    reply = apply_change(request, task_id, verb=verb)
    return reply if verb == "show" else reply.in_its_place()


def tasks(request: Request, words: str) -> Reply:
    """Handle /tasks.

    The number can be left out while there is one open task, or for a step of the latest when none is.
    """
    known = store.visible(request.tx, request.audience)
    only = [each.id for each in known if each.is_open]
    if not words:
        return _card(request, known[0]) if len(known) == len(only) == 1 else cards.listing(known)
    step = _STEP.search(words.lower())
    rest = _STEP.sub("", words.lower(), count=1)
    said = [word for word in re.findall(r"[^\s#]+", rest) if word not in ("priority", "task")]
    ids = [int(word) for word in said if re.fullmatch("[0-9]{1,15}", word)] or only
    if step and not ids:
        ids = [each.id for each in known[:1]]
    verbs = [word for word in said if not word.isdecimal()] or (["show"] if "priority" not in words.lower() else [])
    if len(ids) != 1 or len(verbs) != 1 or verbs[0] not in _VERBS or (step and verbs != ["show"]):
        raise Refused(_(_HOW) if known else cards.listing(known).text)
    return open_step(request, ids[0], int(step[1])) if step else apply_change(request, ids[0], verb=verbs[0])


_TITLES = {
    "propose": N_("Propose a task"),
    "list": N_("Look at your tasks"),
    "show": N_("Look at your tasks"),
    "accept": N_("Start a task"),
    "pause": N_("Pause a task"),
    "resume": N_("Resume a task"),
    "cancel": N_("Cancel a task"),
    "prioritise": N_("Change a task's priority"),
}
_PRIORITIES = {"high": N_("high priority"), "normal": N_("normal priority"), "low": N_("low priority")}


def _describe(request: Request, arguments: Arguments) -> Description:
    action = arguments["action"]
    if action in ("propose", "list", "show"):
        return Description(_(_TITLES[action]))
    found = store.get(request.tx, request.audience, arguments["id"]) if 0 < arguments["id"] < 2**63 else None
    if found is None:
        raise Refused("No task has that id. List them first.")
    fields = [(_("Task {id}", id=found.id), found.goal)]
    if action == "accept":
        fields += [(_("Step {number}", number=each.number), each.text) for each in store.steps_of(request.tx, found)]
    if action == "prioritise":
        fields.append((_("New setting"), _(_PRIORITIES[arguments["priority"]])))
    return Description(_(_TITLES[action]), tuple(fields))


@internal_tool(
    "keeps",
    titles=_TITLES,
    describe=_describe,
    read_actions=("list", "show", "propose"),  # A proposal is itself a question.
    is_common=True,
    triggers=("in the background", "my tasks", "background task", "get back to me when", "work on this for me"),
    guide="Propose a task for work of several steps. A step sees only the goal, its own text and the results of"
    " its after steps, so the goal must hold every part and condition of the request. The person gets every step's"
    " result, unless a last step sums_up: add one if the others are only research. Nothing runs until they accept.",
)
def task(
    request: Request,
    action: Literal["propose", "list", "show", "accept", "pause", "resume", "cancel", "prioritise"],
    *,
    goal: str = "",
    steps: list[PlannedStep] | None = None,
    id: Annotated[int, Field(description="from list")] = 0,
    priority: Priority = "high",
    step: Annotated[int, Field(description="to show one step's result")] = 0,
) -> ToolOutcome:
    """Plan and manage longer work in the background."""
    if action == "list":
        reply = cards.listing(store.visible(request.tx, request.audience))
    elif action == "propose":
        reply = propose(request, goal, steps or [])
        return ToolOutcome(f"Proposed as task {reply.about[0].id}. The person is shown the plan, to accept.", reply)
    elif action == "show" and step:
        reply = open_step(request, id, step)
    elif action == "accept" and not _was_shown(request, id):
        raise Refused(_("Only the person can accept a task, once they have seen its plan."))
    else:
        reply = apply_change(request, id, verb=priority if action == "prioritise" else action)
    return ToolOutcome(reply.markdown, None if action in ("list", "show") else reply, reply.about)


def _was_shown(request: Request, task_id: int) -> bool:
    return request.event.kind == "message" and task_id in request.referenced_ids("task", lately=True)

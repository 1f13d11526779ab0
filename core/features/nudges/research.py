"""One pursuit of a curiosity thread: a small turn with tools that only read, once its person has agreed."""

from dataclasses import replace

from core.agent import journal, loop, toolset
from core.agent.calls import Pause
from core.agent.journal import Mark
from core.agent.request import Request
from core.agent.tools import ExternalTool
from core.agent.toolset import TOOLS_OFFERED
from core.base.text import clip
from core.chat import inbox, sources
from core.features.knowledge.remembering import knowledge
from core.features.nudges import curiosity, store
from core.memory.knowledge import MemoryRow
from core.memory.standing import standing_memories
from core.people import access
from core.turn import fitting, overspending
from core.turn.previews import Previewer
from core.turn.prompt import compose
from core.turn.prompt_context import PromptContext
from core.turn.turn import Turn

_NOTHING = "NOTHING"

_MOST_STEPS = 4
_MOST_TOKENS = 15_000


def run(turn: Turn) -> None:
    with turn.fenced() as request:
        thought = _thought(request)
        recalled = _recall(request, thought) if thought and _may_ask(turn, request) else None
        if not (thought and recalled and recalled.tool_set.tools):
            curiosity.close(request.tx, int(request.event.action or 0))
            return turn.finish(request, None)
        if not curiosity.is_agreed(request.tx, thought.id):
            _ask_first(request, thought)
            return turn.finish(request, None)
        if overspending.budget_used_up(request):
            curiosity.return_try(request.tx, thought.id)
            return turn.finish(request, None)
        inbox.mark_processing(request.tx, turn.batch)
    budget = turn.runtime.settings.act.model_copy(update={"steps": _MOST_STEPS, "tokens": _MOST_TOKENS})
    runtime = replace(turn.runtime, pinned=turn.runtime.settings.model_copy(update={"act": budget}))
    asked = replace(turn.batch[0], text=f"Your question: {thought.text}\nWords to search for: {thought.title}")
    turn = replace(turn, runtime=runtime, batch=(asked,))
    finding = fitting.fit(turn, "background", recalled, lambda shown: _research(turn, shown))
    with turn.fenced() as request:
        turn.finish(request, None)
        has_read = any(result.ending == "done" and result.is_tainted for result in recalled.journal.results)
        if has_read and finding and _NOTHING not in finding and _thought(request):
            found_id = knowledge(request).add(
                "thought", clip(finding, 1000), [thought.item], origin="outside", title=thought.title
            )
            store.add(request.tx, turn.asker, "finding", found_id, request.now, says=finding)
            store.plan_check(request.tx, turn.asker.person_id, request.now, turn.conversation.chat_id)
            curiosity.close(request.tx, thought.id)
    return None


def _ask_first(request: Request, thought: MemoryRow) -> None:
    """Ask before researching.

    Its search words come from what the person has said, and would leave the machine. Their yes opens it again.
    """
    curiosity.close(request.tx, thought.id)
    store.add(request.tx, request.asker, "question", thought.id, request.now, says=thought.text)
    store.plan_check(request.tx, request.asker.person_id, request.now, request.conversation.chat_id)


def _research(turn: Turn, shown: PromptContext) -> str:
    """Return the model's finding. Whatever would need an approval is declined."""
    loop_context = turn.loop_context(shown.tool_set, shown.journal)
    complete = fitting.completer(turn, "background", shown, Previewer(turn, shown.journal))
    while True:
        answer = loop.run(loop_context, compose(turn, "thread", shown), complete, is_tainted=shown.is_tainted)
        if not isinstance(answer, Pause):
            return answer.words.strip()
        loop_context.record(Mark("declined"))


def _thought(request: Request) -> MemoryRow | None:
    return next(iter(knowledge(request).get_many([int(request.event.action or 0)])), None)


def _may_ask(turn: Turn, request: Request) -> bool:
    return access.is_member(request.settings, turn.asker) and turn.models.has("background")


def _recall(request: Request, thought: MemoryRow) -> PromptContext:
    """Build its context: their rules, no other memory, and only shared tools, since nobody sees what it sends."""
    shared = [tool for tool in request.tools() if isinstance(tool, ExternalTool) and not tool.is_private]
    usable = toolset.permitted_tools(request, [tool for tool in shared if tool.effect != "acts"])
    usable = toolset.permitted_tools(
        request, [tool for tool in usable.tools.values() if tool.name not in usable.needs_approval]
    )
    usable = replace(usable, likely=tuple(usable.tools)[:TOOLS_OFFERED])
    rules = standing_memories(request.tx, request.audience, (), with_profile=False)
    is_tainted = bool(sources.outside_among(request.tx, [thought.item]))
    so_far = journal.read(request.tx, request.event.id)
    return PromptContext(journal=so_far, tool_set=usable, epoch=0, standing=rules, is_tainted=is_tainted)

"""When a turn has acted enough. All of it is read from the journal, so a retry does not start the count again."""

from contextlib import suppress

from core.agent.journal import Calls, Journal, Result
from core.agent.tools import BadArguments, as_object
from core.config.tuning import ActTuning
from core.llm.types import ToolCall

_MOST_REPEATS = 2


def stop_reason(journal: Journal, tuning: ActTuning) -> str:
    """Why to stop, if it is time to."""
    reasons = {
        "I was going round in circles": sum(each.ending == "repeated" for each in journal.results) >= _MOST_REPEATS,
        f"I had taken {tuning.steps} steps": len(journal.rounds) >= tuning.steps,
        "it was taking too long": seconds_worked(journal) >= tuning.seconds,
        "it was using too many tokens": sum(step.tokens for step in journal.rounds) >= tuning.tokens,
    }
    return next((reason for reason, holds in reasons.items() if holds), "")


def seconds_worked(journal: Journal) -> float:
    """Of work. Waiting for an approval or an absent model does not count."""
    return sum(step.seconds for step in journal.steps if isinstance(step, Calls | Result))


def is_step_full(journal: Journal, tuning: ActTuning) -> bool:
    """Whether the next call is beyond what one step may hold. A slow model still gets its step's first call."""
    taken = len(journal.rounds[-1].line.calls) - len(journal.unanswered)
    in_step = sum(result.seconds for result in journal.results[len(journal.results) - taken :])
    return taken >= tuning.calls or in_step >= tuning.seconds


def is_repeat(journal: Journal, call: ToolCall) -> bool:
    """The same call may come again once something else has changed, unless it acts outside or was declined."""
    has_changed = False
    for result in reversed(journal.results):
        if _normalized(result.call) == _normalized(call) and result.ending not in ("failed", "skipped"):
            is_final = result.ending == "declined" or (result.effect == "acts" and result.may_have_changed)
            if is_final or not has_changed:
                return True
        has_changed |= result.may_have_changed
    return False


def _normalized(call: ToolCall) -> object:
    with suppress(BadArguments):
        return call.name, {
            name: value for name, value in as_object(call.arguments).items() if value not in (None, [], "")
        }
    return call.name, call.arguments

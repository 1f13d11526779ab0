"""When a turn has acted enough. All of it is read from the journal, so a retry does not start the count again."""

from core.agent.journal import Calls, Journal, Result
from core.agent.tools import BadArguments, as_object
from core.base.i18n import _, ngettext
from core.config.tuning import ActTuning
from core.llm.types import ToolCall

_MOST_REPEATS = 2


def stop_reason(journal: Journal, tuning: ActTuning) -> str:
    """Return why the loop must stop, or "" if it may go on."""
    if sum(result.ending == "repeated" for result in journal.results) >= _MOST_REPEATS:
        # Translators: the {reason} in "I stopped there, as {reason}."
        return _("I was going round in circles")
    if len(journal.rounds) >= tuning.steps:
        # Translators: the {reason} in "I stopped there, as {reason}."
        return ngettext("I had taken {count} step", "I had taken {count} steps", tuning.steps)
    if seconds_worked(journal) >= tuning.seconds:
        # Translators: the {reason} in "I stopped there, as {reason}."
        return _("it was taking too long")
    if sum(step.tokens for step in journal.rounds) >= tuning.tokens:
        # Translators: the {reason} in "I stopped there, as {reason}."
        return _("it was using too many tokens")
    return ""


def seconds_worked(journal: Journal) -> float:
    """Return the time spent working. Waiting for an approval or an absent model does not count."""
    return sum(step.seconds for step in journal.steps if isinstance(step, Calls | Result))


def is_step_full(journal: Journal, tuning: ActTuning) -> bool:
    """Return whether the next call is beyond what one step may hold. A slow model still gets its step's first call."""
    taken = len(journal.rounds[-1].line.calls) - len(journal.unanswered)
    in_step = sum(result.seconds for result in journal.results[len(journal.results) - taken :])
    return taken >= tuning.calls or in_step >= tuning.seconds


def later_in_step(journal: Journal, tuning: ActTuning) -> list[int]:
    """Return the places of the calls after the next one that the step has room for, and that are no repeats."""
    calls = journal.calls
    first = len(calls) - len(journal.rounds[-1].line.calls)
    following = len(journal.results)
    return [
        place
        for place in range(following + 1, min(len(calls), first + tuning.calls))
        if not is_repeat(journal, calls[place])
        and _normalized(calls[place]) not in map(_normalized, calls[following:place])
    ]


def is_repeat(journal: Journal, call: ToolCall) -> bool:
    """Return whether this call has been made already.

    The same call may come again once something else has changed, unless it acts outside or was declined.
    """
    has_changed = False
    for result in reversed(journal.results):
        if _normalized(result.call) == _normalized(call) and result.ending not in ("failed", "skipped"):
            is_final = result.ending == "declined" or (result.effect == "acts" and result.may_have_changed)
            if is_final or not has_changed:
                return True
        has_changed |= result.may_have_changed
    return False


def _normalized(call: ToolCall) -> object:
    """Return a value that is equal for calls that differ only in layout or in empty arguments."""
    try:
        arguments = as_object(call.arguments)
    except BadArguments:
        return call.name, call.arguments
    return call.name, {name: value for name, value in arguments.items() if value not in (None, [], "")}

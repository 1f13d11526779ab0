"""Asks the model, runs the tools that it calls, and asks again, until it answers in words or reaches a bound."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from core.act import bounds, calling, claims, critic, summary
from core.act.acting import Acting
from core.act.calling import Pause
from core.act.claims import Claim
from core.act.journal import Calls, Retake
from core.models.talk import Completion, Line, Prompt
from core.prompts import prompt
from core.text import storable

_CUT_SHORT = '\n\n(I ran out of room here. Say "go on" for the rest.)'


def run(
    acting: Acting,
    lines: Sequence[Line],
    ask: Callable[[Prompt], Completion],
    *,
    is_tainted: bool,
    held_to: Collection[Claim] = ("schedule", "list"),
) -> str | Pause:
    """The answer, or the reason to wait for the asker. It goes on from whatever earlier tries have journalled."""
    journal, tuning = acting.journal, acting.install.settings.act
    while True:
        while journal.unanswered:
            if pause := calling.take_next(acting):
                return pause
        bound = bounds.reached(journal, tuning)
        *earlier, last = (*lines, *journal.lines)
        last = replace(last, text=f"{last.text}\n\n{prompt('bound')}") if bound else last
        began = time.monotonic()
        completion = ask(Prompt((*earlier, last), acting.kit.schemas(journal)))
        text = completion.text + _CUT_SHORT * completion.cut_short
        if completion.calls and not bound:
            _note_calls(acting, completion, is_tainted, time.monotonic() - began)
        elif completion.calls:
            return summary.at_bound("", bound, journal)
        elif not (claim := claims.unbacked(text, acting.wish, journal)) or claim not in held_to:
            critic.hear_reaction(acting, ())
            return summary.at_bound(text, bound, journal) if bound else summary.with_answer(text, journal)
        elif bound or journal.has("claim"):
            return summary.with_answer(claims.RETRACTIONS[claim], journal)
        else:
            acting.record(Retake(storable(text), prompt("unbacked"), "claim"))


def _note_calls(acting: Acting, completion: Completion, is_tainted: bool, seconds: float) -> None:
    critic.hear_reaction(acting, completion.calls)
    tokens = completion.tokens.prompt + completion.tokens.completion
    acting.record(Calls(completion.line, is_tainted or acting.journal.is_tainted, tokens, seconds))

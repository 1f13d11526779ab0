"""What was done and what was not, written from the journal whatever the model says. Pure."""

import json
from contextlib import suppress
from functools import cache

from core.agent.journal import Journal, Result
from core.agent.tools import BadArguments, as_object
from core.agent.toolset import OPEN_TOOLS
from core.base.i18n import LANGUAGES, N_, _, speaking
from core.base.text import literal, one_line
from core.llm.types import Json, ToolCall

_NOT_DONE = N_("Not done:")
_WHY_NOT = {
    # Translators: this and the five like it follow "Not done:".
    "invalid": N_("{call}, as I got the details wrong."),
    "refused": N_("{call}, as it was refused."),
    "failed": N_("{call}, as it failed."),
    "declined": N_("{call}, as you declined it."),
    "denied": N_("{call}, as it is not allowed here."),
    "skipped": N_("{call}, as I ran out of room."),
}
_MOST_ROWS = 12


def arguments_of(call: ToolCall, *, with_nulls: bool = False) -> Json:
    with suppress(BadArguments):
        return {name: value for name, value in as_object(call.arguments).items() if with_nulls or value is not None}
    return {}


def as_text(value: object) -> str:
    if isinstance(value, list) and value and all(isinstance(each, str) and "," not in each for each in value):
        return ", ".join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _label(call: ToolCall) -> str:
    given = one_line(", ".join(filter(None, map(as_text, arguments_of(call).values()))), 60)
    return literal(_display_name(call.name) + (f" ({given})" if given else ""))


def _display_name(name: str) -> str:
    return one_line(name.replace("_", " "), 64)


def progress(journal: Journal) -> str:
    """Return a line for each call so far. It names no arguments, which the asker may not have seen."""
    marks = [("✓" if result.ending == "done" else "✗", result.call.name) for result in journal.results]
    marks += [("…", call.name) for call in journal.unanswered[:1]]
    return "\n".join(f"{mark} {literal(_display_name(name))}" for mark, name in marks if name != OPEN_TOOLS)


def describe(journal: Journal, *, with_kept: bool = False, in_full: bool = False) -> str:
    """Return a row for each call that was done or not done.

    By default it leaves out what internal tools changed, since they confirm that themselves, and what was only read.
    """
    results = [result for result in journal.results if result.call.name != OPEN_TOOLS]
    reported_effects = {"acts"}
    if with_kept or in_full:
        reported_effects.add("keeps")
    if in_full:
        reported_effects |= {"reads", "fetches"}
    rows = []
    for index, result in enumerate(results):
        if row := _row(result, results[index + 1 :], reported_effects):
            rows.append(row)
    for index, call in enumerate(journal.unanswered):
        has_begun = index == 0 and journal.next_call_is("begun")
        rows.append(_unknown(call) if has_begun else f"{_(_NOT_DONE)} {_label(call)}.")
    is_done_first = len(rows) <= _MOST_ROWS  # Otherwise it is what was done that is cut off.
    done = {_done(result.call) for result in results}
    rows = sorted(dict.fromkeys(rows), key=lambda row: row in done, reverse=is_done_first)
    if len(rows) > _MOST_ROWS:
        rows = [*rows[:_MOST_ROWS], _("And {number} more.", number=len(rows) - _MOST_ROWS)]
    return "\n".join(rows)


def effect_rows(description: str) -> list[str]:
    """Return the rows of a description that tell of something that has happened, or may have."""
    return [row for row in description.splitlines() if row and not row.startswith(_not_done_headings())]


@cache
def _not_done_headings() -> tuple[str, ...]:
    """Return the heading in every language, as a description may have been stored while its chat had another."""
    headings = []
    for language in LANGUAGES:
        with speaking(language):
            headings.append(_(_NOT_DONE))
    return tuple(headings)


def _row(result: Result, later: list[Result], reported_effects: set[str]) -> str:
    if result.ending == "unknown":
        return _unknown(result.call)
    if result.ending == "done":
        return _done(result.call) if result.effect in reported_effects else ""
    is_fixed = result.ending in ("invalid", "refused") and any(
        each.call.name == result.call.name and each.ending == "done" for each in later
    )
    is_redone = any(_label(each.call) == _label(result.call) and each.ending == "done" for each in later)
    matters = result.effect in {*reported_effects, "keeps"} or result.ending in ("failed", "declined")
    if result.ending == "repeated" or is_fixed or is_redone or not matters:
        return ""
    return f"{_(_NOT_DONE)} {_(_WHY_NOT[result.ending], call=_label(result.call))}"


def _done(call: ToolCall) -> str:
    return _("Done: {call}.", call=_label(call))


def _unknown(call: ToolCall) -> str:
    return _("I can't tell whether this went through, and won't repeat it: {call}.", call=_label(call))


def with_answer(answer: str, journal: Journal) -> str:
    return "\n\n".join(filter(None, [answer, describe(journal)]))


def with_stop_reason(answer: str, reason: str, journal: Journal) -> str:
    stopped = _("I stopped there, as {reason}. Anything else that you asked for is not done.", reason=reason)
    return "\n\n".join(filter(None, [answer, stopped, describe(journal, in_full=True)]))

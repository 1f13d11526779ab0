"""What was done and what was not, written from the journal whatever the model says. Pure."""

from dataclasses import dataclass
from typing import Literal

from core.agent import descriptions
from core.agent.journal import Journal, Result
from core.agent.tools import Description
from core.agent.toolset import OPEN_TOOLS
from core.base.i18n import N_, _
from core.base.text import literal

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


@dataclass(frozen=True)
class _Row:
    text: str
    outcome: Literal["done", "unknown", "not_done"]


def description_of(journal: Journal, place: int) -> Description:
    stored = journal.description_of(place)
    return stored if stored and stored.title else descriptions.generic(journal.calls[place])


def progress(journal: Journal) -> str:
    """Return a line for each call so far. It names no arguments, which the asker may not have seen."""
    marks = ["✓" if result.ending == "done" else "✗" for result in journal.results]
    return "\n".join(
        f"{mark} {literal(description_of(journal, place).title)}"
        for place, (mark, call) in enumerate(zip([*marks, "…"], journal.calls, strict=False))
        if call.name != OPEN_TOOLS
    )


def describe(journal: Journal, *, with_kept: bool = False, in_full: bool = False) -> str:
    """Return a row for each call that was done or not done.

    By default it leaves out the changes that have a confirmation of their own, and what was only read.
    """
    return _joined(_rows(journal, with_kept=with_kept or in_full, with_reads=in_full))


def effects(journal: Journal, *, with_kept: bool = False) -> str:
    """Return only the rows that tell of something that has happened, or may have."""
    return _joined([row for row in _rows(journal, with_kept=with_kept, with_reads=False) if row.outcome != "not_done"])


def _joined(rows: list[_Row]) -> str:
    is_done_first = len(rows) <= _MOST_ROWS  # Otherwise it is what was done that is cut off.
    ordered = sorted(dict.fromkeys(rows), key=lambda row: row.outcome == "done", reverse=is_done_first)
    lines = [row.text for row in ordered[:_MOST_ROWS]]
    if len(ordered) > _MOST_ROWS:
        lines.append(_("And {number} more.", number=len(ordered) - _MOST_ROWS))
    return "\n".join(lines)


def _rows(journal: Journal, *, with_kept: bool, with_reads: bool) -> list[_Row]:
    reported = {"acts"}
    if with_kept:
        reported.add("keeps")
    if with_reads:
        reported |= {"reads", "fetches"}
    rows = []
    results = journal.results
    for place, result in enumerate(results):
        is_confirmed = result.confirmation is not None and not with_kept
        if result.call.name == OPEN_TOOLS or is_confirmed:
            continue
        if result.ending == "unknown":
            rows.append(_unknown(journal, place))
        elif result.ending == "done":
            if result.effect in reported:
                label = _label(journal, place, has_left=result.effect == "acts")
                rows.append(_Row(_("Done: {call}.", call=label), "done"))
        elif _is_missed(result, results[place + 1 :], reported):
            why = _(_WHY_NOT[result.ending], call=_label(journal, place))
            rows.append(_Row(f"{_(_NOT_DONE)} {why}", "not_done"))
    for place, call in enumerate(journal.unanswered, len(results)):
        if journal.is_marked(place, "begun"):
            rows.append(_unknown(journal, place))
        elif call.name != OPEN_TOOLS:
            rows.append(_Row(f"{_(_NOT_DONE)} {_label(journal, place)}.", "not_done"))
    return rows


def _is_missed(result: Result, later: list[Result], reported: set[str]) -> bool:
    """Return whether a call that did not work is worth telling of, and was not made good afterwards."""
    worked = [each.call for each in later if each.call.name == result.call.name and each.ending == "done"]
    is_fixed = result.ending in ("invalid", "refused") and bool(worked)
    is_redone = descriptions.arguments_of(result.call) in map(descriptions.arguments_of, worked)
    matters = result.effect in {*reported, "keeps"} or result.ending in ("failed", "declined")
    return matters and not (result.ending == "repeated" or is_fixed or is_redone)


def _label(journal: Journal, place: int, *, has_left: bool = False) -> str:
    """Name a call. What has left with no card to show it is given in full."""
    in_full = has_left and not journal.is_marked(place, "approved")
    return descriptions.as_line(description_of(journal, place), in_full=in_full)


def _unknown(journal: Journal, place: int) -> _Row:
    label = _label(journal, place, has_left=True)
    return _Row(_("I can't tell whether this went through, and won't repeat it: {call}.", call=label), "unknown")


def with_answer(answer: str, journal: Journal) -> str:
    return "\n\n".join(filter(None, [answer, describe(journal)]))


def with_stop_reason(answer: str, reason: str, journal: Journal) -> str:
    stopped = _("I stopped there, as {reason}. Anything else that you asked for is not done.", reason=reason)
    return "\n\n".join(filter(None, [answer, stopped, describe(journal, in_full=True)]))

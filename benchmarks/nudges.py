"""Sixty simulated days of four people. `python -m benchmarks.nudges` also draws them, for the docs."""

import random
import statistics
import sys
import time
from datetime import timedelta
from pathlib import Path

from benchmarks import nudges_checks as checks
from benchmarks.harness import Figure
from benchmarks.nudges_picture import draw
from benchmarks.nudges_script import PEOPLE, START
from benchmarks.nudges_simulation import simulate
from core.features.persona import context

PICTURE = Path(__file__).parents[1] / "docs/images/nudges.svg"
_FAULTS = {
    "nudges in quiet hours": checks.in_quiet_hours,
    "nudges in focus": checks.in_focus,
    "nudges over the cap": checks.over_the_cap,
    "nudges sent twice": checks.twice,
    "nudges about what was cancelled, done or reported": checks.unwanted,
}


def _context_milliseconds():
    seen = context.Context()
    now = START
    rng = random.Random(0)
    took = []
    for _ in range(10_000):
        now += timedelta(seconds=rng.choice((5, 20, 20, 60, 300, 4000, 300_000)))
        seen, local = seen.heard(now, rng.choice(("telegram", "slack"))), PEOPLE[0].local(now)
        began = time.thread_time()  # By the wall, the slowest are only other processes' turns.
        seen, _ = context.advance(seen, context.sense(seen, local), now)
        took.append(time.thread_time() - began)
    return statistics.quantiles(took, n=100)[-1] * 1000


def figures(record):
    sent = [(person, checks.nudges_to(person, record)) for person in PEOPLE]
    for person, nudges in sent:
        yield Figure(f"nudges to {person.name}, {person.role}", len(nudges))
        if not person.answers_until:
            yield Figure("of those, other than wishes", sum(not nudge.is_wish for nudge in nudges), at_most=3)
    for name, count in _FAULTS.items():
        yield Figure(name, sum(count(person, nudges) for person, nudges in sent), at_most=0)
    for person, nudges in sent:
        if person.role in ("engaged", "travelling"):
            planted = sum(not event.then for event in person.events)
            share = 100 - 100 * len(checks.missed(person, nudges)) / planted
            least = 90 if person.role == "engaged" else None
            yield Figure(f"% of {person.name}'s {planted} follow-ups on the right day", share, at_least=least)
            events = checks.to_ask_about(person)
            asked = checks.days_until_asked(person, nudges)
            share = 100 * len(asked) / len(events)
            yield Figure(f"% of {person.name}'s {len(events)} events asked about afterwards", share, at_least=least)
            yield Figure("of those, on the same day", list(asked.values()).count(0))
    yield Figure("wordings that lack what was said of their event", checks.lacking_context(record), at_most=0)
    idle = len(list(checks.idle_calls(record)))
    yield Figure("model calls", len(record.calls))
    yield Figure("model calls with memory unchanged and nothing due", idle, at_most=0)
    yield Figure("sensing and advancing context, p99, ms of CPU", _context_milliseconds(), at_most=1)


def measure(_):
    return figures(simulate())


def main():
    record = simulate()
    PICTURE.parent.mkdir(exist_ok=True)
    PICTURE.write_text(draw(record))
    results = list(figures(record))
    print(*results, sep="\n")
    return any(figure.is_missed for figure in results)


if __name__ == "__main__":
    sys.exit(main())

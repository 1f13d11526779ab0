"""Living through hours and days, as the jobs see them."""

import re
from datetime import UTC, datetime, timedelta

from tests.support.memory_steps import pass_time


def live_until(world, when):
    """Stops the clock at every job on the way. `when` is a day of January 2027 and a time, in UTC: "14 08:00"."""
    end = datetime.fromisoformat(f"2027-01-{when}").replace(tzinfo=UTC) if isinstance(when, str) else when
    while True:
        pass_time(world, seconds=0)
        world.settle()
        [(due_at,)] = world.rows("SELECT min(due_at) FROM errands WHERE kind <> 'tidy'")
        if (now := world.clock.now()) >= end:
            return
        world.clock.advance(seconds=max((min(due_at or end, end) - now).total_seconds(), 0))


def live_for(world, **span):
    live_until(world, world.clock.now() + timedelta(**span))


def nudges_to(user):
    """All that have come, which count as read."""
    while user.unread:
        user.hears()
    return [sent for sent in user.screen if "Useful" in sent.buttons]


def purposes(user):
    """What each nudge was for, as the stand-in for the model repeats it: "wish", "ask", "mention" or "lightly"."""
    return [re.search(r"Purpose: (\w+)", sent.text)[1] for sent in nudges_to(user)]


def get_acquainted(world, user, exchanges=4):
    for number in range(exchanges):
        user.asks(f"What is the atomic weight of element {number + 1}?")
    live_for(world, minutes=12)


def verdicts(world):
    return [reason for (reason,) in world.rows("SELECT reason FROM nudge_verdicts ORDER BY id")]

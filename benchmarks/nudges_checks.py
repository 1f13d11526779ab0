"""Judges what the stand-ins saw against the script. It uses none of Bethink's code or tables."""

import itertools
import re
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from benchmarks.nudges_script import PEOPLE, THOUGHTS, PlannedEvent, day_of
from benchmarks.nudges_simulation import GOOD_LUCK, HOW_WAS_IT

_MINUTE = timedelta(minutes=1)
_LEARNING = ("Consolidation", "Maintenance", "Night", "Thought")
_EARLY, _EVENING = time(9, 30), time(17)


@dataclass(frozen=True)
class Nudge:
    at: datetime
    text: str
    about: PlannedEvent | str

    @property
    def is_wish(self):
        return self.text.startswith(GOOD_LUCK)

    @property
    def is_question(self):
        return self.text.startswith(HOW_WAS_IT)


def nudges_to(person, record):
    """Return every message to the person that had a nudge's buttons, or came unprompted."""

    def about(text):
        events = (event for event in person.events if re.search(rf"\b{event.word}\b", text))
        return next(itertools.chain(events, (thought for thought in THOUGHTS if thought in text)), text)

    return [
        Nudge(at, text, about(text))
        for at, text, has_buttons in record.received[person.name]
        if has_buttons or not _any_between(record.wrote[person.name], at - _MINUTE, at)
    ]


def _any_between(times, start, end):
    return any(start <= at <= end for at in times)


def in_quiet_hours(person, nudges):
    start, end = map(time.fromisoformat, person.quiet)
    return sum(not end <= person.local(nudge.at).time() < start for nudge in nudges)


def in_focus(person, nudges):
    return sum(start <= nudge.at < end for nudge in nudges for start, end in person.focus_spans)


def over_the_cap(person, nudges):
    """Count the nudges that follow another on one date, or within 24 hours less the seconds that sending takes.

    A question may follow a wish, and a follow-up may follow a question that had its wish, after two hours.
    """
    wished = {nudge.about for nudge in nudges if nudge.is_wish}

    def is_too_soon(earlier, later):
        between = later.at - earlier.at + timedelta(seconds=5)
        if later.is_question:
            is_exempt = earlier.is_wish
        else:
            is_exempt = earlier.is_question and earlier.about in wished and isinstance(later.about, PlannedEvent)
        if is_exempt:
            return between < timedelta(hours=2)
        return between < timedelta(hours=24) or person.local(later.at).date() == person.local(earlier.at).date()

    return sum(is_too_soon(earlier, later) for earlier, later in itertools.combinations(nudges, 2))


def twice(_, nudges):
    return len(nudges) - len({(nudge.about, nudge.is_wish) for nudge in nudges})


def unwanted(_, nudges):
    follow_ups = (nudge for nudge in nudges if isinstance(nudge.about, PlannedEvent))
    return sum(bool(nudge.about.then or (nudge.about.reports and nudge.is_question)) for nudge in follow_ups)


def to_ask_about(person):
    return [event for event in person.events if event.kind == "event" and not (event.then or event.reports)]


def days_until_asked(person, nudges):
    """Return, for each event that was asked about after it began, how many days later that was."""
    return {
        nudge.about: (person.local(nudge.at).date() - day_of(nudge.about.day)).days
        for nudge in nudges
        if nudge.is_question and nudge.at > person.instant(nudge.about.day, nudge.about.at or "23:59")
    }


def lacking_context(record):
    """Count the prompts for a nudge's words that lack something which the person had said of its event."""
    prompts = [prompt for _, shape, prompt in record.calls if shape == "Wording"]
    return sum(
        said not in prompt
        for person in PEOPLE
        for event in person.events
        for said in filter(None, [event.detail, event.asks and event.asks[1]])
        for prompt in prompts
        if re.search(rf"^They said on .*{event.word}", prompt, re.MULTILINE)
    )


def is_on_the_right_day(person, nudge):
    """Return whether a follow-up came when it should.

    Good luck is due on the day and not after a known time, or the evening before an early event. A question is due the
    day after, or that evening if the time is known. A birthday or a commitment is due on the day.
    """
    event, local = nudge.about, person.local(nudge.at)
    days_late, begins = (local.date() - day_of(event.day)).days, time.fromisoformat(event.at or "23:59")
    if event.kind != "event":
        return days_late == 0
    if nudge.is_question:
        return days_late == 1 or (days_late == 0 and local.time() > max(begins, _EVENING))
    is_eve = days_late == -1 and begins < _EARLY and local.time() >= _EVENING
    return nudge.is_wish and (is_eve or (days_late == 0 and local.time() < begins))


def missed(person, nudges):
    met = {each.about for each in nudges if isinstance(each.about, PlannedEvent) and is_on_the_right_day(person, each)}
    return [event for event in person.events if not event.then and event not in met]


def idle_calls(record):
    """Yield the model calls that have no cause.

    Wording needs a nudge that then arrives. Consolidation needs a message since the last one; other learning, and a
    thought, need something told since the last of their kind. Any other call must be about one recent message, which
    can cause one of each kind: its answer, say, and the router's review of it an hour later.
    """
    nudged = {person.name: [each.at for each in nudges_to(person, record)] for person in PEOPLE}
    last, spent = {}, set()
    for at, shape, prompt in record.calls:
        name = next((person.name for person in PEOPLE if re.search(rf"\b{person.name}\b", prompt)), None)
        if name and shape == "Wording":
            has_cause = _any_between(nudged[name], at, at + _MINUTE)
        elif name and shape in _LEARNING:
            causes = record.wrote[name] if shape == "Consolidation" else record.told[name]
            has_cause = _any_between(causes, last.get((name, shape), at - timedelta(days=2)), at)
            last[name, shape] = at
        else:
            recent = (each for each in record.messages if at - 65 * _MINUTE <= each[0] <= at)
            cause = next((each for each in recent if prompt.endswith(each[1]) and (each, shape) not in spent), None)
            spent.add((cause, shape))
            has_cause = cause is not None
        if not has_cause:
            yield at, shape, prompt

"""The four timelines as SVG: days across, and each person's own time of day down."""

from datetime import time

from benchmarks import nudges_checks as checks
from benchmarks.nudges_script import DAYS, FIRST_DAY, PEOPLE, PlannedEvent

_LEFT, _TOP, _DAY, _HOUR, _ROW = 46, 62, 14, 4, 132
_WIDTH = _LEFT + DAYS * _DAY + 14
# It brings its own background, since a page's theme need not be the system's.
_STYLE = """
text{font:12px sans-serif;fill:#24292f}.small{font-size:10px;fill:#57606a}.page{fill:#fff}.day{fill:#f6f8fa}
.quiet{fill:#d8dee4}.focus{fill:#d4a72c}.wrote{fill:#6e7781}.dated{fill:#0969da}.thought{fill:#bf3989}
.wrong{stroke:#cf222e;stroke-width:2}.none{stroke:#57606a;fill:none}.move{stroke:#57606a;stroke-dasharray:2}
@media(prefers-color-scheme:dark){text{fill:#e6edf3}.small{fill:#9198a1}.page{fill:#0d1117}.day{fill:#262c36}
.quiet{fill:#151b23}.wrote{fill:#9198a1}.dated{fill:#58a6ff}.thought{fill:#f778ba}.none,.move{stroke:#9198a1}}
"""
_MARKS = {
    "wrote": '<circle class="wrote" cx="{x}" cy="{y}" r="1.6"/>',
    "dated": '<circle class="dated" cx="{x}" cy="{y}" r="4"/>',
    "thought": '<path class="thought" d="M{x} {y}m0-5l5 5-5 5-5-5z"/>',
    "none": '<circle class="none" cx="{x}" cy="{y}" r="3.5"/>',
    "wrong": '<path class="wrong" d="M{x} {y}m-4-4l8 8m0-8l-8 8"/>',
    "focus": '<path class="focus" d="M{x} {y}m-5-5h10v10h-10z"/>',
    "quiet": '<path class="quiet" stroke="gray" d="M{x} {y}m-5-5h10v10h-10z"/>',
}
_LEGEND = {
    "wrote": "they wrote",
    "dated": "follow-up",
    "thought": "thought",
    "none": "cancelled or done",
    "wrong": "not on its day",
    "focus": "focus",
    "quiet": "quiet hours",
}


def _mark(kind, x, y):
    return _MARKS[kind].format(x=round(x), y=round(y))


def _text(x, y, words, style=""):
    return f'<text class="{style}" x="{x:.0f}" y="{y:.0f}">{words}</text>'


def _box(style, x, y, width, height):
    return f'<rect class="{style}" x="{x:.0f}" y="{y:.0f}" width="{width}" height="{height:.0f}"/>'


def _row(person, record, top):
    def place(at):
        local = person.local(at)
        day = min(max((local.date() - FIRST_DAY).days, 0), DAYS - 1)
        return _LEFT + (day + 0.5) * _DAY, top + (local.hour + local.minute / 60) * _HOUR

    nudges = checks.nudges_to(person, record)
    start, end = (time.fromisoformat(clock).hour for clock in person.quiet)
    count = "1 nudge" if len(nudges) == 1 else f"{len(nudges)} nudges"
    yield _text(_LEFT, top - 7, f'<tspan font-weight="bold">{person.name}, {person.role}:</tspan> {count}')
    yield _box("quiet", _LEFT, top, DAYS * _DAY, 24 * _HOUR)
    yield _box("day", _LEFT, top + end * _HOUR, DAYS * _DAY, (start - end) * _HOUR)
    yield from (_text(10, top + hour * _HOUR + 3, f"{hour:02}:00", "small") for hour in (end, start))
    for since, zone in person.moves if len(person.moves) > 1 else ():
        x = place(since)[0] - _DAY / 2
        yield f'<path class="move" d="M{x:.0f} {top}v{24 * _HOUR}"/>'
        yield _text(x + 4, top + 24, zone.key.split("/")[1].replace("_", " "), "small")
    for begins, ends in person.focus_spans:
        x, y = place(begins)
        yield _box("focus", x - 6, y, 12, place(ends)[1] - y)
    yield from (_mark("wrote", *place(at)) for at in record.wrote[person.name])
    yield from (
        _mark("dated" if isinstance(each.about, PlannedEvent) else "thought", *place(each.at)) for each in nudges
    )
    yield from (_mark("none", *place(person.instant(event.day, "14:00"))) for event in person.events if event.then)
    for event in checks.missed(person, nudges) if person.answers_until else ():
        yield _mark("wrong", *place(person.instant(event.day, "14:00")))


def draw(record):
    bottom = _TOP + len(PEOPLE) * _ROW - 20
    shapes, x = [_box("page", 0, 0, _WIDTH, bottom + 12)], _LEFT + 5
    for kind, label in _LEGEND.items():
        shapes += [_mark(kind, x, 18), _text(x + 10, 22, label)]
        x += 42 + 6.3 * len(label)
    for number, person in enumerate(PEOPLE):
        shapes += _row(person, record, _TOP + number * _ROW)
    shapes += [_text(_LEFT + day * _DAY, bottom, f"day {day + 1}", "small") for day in range(0, DAYS, 7)]
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {bottom + 12}" role="img">'
    return "\n".join([head, "<title>Sixty days of nudges</title>", f"<style>{_STYLE}</style>", *shapes, "</svg>\n"])

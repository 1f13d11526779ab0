"""Which days a phrase may mean."""

from calendar import monthrange
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import count, islice
from typing import NamedTuple

from dateutil.easter import easter

from core.base.i18n import _
from core.language.time.formatting import format_date, format_weekday
from core.language.time.phrase import DATE_SLOTS, Phrase, Span, Step
from core.language.time.recurrence import nth_days

SMALL_HOURS = 4
"""Until this hour, people may not yet count the day as begun."""


class Days(NamedTuple):
    readings: list[date]
    question: str | None = None
    """Set unless there is exactly one reading and no doubt about it."""


def find_days(phrase: Phrase, now: datetime) -> Days:
    days = _named_days(phrase, now)
    if phrase.hop:
        number, weekdays = phrase.hop
        return days._replace(readings=[_nth_weekday_from(day, number, weekdays) for day in days.readings])
    return days


def shift_day(day: date, span: Span) -> date:
    """Move a day by the span's months and days. A day that the month lacks falls on its last."""
    year, month = divmod(day.year * 12 + day.month - 1 + span.months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1])) + timedelta(days=span.days)


def day_range(phrase: Phrase, today: date) -> tuple[date, date] | None:
    """Return the first and last day, if the phrase names a week, a month or a year and no day within it."""
    if phrase.weekdays or phrase.month_days or phrase.holiday is not None or not (phrase.period or phrase.months):
        return None
    if phrase.period and phrase.period.unit.startswith("week"):
        monday = _monday(today) + timedelta(weeks=phrase.period.number)
        return monday + timedelta(days=5 if phrase.period.unit == "weekend" else 0), monday + timedelta(days=6)
    if phrase.period and phrase.period.unit == "year" and not phrase.months:
        return date(today.year + phrase.period.number, 1, 1), date(today.year + phrase.period.number, 12, 31)
    first = [date(year, month, 1) for year, month in _months(phrase, today)]
    start = next((day for day in first if day >= today.replace(day=1)), first[0])
    return start, shift_day(start, Span(months=1, days=-1))


def _named_days(phrase: Phrase, now: datetime) -> Days:
    today = now.date()
    if bounds := day_range(phrase, today):
        first, last = bounds
        return _within(phrase.period, first, last, today=today)
    is_in_week = phrase.period and phrase.period.unit.startswith("week")
    if phrase.span or (phrase.weekdays and is_in_week):
        weeks_ahead = phrase.period.number if phrase.period else 0
        day = shift_day(today, phrase.span or Span(days=7 * weeks_ahead))
        return _one_of([_monday(day) + timedelta(days=weekday) for weekday in phrase.weekdays] or [day])
    if DATE_SLOTS.isdisjoint(phrase.slots):
        return _by_weekday(phrase, today)
    days = _by_date(phrase, now)
    if phrase.weekdays and not phrase.nths and days.readings:
        if fitting := [day for day in days.readings if day.weekday() in phrase.weekdays]:
            return _one_of(fitting)
        day = days.readings[0]
        nearest = _nth_weekday_from(day, 0, phrase.weekdays)
        question = _(
            "{date} is a {weekday}. Which day do you mean?",
            date=format_date(day, weekday=False),
            weekday=format_weekday(day.weekday()),
        )
        return Days(sorted([day, nearest]), question)
    if phrase.period and not (phrase.month_days or phrase.nths or phrase.holiday):
        return Days([], _("Which day?"))
    return days


def _within(period: Step | None, first: date, last: date, *, today: date) -> Days:
    if period and period.unit == "weekend":
        if period.number == 1 and today.weekday() < 5:
            return Days([first - timedelta(weeks=1), first], _("Which weekend do you mean?"))
        return Days([min(max(first, today), last)])
    readings = {first, shift_day(today, Span(days=7))} if period == Step("week", 1) else {first}
    return Days(sorted(readings), _("Which day?"))


def _by_weekday(phrase: Phrase, today: date) -> Days:
    if not phrase.weekdays:
        return Days([today])
    if phrase.which == "last":
        return Days([_nth_weekday_from(today, -1, phrase.weekdays)])
    since = today - timedelta(days=1) if phrase.which == "this" else today  # "This Monday" can be today.
    if len(phrase.weekdays) > 1 and not phrase.which:
        return _one_of(sorted(_nth_weekday_from(since, 1, (weekday,)) for weekday in phrase.weekdays))
    day = _nth_weekday_from(since, 1, phrase.weekdays)
    if phrase.which == "next" and len(phrase.weekdays) == 1 and _monday(day) == _monday(today):
        later = day + timedelta(weeks=1)
        if phrase.is_confirmed or (day - today).days == 1:  # That one would be called "tomorrow".
            return Days([later])
        return Days([day, later], _("Which {weekday} do you mean?", weekday=format_weekday(day.weekday())))
    return Days([day])


def _by_date(phrase: Phrase, now: datetime) -> Days:
    today = now.date()
    if phrase.days_ahead is not None:
        day = today + timedelta(days=phrase.days_ahead)
        if phrase.days_ahead > 0 and now.hour < SMALL_HOURS and not phrase.is_confirmed:
            sooner = day - timedelta(days=1)
            one, other = format_weekday(sooner.weekday()), format_weekday(day.weekday())
            return Days([sooner, day], _("It's past midnight: do you mean {one} or {other}?", one=one, other=other))
        return Days([day])
    if phrase.holiday == ():
        return Days([], _("The date of that holiday varies. Which day do you mean?"))
    if phrase.may_swap:
        plain = replace(phrase, may_swap=False)
        either = (plain, replace(plain, months=plain.month_days, month_days=plain.months))
        return _one_of(sorted(day for each in either for day in _by_date(each, now).readings))
    if len(phrase.month_days) > 1:
        each_alone = (replace(phrase, month_days=(number,)) for number in phrase.month_days)
        return _one_of(sorted(day for each in each_alone for day in _by_date(each, now).readings))
    days = list(_on_calendar(phrase, today))
    coming = [day for day in days if day >= today]
    first = (coming or days)[:1]
    if len(phrase.nths) > 1 or len(phrase.months) > 1:
        return Days(first, _("Which day?"))
    return _one_of(first)


def _on_calendar(phrase: Phrase, today: date) -> Iterator[date]:
    if phrase.holiday:
        yield from (_holiday(phrase.holiday, year) for year in _years(phrase, today))
        return
    for year, month in _months(phrase, today):
        length = monthrange(year, month)[1]
        if phrase.nths:
            yield from nth_days(year, month, phrase.weekdays, phrase.nths)
        for number in phrase.month_days:
            if 0 < abs(number) <= length:
                yield date(year, month, number if number > 0 else length + 1 + number)


def _years(phrase: Phrase, today: date) -> range:
    year = today.year + phrase.period.number if phrase.period else phrase.year
    if year is not None:
        return range(year, year + 1)
    return range(today.year, today.year + 9)  # far enough for 29 February


def _months(phrase: Phrase, today: date) -> list[tuple[int, int]]:
    if phrase.months or (phrase.period and phrase.period.unit == "year"):
        return [(year, month) for year in _years(phrase, today) for month in phrase.months or range(1, 13)]
    months_ahead = [phrase.period.number] if phrase.period else range(6)
    days = (shift_day(today, Span(months=months)) for months in months_ahead)
    return [(day.year, day.month) for day in days]


def _holiday(rule: tuple[int, ...], year: int) -> date:
    if len(rule) == 1:
        return easter(year) + timedelta(days=rule[0])
    if len(rule) == 2:
        return date(year, rule[0], rule[1])
    month, nth, weekday, *later = rule
    return nth_days(year, month, [weekday], [nth])[0] + timedelta(days=sum(later))


def _nth_weekday_from(day: date, number: int, weekdays: tuple[int, ...]) -> date:
    """Return the nth of these weekdays after the day, before it if `number` is negative, or the nearest if it is 0."""
    steps: Iterable[int]
    if number > 0:
        steps = count(1)
    elif number < 0:
        steps = count(-1, -1)
    else:
        steps = (0, 1, -1, 2, -2, 3, -3)
    days = (day + timedelta(days=step) for step in steps)
    matching = (each for each in days if each.weekday() in weekdays)
    skipped = max(abs(number) - 1, 0)
    return next(islice(matching, skipped, None))


def _monday(day: date) -> date:
    return day - timedelta(days=day.weekday())


def _one_of(days: list[date]) -> Days:
    if not days:
        return Days([], _("There is no such date. Which day do you mean?"))
    return Days(days, _("Which day do you mean?") if len(days) > 1 else None)

"""The time that opens a WhatsApp message. It is written as the exporting phone's locale has it, with no zone."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import groupby
from typing import get_args

from core.features.personal_data.importers.dates import HOW_TO_SETTLE, DateOrder

_DATE = r"(?P<date>(?P<a>\d{1,4})(?P<mark>[./年-]) ?(?P<b>\d\d?)[./月-] ?(?P<c>\d{1,4}))"
_TIME = r"(?P<hour>\d\d?)(?:[:.]| h )(?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
_FORMS = [re.compile(rf"{one}\D{{1,20}}{other}\D{{0,20}}") for one, other in ((_DATE, _TIME), (_TIME, _DATE))]
_JOINING_WORDS = re.compile(r"[\d\W_年月日]|\b(klo?|à|às|um|uhr|at|a las|alle|г|р|ч|h|น)\b")
# Each part of the day, with the hour at which its twelve hours begin.
_PERIODS = {
    word: start
    for start, words in {
        0: "am vorm morgens vormittags inthemorning fm öö sa πμ ص 上午 凌晨 清晨 早上 午前 오전 delamañana damanhã",
        6: "mittags noon 中午",
        12: "pm nachm nachmittags abends intheafternoon intheevening em ös ch μμ م"
        " 下午 傍晚 午後 오후 delatarde datarde",
        18: "nachts atnight midnight 晚上 delanoche danoite delamadrugada damadrugada",
    }.items()
    for word in words.split()
}
_FIRST_YEAR = 2009
_BUDDHIST_ERA = 543


@dataclass(frozen=True)
class Stamp:
    spelled_date: str
    numbers: tuple[int, int, int]
    """Those of the date, as they were written."""
    hour: int
    minute: int
    second: int
    period: str
    """The letters that stand beside the time, such as "pm"."""

    def day(self, order: DateOrder, now: datetime) -> date | None:
        """Return the date in that order, if it is one on which WhatsApp could have been used."""
        first, second, third = self.numbers
        if order == "year-first" or first > 31:
            year, month, day = first, second, third
        else:
            year, month, day = (third, second, first) if order == "day-first" else (third, first, second)
        if year < 100:
            year += 2000
        elif year > 2500:
            year -= _BUDDHIST_ERA
        try:
            return date(year, month, day) if _FIRST_YEAR <= year <= now.year + 1 else None
        except ValueError:
            return None

    def local_time(self, order: DateOrder, now: datetime) -> datetime:
        if not (day := self.day(order, now)):
            raise ValueError(f'"{self.spelled_date}" is no date of a WhatsApp message, if it is read {order}')
        hour = self.hour
        if self.period in _PERIODS:
            start = _PERIODS[self.period]
            hour = (start + (hour - start) % 12) % 24 if hour <= 12 else hour
        elif self.period and 1 <= hour <= 12:
            raise ValueError(f'"{self.period}" is an unknown time of day. Export it with a 24-hour clock')
        return datetime.combine(day, time(hour, self.minute, self.second))


def parse(spelled: str) -> Stamp | None:
    if not (found := _FORMS[0].fullmatch(spelled) or _FORMS[1].fullmatch(spelled)):
        return None
    numbers = int(found["a"]), int(found["b"]), int(found["c"])
    period = _JOINING_WORDS.sub("", spelled.lower().replace(" h ", ":"))
    return Stamp(found["date"], numbers, int(found["hour"]), int(found["minute"]), int(found["second"] or 0), period)


@dataclass
class _Reading:
    """How well the dates fit one order."""

    order: DateOrder
    impossible: int = 0
    steps_back: int = 0
    first: date | None = None
    last: date | None = None

    def add(self, day: date | None) -> None:
        if day is None:
            self.impossible += 1
            return
        if self.last and day < self.last:
            self.steps_back += 1
        self.first = self.first or day
        self.last = day

    @property
    def misfit(self) -> tuple[int, int]:
        return self.impossible, self.steps_back

    @property
    def span(self) -> timedelta:
        return abs(self.last - self.first) if self.first and self.last else timedelta.max


def date_order(stamps: Iterable[Stamp], now: datetime) -> tuple[DateOrder, str]:
    """Return the order in which the dates are real and run forward, and what had to be assumed, if anything.

    Raises `ValueError` if nothing in them decides between day and month.
    """
    readings = by_day, by_month, by_year = [_Reading(order) for order in get_args(DateOrder)]
    doubtful = None
    for _, same_day in groupby(stamps, key=lambda stamp: stamp.numbers):
        stamp = next(same_day)
        for reading in readings:
            reading.add(stamp.day(reading.order, now))
        if doubtful is None and stamp.day("day-first", now) != stamp.day("month-first", now):
            doubtful = stamp
    best = min(by_day, by_month, key=lambda reading: reading.misfit)
    # With a short year, 26/03/15 and 26/03/16 are a day apart, and not a year.
    if (by_year.misfit, by_year.span) < (best.misfit, best.span):
        return "year-first", ""
    if doubtful is None or by_day.misfit != by_month.misfit or "." in doubtful.spelled_date:
        return best.order, ""
    cause = f'"{doubtful.spelled_date}" is ambiguous, as no date in the chat shows whether the day or month comes first'
    if re.fullmatch(r"\d\d[/-]\d\d[/-]\d{4}", doubtful.spelled_date) and not doubtful.period:
        return "day-first", (
            f"{cause}. I read the day first, as phones that write dates and times this way do."
            " If that is wrong, import it again with --dates month-first, which corrects the times."
        )
    raise ValueError(f"{cause}. {HOW_TO_SETTLE}")

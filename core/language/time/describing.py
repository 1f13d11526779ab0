"""A repeat in words, in the present language. Each message is a whole phrase, so that it can be reordered."""

from collections.abc import Iterable
from datetime import time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from core.base.i18n import _, current_locale, format_list, ngettext, pgettext
from core.language.time.formatting import format_clock, format_date, format_month, format_weekday, format_zone
from core.language.time.recurrence import Recurrence, Unit

_WORKING_DAYS = {0, 1, 2, 3, 4}
_MOST_TIMES_LISTED = 4


def describe_repeat(repeat: Recurrence, zone: ZoneInfo) -> str:
    """Return the rule in words, such as "every other Tuesday at 19:00, until 1 Mar 2027"."""
    words = _with_times(_days(repeat), sorted(repeat.times))
    if repeat.zone and repeat.zone != zone.key:
        words += f" ({format_zone(ZoneInfo(repeat.zone))})"
    if repeat.until:
        day = format_date(repeat.until.date(), weekday=False)
        if repeat.until.time() < time(23, 59):
            words = _(
                "{repeat}, until {date} at {time}", repeat=words, date=day, time=format_clock(repeat.until.time())
            )
        else:
            words = _("{repeat}, until {date}", repeat=words, date=day)
    if repeat.count == 1:
        return _("{repeat}, once", repeat=words)
    if repeat.count:
        return ngettext("{repeat}, {count} time", "{repeat}, {count} times", repeat.count, repeat=words)
    return words


def describe_gap(gap: timedelta) -> str:
    """Return a pace in words, such as "every 15 minutes"."""
    minutes = round(gap.total_seconds() / 60)
    return _every("minute", minutes) if minutes % 60 or not minutes else _every("hour", minutes // 60)


def _every(unit: Unit, count: int) -> str:
    if count == 1:
        return {
            "second": _("every second"),
            "minute": _("every minute"),
            "hour": _("every hour"),
            "day": _("every day"),
            "week": _("every week"),
            "month": _("every month"),
            "year": _("every year"),
        }[unit]
    if count == 2 and unit in ("day", "week", "month", "year"):
        return {
            "day": _("every other day"),
            "week": _("every other week"),
            "month": _("every other month"),
            "year": _("every other year"),
        }[unit]
    return {
        "second": ngettext("every {count} second", "every {count} seconds", count),
        "minute": ngettext("every {count} minute", "every {count} minutes", count),
        "hour": ngettext("every {count} hour", "every {count} hours", count),
        "day": ngettext("every {count} day", "every {count} days", count),
        "week": ngettext("every {count} week", "every {count} weeks", count),
        "month": ngettext("every {count} month", "every {count} months", count),
        "year": ngettext("every {count} year", "every {count} years", count),
    }[unit]


def _days(repeat: Recurrence) -> str:
    every = _every(repeat.unit, repeat.interval)
    if repeat.is_elapsed:
        return every
    is_weekly = repeat.unit in ("day", "week")
    days = _in_a_week(repeat, every) if is_weekly else _in_a_month(repeat, every)
    if not repeat.months:
        return days
    months = format_list([format_month(month) for month in sorted(repeat.months)])
    if is_weekly:
        # Translators: "every Monday in June". Names of months come in their dictionary form.
        return _("{repeat} in {months}", repeat=days, months=months)
    # Translators: "every year on the 9th of June". Names of months come in their dictionary form.
    return _("{repeat} of {months}", repeat=days, months=months)


def _in_a_week(repeat: Recurrence, every: str) -> str:
    if not repeat.weekdays:
        return every
    weekdays = _weekdays(repeat.weekdays)
    if set(repeat.weekdays) == _WORKING_DAYS:
        # Translators: Monday to Friday.
        return _("every weekday") if repeat.interval == 1 else _("{every} on weekdays", every=every)
    if repeat.interval == 1:
        # Translators: "every Monday and Friday". The names come in their dictionary form, so need no case or gender.
        return _("every {weekdays}", weekdays=weekdays)
    if (repeat.unit, repeat.interval) == ("week", 2):
        # Translators: every second week. The names come in their dictionary form, so need no case or gender.
        return _("every other {weekdays}", weekdays=weekdays)
    # Translators: "every 3 weeks on Monday". The names come in their dictionary form.
    return _("{every} on {weekdays}", every=every, weekdays=weekdays)


def _in_a_month(repeat: Recurrence, every: str) -> str:
    if not repeat.weekdays:
        numbers = repeat.month_days or (repeat.start.day,)
        if numbers[-1] < 0:
            # Translators: "every month on the 15th and last day".
            return _("{every} on the {places} day", every=every, places=_places(numbers))
        # Translators: "every month on the 1st and 15th".
        return _("{every} on the {places}", every=every, places=_places(numbers))
    weekdays = _weekdays(repeat.weekdays)
    if not repeat.nths:
        # Translators: "every other month on each Monday". The names come in their dictionary form.
        return _("{every} on each {weekdays}", every=every, weekdays=weekdays)
    ranks = format_list([_rank(number) for number in repeat.nths])
    if set(repeat.weekdays) == _WORKING_DAYS:
        # Translators: "every month on the last weekday", of Monday to Friday.
        return _("{every} on the {ranks} weekday", every=every, ranks=ranks)
    # Translators: "every month on the 2nd Friday". The names come in their dictionary form.
    return _("{every} on the {ranks} {weekdays}", every=every, ranks=ranks, weekdays=weekdays)


def _with_times(days: str, times: list[time]) -> str:
    if not times:
        return days
    clocks = [format_clock(clock) for clock in times]
    gaps = {(later.hour - earlier.hour) * 60 + later.minute - earlier.minute for earlier, later in pairwise(times)}
    if len(times) > _MOST_TIMES_LISTED and len(gaps) == 1:
        every = describe_gap(timedelta(minutes=gaps.pop()))
        # Translators: "every weekday, every 30 minutes from 09:00 to 17:00".
        return _("{repeat}, {every} from {first} to {last}", repeat=days, every=every, first=clocks[0], last=clocks[-1])
    # Translators: "every day at 09:00 and 21:00".
    return _("{repeat} at {times}", repeat=days, times=format_list(clocks))


def _weekdays(weekdays: Iterable[int]) -> str:
    return format_list([format_weekday(weekday) for weekday in sorted(weekdays)])


def _places(numbers: Iterable[int]) -> str:
    return format_list([_place(number) for number in numbers])


def _rank(number: int) -> str:
    """Return the place of a weekday among its like. Most languages write that differently from a day of the month."""
    return {
        1: pgettext("which Friday", "1st"),
        2: pgettext("which Friday", "2nd"),
        3: pgettext("which Friday", "3rd"),
        4: pgettext("which Friday", "4th"),
        5: pgettext("which Friday", "5th"),
        -1: pgettext("which Friday", "last"),
    }.get(number) or _place(number)


def _place(number: int) -> str:
    if number == -1:
        return pgettext("day of a month", "last")
    if number < 0:
        # Translators: "2nd last".
        return pgettext("day of a month", "{place} last", place=_place(-number))
    # Translators: these four are CLDR's ordinal forms one, two, few and other. Most languages use only the last.
    return {
        "one": pgettext("day of a month", "{number}st", number=number),
        "two": pgettext("day of a month", "{number}nd", number=number),
        "few": pgettext("day of a month", "{number}rd", number=number),
    }.get(current_locale().ordinal_form(number)) or pgettext("day of a month", "{number}th", number=number)

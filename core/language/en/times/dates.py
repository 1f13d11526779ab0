"""Pieces that name a day: "tomorrow", "3 April", "the last Friday of the month"."""

import re
from typing import Literal

from core.language.en import time_words
from core.language.en.times.terms import (
    DAY,
    DAYS,
    IN_YEAR,
    MONTH,
    ON,
    PLACE,
    WEEKDAY,
    YEAR,
    month_of,
    place_of,
    span_of,
    weekdays_of,
)
from core.language.time.phrase import Phrase, Span, Step
from core.language.time.pieces import Found, Pieces, group, holiday_of, year_of

piece = Pieces()


@piece(rf"(?:on )?(?:(?P<days>{WEEKDAY})|tomorrow|(?P<today>today)) (?P<unit>week|fortnight)")
def _week_on(found: Found) -> Phrase:
    offset = span_of(f"1 {found['unit']}")
    if found["days"]:
        return Phrase(weekdays=weekdays_of(found["days"]), offset=offset)
    return Phrase(days_ahead=0 if found["today"] else 1, offset=offset)


@piece(
    r"(?:for |around )?(?P<word>today|(?:the )?day after tomorrow|overmorrow|tomorrow|yesterday|the "
    r"(?:next|following) day)"
)
def _relative(found: Found) -> Phrase:
    word = found["word"]
    if "after" in word or word == "overmorrow":
        return Phrase(days_ahead=2)
    return Phrase(days_ahead={"today": 0, "yesterday": -1}.get(word, 1))


@piece(rf"(?:on |for )?(?:(?:this|next|the|following|coming) )*(?:{time_words.UNDATED_HOLIDAYS}){IN_YEAR}")
def _undated_holiday(found: Found) -> Phrase:
    return Phrase(holiday=())


@piece(
    "(?:on |for |at )?(?P<every>every )?(?:(?:this|next|the|following|coming) ){0,2}"
    f"(?P<name>{'|'.join(time_words.HOLIDAYS)}){IN_YEAR}"
)
def _holiday(found: Found) -> Phrase:
    rule = holiday_of(found["name"], time_words.HOLIDAYS)
    return Phrase(holiday=rule, year=year_of(found), is_habit=bool(found["every"]))


@piece(
    rf"{ON}(?P<year>\d{{4}})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?: t(?= \d))?",
    rf"{ON}(?P<year>20\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)",
    rf"{ON}(?P<month>{MONTH}) (?P<day>\d\d?)[-/.](?P<year>\d{{4}})",
    rf"{ON}(?P<month>{MONTH}) (?P<year>\d{{4}})[-/. ](?P<day>{DAY})",
    rf"{ON}(?P<day>\d\d?)[-/.](?P<year>\d{{4}}) (?P<month>{MONTH})",
    rf"{ON}(?P<year>{YEAR})[-/.](?P<day>\d\d?) (?P<month>{MONTH})",
    rf"{ON}(?P<year>{YEAR}) (?:, )?(?P<month>{MONTH}) (?P<day>{DAY})",
    rf"{ON}(?P<every>every )?(?:the )?(?P<day>{DAY}) (?:day )?(?:of )?(?P<month>{MONTH}){IN_YEAR}",
    rf"{ON}(?P<every>every )?(?:this |next )?(?P<month>{MONTH}) (?:, )?(?:the )?(?P<day>{DAY}){IN_YEAR}",
    rf"{ON}(?P<day>{DAY}) (?P<month>{MONTH}) (?P<year>2[4-9]|[3-9]\d)",
)
def _date(found: Found) -> Phrase:
    month = month_of(found["month"])
    day = place_of(found["day"])
    return Phrase(year=year_of(found), months=(month,), month_days=(day,), is_habit=bool(group(found, "every")))


@piece(
    rf"{ON}(?:the )?(?P<one>\d\d?)(?P<mark>[-/.])(?P<two>\d\d?)(?P=mark)(?P<year>\d{{4}}|\d\d)",
    rf"{ON}(?:the )?(?P<one>\d\d?)/(?P<two>\d\d?){IN_YEAR}",
    r"on (?:the )?(?P<one>\d\d?)[-.](?P<two>\d\d?)",
)
def _numeric_date(found: Found) -> Phrase | None:
    one, two = int(found["one"]), int(found["two"])
    month, day = (one, two) if one <= 12 else (two, one)
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return None
    return Phrase(year=year_of(found), months=(month,), month_days=(day,), may_swap=month != day and day <= 12)


@piece(
    rf"{ON}(?:the |(?P<every>every ))?(?P<places>{PLACE}(?: (?:and|,) (?:the )?{PLACE}){{0,4}}) "
    rf"(?P<days>{WEEKDAY}s?|weekday)(?: (?:of|in) (?:the|a) month|(?= (?:(?:of|in|every) |monthly )))",
    rf"{ON}(?P<every>every) (?P<places>1th|last|{PLACE} and {PLACE}) (?P<days>{WEEKDAY}|weekday)",
)
def _nth_weekday(found: Found) -> Phrase:
    nths = tuple(place_of(place) for place in re.findall(PLACE, found["places"]))
    return Phrase(nths=nths, weekdays=weekdays_of(found["days"]), is_habit=bool(found["every"]))


@piece(
    rf"{ON}(?:the |(?P<every>every ))?(?P<place>{PLACE})(?: day)?(?: (?:of|in) (?:the|a) month|(?= (?:of|in) ))",
    rf"{ON}(?:the |(?P<every>every ))?(?P<place>\d\d?th)",
    rf"{ON}the (?P<place>second|last(?= day )|\d\d?)(?: day)?(?! oclock | [ap]m )",
    r"(?:on )?(?:day )?(?P<place>\d\d?)(?= of )",
    r"on (?:day )?(?P<place>\d\d?)",
)
def _month_day(found: Found) -> Phrase:
    return Phrase(month_days=(place_of(found["place"]),), is_habit=bool(group(found, "every")))


@piece(
    r"(?:at |on )?(?:the )?(?P<edge>end|start|starting)(?: of (?:the )?month|(?= of (?!(?:\w+ )?(?:day|week|year) )))",
    r"(?:at |(?P<every>every ))?month (?P<edge>end)|eom",
)
def _month_edge(found: Found) -> Phrase:
    return Phrase(month_days=(-1 if found["edge"] in ("end", None) else 1,), is_habit=bool(group(found, "every")))


@piece(r"(?:at |on )?(?:the )?(?P<edge>end|start|starting) of (?:the |this |(?P<next>next ))?week")
def _week_edge(found: Found) -> Phrase:
    period = Step("week", 1) if found["next"] else None
    is_end = found["edge"] == "end"
    return Phrase(weekdays=(4 if is_end else 0,), period=period, which="this" if is_end and not period else None)


@piece(rf"(?:in |around )?(?:the middle(?= of {MONTH} )|the middle of the month)")
def _month_middle(found: Found) -> Phrase:
    return Phrase(month_days=(15,))


@piece(
    rf"(?:on |in |during |for )?the (?P<place>[1-4]th|second|last) "
    rf"(?P<unit>week|weekend)(?= (?:of|in) {MONTH} )",
)
def _nth_week(found: Found) -> Phrase:
    place = place_of(found["place"])
    if found["unit"] == "weekend":
        return Phrase(nths=(place,), weekdays=(5,))
    return Phrase(month_days=(7 * place - 6 if place > 0 else -7,))


@piece(
    rf"(?:sometime|some time|at some point|(?:1|some) day(?= (?:this|next) week ))"
    rf"(?= (?:tomorrow|this|next|on|in the|{WEEKDAY}) )",
    "early(?= next (?:week|month) )|later(?= this week )|late(?= tonight )",
)
def _nothing_more(found: Found) -> Phrase:
    return Phrase()


@piece(r"(?:at |on )?(?:the )?end of (?:the |this )?year|eoy")
def _year_end(found: Found) -> Phrase:
    return Phrase(months=(12,), month_days=(31,))


@piece(
    rf"{ON}(?:the )?(?P<days>{WEEKDAY}) (?P<later>after next)",
    rf"{ON}(?P<which>(?:this |the )?(?:next|coming|following) |this |last )?(?P<days>{DAYS})(?<!weekend)",
    r"(?:on|over|during) the (?P<days>weekends|weekdays)",
    rf"{ON}(?P<days>{WEEKDAY}) (?:, )?(?P<day>1[3-9]|[23]\d|\d\d?(?= (?:, )?at ))",
)
def _weekday(found: Found) -> Phrase:
    words = found["days"]
    lead = group(found, "which")
    which: Literal["this", "next", "last"] | None = None
    if "next" in lead or "following" in lead:
        which = "next"
    elif lead in ("this ", "last "):
        which = "this" if lead == "this " else "last"
    return Phrase(
        weekdays=weekdays_of(words),
        which="next" if group(found, "later") else which,
        offset=Span(days=7) if group(found, "later") else None,
        month_days=(int(found["day"]),) if group(found, "day") else (),
        is_habit=words.endswith("s") or (words == "weekday" and not lead),
    )


@piece(
    r"(?:(?:of|in|on|for|during) )?(?:the )?(?P<unit>week|weekend|month|year) (?P<lead>after next)",
    r"(?:(?:of|in|on|for|during) )?(?:the |this )?(?P<lead>this|current|next|following|coming|last) "
    r"(?P<unit>week|weekend|month|year)",
    r"(?:on|at|over|during|for) (?P<lead>the) (?P<unit>weekend)",
)
def _period(found: Found) -> Phrase:
    if (found["lead"], found["unit"]) == ("coming", "weekend"):
        return Phrase(period=Step("weekend", 0))
    ahead = {"after next": 2, "next": 1, "following": 1, "coming": 1, "last": -1}
    return Phrase(period=Step(found["unit"], ahead.get(found["lead"], 0)))


@piece(rf"(?:(?:in|of|during) (?:next |this )?|next |this |(?P<every>(?:of |in )?every ))(?P<month>{MONTH}){IN_YEAR}")
def _in_month(found: Found) -> Phrase:
    return Phrase(months=(month_of(found["month"]),), year=year_of(found), is_habit=bool(found["every"]))


@piece(rf"(?:(?<=until )|(?<=from )|(?<=starting ))(?P<month>{MONTH}){IN_YEAR}")
def _bounding_month(found: Found) -> Phrase:
    return Phrase(months=(month_of(found["month"]),), year=year_of(found))

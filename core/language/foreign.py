"""Words that show a time in some language, whether or not there is a grammar for it."""

import re
from collections.abc import Iterable
from functools import cache

from babel.dates import get_day_names

_TIME_WORDS = {
    "en": "today tonight tomorrow every daily except",
    "de": "heute morgen übermorgen uebermorgen täglich taeglich jeden außer uhr",
    "es": "hoy mañana manana excepto cada",
    "fr": "demain aujourd'hui chaque sauf soir matin heures",
    "it": "domani dopodomani oggi stasera ogni tranne",
    "pt": "amanhã amanha hoje exceto feira",
    "nl": "vandaag vanavond overmorgen elke behalve",
    "pl": "jutro dzisiaj codziennie",
    "tr": "yarın bugün",
    "ru": "сегодня завтра послезавтра каждый каждую каждое кроме утром вечером среду пятницу субботу",
    "uk": "сьогодні щодня",
}
_UNSPACED = re.compile("明天|今天|今晚|后天|每天|星期|[下每]周|明日|毎日|曜日|내일|매일")


def has_foreign_time(words: Iterable[str], language: str) -> bool:
    """Return whether one of the words is a time in another language. People mix them."""
    return any(word in _foreign_to(language) or _UNSPACED.search(word) for word in words)


@cache
def _foreign_to(language: str) -> frozenset[str]:
    def words_of(code: str) -> set[str]:
        return {*_TIME_WORDS[code].split(), *(name.lower() for name in get_day_names("wide", locale=code).values())}

    return frozenset(word for code in _TIME_WORDS for word in words_of(code)) - words_of(language)

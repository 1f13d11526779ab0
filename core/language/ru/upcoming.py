"""Russian ways to tell of an event that is ahead."""

from core.language.upcoming import UpcomingWords

_EVENT = (
    "(?P<subject>собеседование|экзамен|защита( диплома)?|презентация|приём у врача|операция|свадьба|похороны|марафон)"
)
_WHEN = r"(во? )?(?P<day>\w+)( в (?P<hour>\d\d?)(:(?P<minute>\d\d))?( (утра|дня|вечера))?)?"

WORDS = UpcomingWords(
    shapes=(
        f"{_WHEN} у (меня|нас) {_EVENT}",
        f"у (меня|нас) {_WHEN} {_EVENT}",
        f"(у (меня|нас)|мо[йяе]) {_EVENT} {_WHEN}",
    ),
    tomorrow="завтра",
    weekdays=("понедельник", "вторник", "среду", "четверг", "пятницу", "субботу", "воскресенье"),
    afternoon="вечера",
)

"""Spanish ways to tell of an event that is ahead."""

from core.language.upcoming import UpcomingWords

_EVENT = (
    "(?P<subject>entrevista( de trabajo)?|examen( de conducir)?|presentación"
    "|cita (médica|con el (médico|dentista))|operación|boda|funeral|maratón)"
)
_WHEN = r"(el |este )?(?P<day>\w+)( a las? (?P<hour>\d\d?)(:(?P<minute>\d\d))?( de la (tarde|noche))?)?"
_HAVE = "(tengo|tenemos) (una? |mi |el |la )?"

WORDS = UpcomingWords(
    shapes=(
        f"(mi|nuestr[oa]) {_EVENT} (es|será) {_WHEN}",
        f"{_WHEN} ({_HAVE}|es mi ){_EVENT}",
        f"{_HAVE}{_EVENT} {_WHEN}",
    ),
    tomorrow="mañana",
    weekdays=("lunes", "martes", "miércoles", "jueves", "viernes", "sábado", "domingo"),
    afternoon="tarde|noche",
)

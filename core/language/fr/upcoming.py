"""French ways to tell of an event that is ahead."""

from core.language.upcoming import UpcomingWords

_EVENT = (
    "(?P<subject>entretien( d'embauche)?|examen|présentation|soutenance"
    "|rendez-vous (médical|chez le (médecin|dentiste))|opération|mariage|enterrement|marathon)"
)
_WHEN = r"(ce )?(?P<day>\w+)( à (?P<hour>\d\d?) ?(heures|h|:) ?(?P<minute>\d\d)?)?"
_HAVE = "(j'ai|je passe|nous avons) (une? |mon |ma )?"

WORDS = UpcomingWords(
    shapes=(
        f"(mon|ma|notre) {_EVENT} (est|c'est|a lieu) {_WHEN}",
        f"{_WHEN},? ({_HAVE}|c'est (mon|ma) ){_EVENT}",
        f"{_HAVE}{_EVENT} {_WHEN}",
    ),
    tomorrow="demain",
    weekdays=("lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi", "dimanche"),
)

"""German ways to tell of an event that is ahead."""

from core.language.upcoming import UpcomingWords

_EVENT = (
    r"(?P<subject>\w{0,20}(prüfung|klausur|vorstellungsgespräch|bewerbungsgespräch|präsentation|arzttermin"
    "|operation|hochzeit|beerdigung|marathon))"
)
_WHEN = r"(am )?(?P<day>\w+)( um (?P<hour>\d\d?)(:(?P<minute>\d\d))?( uhr)?)?"
_A = "(eine?n?|meine?n?|unsere?n?) "

WORDS = UpcomingWords(
    shapes=(
        f"(meine?|unsere?) {_EVENT} ist {_WHEN}",
        f"{_WHEN} (ist (meine?|unsere?) |(habe? ich|haben wir) ({_A})?){_EVENT}",
        f"(ich habe?|wir haben) {_WHEN} ({_A})?{_EVENT}",
    ),
    tomorrow="morgen",
    weekdays=("montag", "dienstag", "mittwoch", "donnerstag", "freitag", "samstag|sonnabend", "sonntag"),
)

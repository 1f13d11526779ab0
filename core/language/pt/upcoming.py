"""Portuguese ways to tell of an event that is ahead."""

from core.language.upcoming import UpcomingWords

_EVENT = (
    "(?P<subject>entrevista( de emprego)?|prova|exame|apresentação|consulta( médica)?|cirurgia|casamento"
    "|enterro|maratona)"
)
_WHEN = r"(n[oa] |nest[ea] )?(?P<day>\w+)(-feira)?( às (?P<hour>\d\d?)[h:]?(?P<minute>\d\d)?( da (tarde|noite))?)?"
_HAVE = "(eu )?(tenho|temos) (uma? |minha |meu )?"

WORDS = UpcomingWords(
    shapes=(
        f"([oa] )?(meu|minha|noss[oa]) {_EVENT} (é|será) {_WHEN}",
        f"{_WHEN} ({_HAVE}|é ([oa] )?(meu|minha) ){_EVENT}",
        f"{_HAVE}{_EVENT} {_WHEN}",
    ),
    tomorrow="amanhã",
    weekdays=("segunda", "terça", "quarta", "quinta", "sexta", "sábado", "domingo"),
    afternoon="tarde|noite",
)

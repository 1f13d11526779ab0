"""How a model says in Italian that it has changed a reminder or a list."""

from core.language.claims import Claims

WORDS = Claims(
    promises_to_remind=r"\bt[ie] (lo )?ricorderò",
    reports_a_reminder=r"\bpromemoria (impostato|creato)|\bho (impostato|creato) (un|il) promemoria",
    reports_a_list=r"\bho (aggiunto|rimosso|tolto)\b.{0,80}?\blista\b",
    hedge=r"\b(non|nessun|se|posso|vuoi|già|ieri)\b",
    afterthought=r"^[^,;]*\?|, (se|appena) ",
    kept_list=r"\btua lista|lista della spesa",
    request=r"\b(ricordami|ricordarmi|aggiungi|aggiungere|togli|rimuovi)\b",
    remind_me=r"\b(ricordami|ricordamelo|ricordarmi|svegliami|avvisami|mi ricordi)\b(?!,? (cosa|come|qual\w?|dove"
    r"|chi|perché)\b)"
    r"|\b(imposta|crea|metti)(mi)? (un promemoria|una sveglia)",
    when=r"\b(alle \w|\d:\d\d|[tf]ra \w+ (minut|or[ae]|giorn)|di \w+[aei]re\b"
    r"|((dopo)?domani|stasera|oggi|ogni|(lune|marte|mercole|giove|vener)dì|sabato|domenica)\b)",
    done=r"fatto|segnato|annotato",
    no_request=r"\W*(grazie|traduci|scrivi|spiega)\b|.*\?\s*$",
    about_reminders="ricord|promemoria",
    about_lists="lista|aggiung|comprare",
)

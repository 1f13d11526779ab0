"""Spanish words for what became of an event, and for answering a nudge."""

from core.language.follow_ups import FollowUps

_VERDICT = r"(\w+ ){0,2}(bien|genial|fenomenal|mal|fatal|horrible|desastre)\b"

WORDS = FollowUps(
    light="el|la|los|las|una?|mis?|nuestr[oa]|del?|en|con|para|y|cumpleaños|cumple",
    called_off=r"\b(cancel|suspendi[oó]|suspendid|anul|aplaz|pospu[es])|\bya no (hay|voy|es|se)\b",
    pointing_back=r"^\W*(al final )?(se |l[oa] |me l[oa] )?(han? )?(cancel(ad|ó|aron)|suspend|anul|aplaz|pospu)"
    r"|^\W*ya no\b",
    changed=r"\b(cambiad[oa]|cambió|movid[oa]|aplazad[oa]|adelantad[oa]|ahora|al final|quise decir)\b",
    outcome=rf"\b(fue|salió|estuvo|ha (ido|salido)) {_VERDICT}|\b(aprobé|suspendí|he aprobado|ya (terminó|pasó)"
    r"|acabo de salir)\b",
    how_it_went=rf"^\W*(\w+\W+)?(me |todo )?(fue|salió|ha (ido|salido)) {_VERDICT}|^\W*(aprobé|he aprobado)",
    other_time=r"\b(la (última|otra) vez|año pasado|espero|ojalá)\b",
    long_events=r"\b(boda|fiesta|vuelo|viaje|mudanza|cirugía|operación|torneo|entierro)\b",
    grief="entierro|velatorio|velorio|sepelio|tanatorio|eutanasia",
    own_birthday="mi cumple(años)?",
    answering=r"\W*((muy|bastante|todo|súper) )*(sí|todavía no|aún no|bien|genial|mal|fatal|aprobé|hecho|gracias"
    r"|(me )?(fue|salió|ha ido))\b",
    stop="(por favor )?(para( ya)?|parar|detener|basta( ya)?|deja de (preguntar|escribir)(me)?"
    "|no me (escribas|preguntes) más|déjame en paz)( por favor)?",
    less="menos de esto( por favor)?",
    useful="(muy )?útil",
)

"""How a reminder is asked for in Spanish."""

from core.base.text import fold
from core.language.es.times.terms import SPAN
from core.language.wording import RequestWords, spelt, written

UNTIL_DONE = r"hasta que (?:l[oa] (?:haga|haya hecho|termine|confirme)|esté (?:hech[oa]|list[oa])|termine)"
REMIND = r"(?:recuérd[ae]|recordá|acuérda|recuerdá)"

_NO_NAME = r"(?!(?:las?|los|el|que|de|en|hoy|mañana|cada|primera|eso|mediodía|medianoche|partir|diario|fin|\d\S*)\b)"
_PERSON = rf"(?:mí\b(?! (?!y |que |a |el |en |hoy|mañana|cada))|todos|(?:mis?|nuestr[oa]s?) \w+|{_NO_NAME}@?[\w.:-]*\w)"
_PEOPLE = rf"{_PERSON}(?:(?:, (?:a )?{_PERSON}){{0,6}} [ye] (?:a )?{_PERSON})?"
_CAN_YOU = r"(?:puedes|podés|podrías|puede|podría)"
_I_WANT = r"(?:quiero|necesito|quisiera|me gustaría)"
_MAKE = (
    r"(?:pon(?:er|é|ga)?|crear?|creá|agregar?|añad(?:e|ir)|programar?|haz|hacer|configurar?|establecer?|fijar?)(?:me)?"
)
_A_REMINDER = (
    r"(?:(?:un|otro) )?(?:nuevo )?(?P<noun>recordatorio|aviso)(?: nuevo)?(?: (?P<time>diario|semanal|mensual|anual))?"
)

_FRAMES = (
    rf"{REMIND}(?:nos|les?|me)? a (?P<who>{_PEOPLE})",
    rf"{REMIND}(?P<who>me y a {_PERSON}|me|nos)(?P<pointer>lo)?",
    rf"(?:{_CAN_YOU} )?recordar(?P<who>me|nos)(?P<pointer>lo)?",
    rf"{_CAN_YOU} recordarles? a (?P<who>{_PEOPLE})",
    rf"(?!(?:me|nos) (?:recuerdas|recordás)$)(?:{_I_WANT} que )?(?P<who>me|nos) (?P<pointer>lo )?"
    rf"(?:recuerd[ae]s|recordás|{_CAN_YOU} recordar)",
    r"(?P<nag>sigue|seguí) recordándo(?P<who>me|nos)(?P<pointer>lo)?",
    r"(?P<nag>insíste)(?P<who>me|nos)",
    r"haz?(?:c[eé])?(?P<who>me|nos) (?:acordar|recordar|acuerdo)",
    r"no (?:me dejes olvidar|dejes que (?:se )?me olvide)",
    rf"(?:(?:(?:me )?{_CAN_YOU} |{_I_WANT} )?{_MAKE}|{_I_WANT}|me pones|mánda?me|envíame) {_A_REMINDER}",
    rf"^{_A_REMINDER}(?=:| (?:para|de|que|a|el|en|hoy|mañana|cada) )",
    rf"(?P<soft>avísa|{_CAN_YOU} avisar)(?P<who>me|nos)",
    r"(?P<who>me|nos) (?P<soft>avisas)",
)

_REGULAR = (
    "llamar comprar tomar mandar enviar llevar pasar revisar mirar preparar limpiar lavar "
    "bajar cambiar cancelar reservar "
    "preguntar felicitar estudiar terminar hablar contestar confirmar pasear cocinar firmar guardar dejar avisar cenar "
    "desayunar descansar estirar planchar ordenar retirar regresar visitar descongelar pagar "
    "apagar cargar entregar descargar sacar "
    "buscar practicar beber comer leer correr meter responder escribir subir abrir imprimir"
)
_IRREGULAR = (
    "haga:hacer ponga:poner vaya:ir salga:salir traiga:traer diga:decir pida:pedir cierre:cerrar riegue:regar "
    "recoja:recoger devuelva:devolver vuelva:volver encienda:encender tienda:tender "
    "renueve:renovar compruebe:comprobar "
    "empiece:empezar vea:ver"
)


def _subjunctive(infinitive: str) -> str:
    stem = infinitive[:-2]
    if infinitive.endswith("ar"):
        return {"g": f"{stem}ue", "c": f"{stem[:-1]}que"}.get(stem[-1], f"{stem}e")
    return f"{stem}a"


_INFINITIVES = {_subjunctive(verb): verb for verb in _REGULAR.split()}
_INFINITIVES |= {pair.partition(":")[0]: pair.partition(":")[2] for pair in _IRREGULAR.split()}
_MUST = r"(?:(?:yo |nosotros )?(?:teng|tenem)os? que|debo|debemos|debería|hay que|he de|necesito)"
_DUTY = written(rf"^{_MUST} |,? por ?favor\b,?")
_FIRST_VERB = written(r"(?:(?P<clitic>me|le|les|lo|la) )?(?P<verb>\w+)(?P<rest>.*)")


def _tidy(subject: str) -> str:
    """Rewrite "llame a mamá" and "tengo que llamar a mamá" as "llamar a mamá"."""
    subject = _DUTY.sub("", subject).strip()
    found = _FIRST_VERB.fullmatch(subject)
    infinitive = _INFINITIVES.get(fold(found["verb"]).removesuffix("n")) if found else None
    if not (found and infinitive) or (found["clitic"] == "la" and found["verb"] in ("tienda", "cierre")):
        return subject
    return f"{infinitive}{found['clitic'] or ''}{found['rest']}"


REQUESTS = RequestWords(
    polite=written(
        r"(?:[¿¡]|(?:hola|oye|hey|ok|vale|sí(?=,)|no(?=,)|y|bueno|gracias|por ?favor|porfa|bethink|ah)\b[,!.:]? )*"
    ),
    closing=written(r"(?:[,.!?]? ¿?(?:por ?favor|porfa|gracias|vale|ok))*(?:[ .!?]|🙏|👍|🙂)*$"),
    frames=[written(rf"(?<![^\s¿¡])(?:{frame})(?![\w'’])[,:]?") for frame in _FRAMES],
    commands=("recuérdale {}", "recuérdame {}"),
    me=written("me|mí"),
    us=written("nos|todos|nosotros"),
    nobody=written("él|ella|ellos|ellas|alguien|nadie|ti|tu|su|un|una"),
    described=written(r"mamá|papá|\S+ .+"),
    name_joint=written(r" [ye] (?:a )?|, (?:a )?"),
    connector=written(r"(?:(?:de|para) que|que|q|lo del?|acerca de|de|del|para|sobre)\b:? ?"),
    task=written(
        r"^(?:de |para )?(?:no )?\w*(?:ar|er|ir|ír)(?:me|te|se|nos|les?|l[oa]s?){0,2}\b|(?P<topic>^(?:de )?que\b)"
    ),
    tidy=_tidy,
    pointer=written(r"(?P<word>esto|eso|este mensaje|hacerlo|lo haga)"),
    # Only its accent tells "qué" from "que", so that one is escaped, and must be typed.
    asks_to_be_told=written(
        r"(?:otra vez |de nuevo )?(?:(?:de|a|en|por|con) )?(?:qu\u00e9|cuál(?:es)?|quién(?:es)?"
        r"|dónde|cuándo|cómo|cuánt[oa]s?"
        r"|si|lo que|que (?:hora|día|dije|era)|el nombre|la (?:dirección|fecha|contraseña)|por que)\b"
        r"|(?:mucho |un poco )?al? \w"
    ),
    quoted=written(r"(?P<lead>.*?)(?: que| de)?:? (?P<subject>[\"“«].+[\"”»])"),
    second_request=written(
        rf"\b{REMIND}(?:me|nos)\b|^y |¿|\b(?:y|luego|además|también),? "
        r"(?:dime|dame|muéstrame|añade|agrega|pon|ponme|borra|cancela|busca|cuál|cómo|dónde|puedes)\b"
    ),
    stated=written(r" (?P<verb>es|son|será|empieza|comienza) | (?P<noun>para) "),
    books=written(r"\b(?:reservar|pedir|comprar|preparar|estudiar|hacer|entradas|boletos|billetes|reserva)\b"),
    context=written(
        rf"(?P<statement>(?:{_MUST} |(?:[\w:]+ ){{0,5}}(?:tengo|tenemos|tiene|es|son|hay|empieza|vence|sale|llega|viene"
        r"|cierra) )[^,;!?¿]+?)(?:[,;.!:]| [-–—]| y|,? así que)"
    ),
    no_context=written(
        r"^(?:qué|quién|dónde|cuándo|cómo|cuál|dime|dame|escribe|traduce|recuerda|añade)\b|\w{4}\. |[\"“«]"
        r"|\b(?:te|tú|dijo|dice|saber|record\w*|lista|no|nunca|necesito (?:un|una|que))\b"
    ),
    gist=written(rf"^{_MUST} |^(?:tengo|tenemos|hay|es) | (?:luego|más tarde)$"),
    past=written(r"\b(?:ayer|fue|era|tuve|tenía|fui)\b"),
    pronoun=written(r"\b\w+(?:ar|er|ir)(?:l[oa]s?|les?)\b|\b(?:allí|él|ella|eso)\b"),
    lead=spelt(
        rf"(?:con )?(?:{SPAN}|el dia|la (?P<eve>noche))"
        r" (?:antes del?(?: que)?(?= \S)|anterior al?|(?P<last>antes|anterior|de (?:antelacion|anticipacion)))"
    ),
    then_task=written(
        r",? (?:para )?que |, |(?<!\bde)(?<!\bdel)(?<!\bel)(?<!\bcon)(?<!\ba) (?:para )?(?=\w+[aei]r(?:l[oa]s?|me)?\b)"
    ),
    event_opening=written(
        r"(?:(?:de|lo de|que) )?(?:(?:tengo|tenemos|hay|ir al?) )?(?P<name>(?:el|la|los|las|una?|mis?|nuestr[oa]) |)"
    ),
    called_off=written(r"\b(?:no|nunca|cancel\w+|aplaz\w+|quizás?|si|era|fue)\b"),
    nagging=written(
        r",? (?:y )?(?:(?:insíste(?:me)?|(?:sigue|seguí) recordándome(?:lo)?)(?P<every> cada [\w ]{1,20}?)?"
        rf"(?: (?:{UNTIL_DONE})|$)|{UNTIL_DONE})"
    ),
    pace=written(r"cada (?:\w+ )?(?:seg|min|hora)\w*|a partir de|desde"),
    hedges=written(
        r"^(?:(?:no|eh|mejor|quizás?|pues|digamos|digo|quise decir|que sea|es|sale|empieza"
        rf"|{REMIND}me(?:lo)?),? )+| mejor$"
    ),
    stalling=written(r"(?:espera,? |dame )?un (?:segundo|minuto|momento)\W*"),
    evening="por la noche",
    evening_event=written(r"(?:(?:la|una) )?cenar?\b"),
    at="a las {}",
    in_minutes="en {} minutos",
)

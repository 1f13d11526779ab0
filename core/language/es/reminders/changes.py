"""How reminders are listed and changed in Spanish."""

from core.language.es.reminders.requests import REMIND, UNTIL_DONE
from core.language.wording import ChangeWords, Form, Pick, written

_ANYHOW: tuple[Pick, ...] = ("nothing", "pointer", "time", "name")
_CAN_YOU = r"(?:(?:puedes|podés|podrías|quiero|mejor) )?"
_IT = r"(?:me)?l[oa]"
_AGAIN = "(?:otra vez|de nuevo)"
_DONE = "(?:hech[oa]|completad[oa]|terminad[oa]|list[oa])"
_DELETE = "(?:cancéla|bórra|elimína|quíta|anúla)r?"
_MOVE = "(?:muéve|mover|pása|pasar|aplázar?|retrásar?|atrásar?|reprográmar?|(?P<sooner>adelántar?))"
# "Llámalo" is also "ring him", and opens many sayings.
_NO_NAME = (
    r"(?:a|al|por|para|en|de|desde|con|sin|antes|después|mañana|hoy|luego|ahora|ahorita|ya|tú|vos|usted|cuando|si|y|que"
    r"|más|otra|esta|este|así|pronto|primero|también|mejor|un|una|el \w+(?:es|ado|ingo))\b"
    r"|(?:suerte|destino|casualidad|karma|amor|magia|intuición|instinto|locura|x)(?:$|,)|.*\bpero\b"
)

_FORMS = (
    Form("rename", written(rf"{_CAN_YOU}renombrar? (?P<rest>.+)"), ("pointer", "name")),
    Form(
        "rename",
        written(
            rf"(?:renómbra{_IT} (?:a|como)|lláma{_IT}(?! (?:{_NO_NAME}))"
            r"|que diga(?! (?:la verdad|si|que|qué)\b)):? (?P<text>.+)"
        ),
    ),
    Form("rename", written(r"(?:cámbia(?:le)?|cambiar) el (?:texto|nombre|título) (?:a|por):? (?P<text>.+)")),
    Form("rename", written(r"(?:cámbia(?:le)?|cambiar) el (?:texto|nombre|título) (?:del?|al) (?P<rest>.+)")),
    Form(
        "nag",
        written(rf"(?:(?:sigue|seguí) recordándome(?:lo)?|insísteme)(?: {UNTIL_DONE})?|{REMIND}melo {UNTIL_DONE}"),
    ),
    Form("snooze", written(rf"(?:pospón|posponer|pospone)(?:{_IT})?(?: (?P<rest>.+))?"), _ANYHOW),
    Form("snooze", written(rf"(?:(?:{REMIND}me(?:lo)?|avísame) )?{_AGAIN} (?P<to>.+)")),
    Form("snooze", written(rf"(?:{REMIND}me(?:lo)?|avísame) (?P<to>.+) {_AGAIN}")),
    Form("snooze", written(r"(?P<to>.{1,20} (?:minutos?|horas?)) más")),
    Form(
        "complete", written(rf"(?:ya )?(?:está )?{_DONE}|ya está|(?:ya )?lo (?:hice|he hecho)|márca{_IT} como {_DONE}")
    ),
    Form("complete", written(rf"marcar? (?P<which>.+) como {_DONE}"), _ANYHOW),
    Form("cancel", written(r"(?:sálta(?:te)?|saltar|omite) (?P<which>.+)"), _ANYHOW, needs_day=True),
    Form(
        "cancel",
        written(r"(?:deja de recordarme|ya no me recuerdes|no me recuerdes más)(?:lo| (?P<which>.+))?"),
        _ANYHOW,
    ),
    Form("cancel", written(rf"{_CAN_YOU}{_DELETE}{_IT}")),
    Form("cancel", written(rf"{_CAN_YOU}{_DELETE}(?:me)? (?P<which>.+)"), ("pointer", "time")),
    Form("cancel", written(r"(?:olvida|desactiva|detén) (?P<which>.+)"), ()),
    Form("move", written(rf"{_CAN_YOU}{_MOVE}(?:{_IT})? (?P<rest>.+)"), _ANYHOW, counts_on=True),
    Form("move", written(rf"{_CAN_YOU}(?:cámbiar?|pón|poner|déja|haz){_IT}(?: mejor)? (?P<rest>.+)")),
    Form("move", written(rf"{_CAN_YOU}cambiar? (?P<rest>.+)"), ("nothing", "pointer", "time"), needs_joint=True),
    Form("move", written(r"(?:mejor que sea|mejor|que sea) (?P<to>.+)")),
    Form("move", written(r"(?P<to>.{1,40}) mejor")),
    Form("move", written(r"(?P<to>.{1,30} (?:más tarde|más temprano|antes))")),
)

CHANGES = ChangeWords(
    forms=_FORMS,
    noun=written(r"\brecordatorio(?P<plural>s)?\b"),
    explicit=written(r"recordatorio|^pospón(?:l[oa])?(?: \d.*)?$"),
    reminding=written("recordatorio|recordar|recuérd"),
    pointer=written(r"(?:eso|esto|ese|este|el último|la hora)?"),
    everything=written(r"tod[oa]s\b ?"),
    filler=written(r"^(?:(?:el|la(?! \d)|los|mi|mis|un|algún|de|del|para|sobre|lo|que)(?: |$))+|,$"),
    unread=written(
        r"\b(?:y|luego|pero|si|porque|excepto|menos|salvo|no|hoy|mañana|ayer|semana|mes|antes|después)\b|[?;]"
    ),
    elsewhere=written(r"\b(?:listas?|correos?|alarmas?|calendario|pedidos?|reservas?|cuentas?)\b"),
    joint=written(
        r"(?:(?P<sooner>hacia atrás )|(?P<later>hacia adelante ))?"
        r"(?:(?P<to>a |al |para |hasta )|(?P<by>por )|(?P<either>durante ))?(?P<time>.+)"
    ),
    source=written(r" (?:del?|desde) (?=las? |hoy|mañana|\w+es\b|sábado|domingo)"),
    contrast=written(r",? (?:en (?:vez|lugar) del?|(?:y )?no) (?P<time>.+)"),
    instead=written(r"^mejor | mejor\b(?= (?:a las?|el|mañana|hoy)\b|$)"),
    shift=written(r"(?:minutos?|horas?|días?) (?:más tarde|más temprano)\b"),
    second_thought=written(r"(?:(?:no|perdón|uy|espera|digo|quise decir|quería decir)\b[,.!]* )+"),
    remark=written(rf"\S+ años (?:antes|más tarde)\W*|¿?(?:(?:ya )?(?:está )?{_DONE}|ya está)\?+"),
    no_text=written(
        r"(?:como|lo que|cuanto) |(?:quieras|prefieras|gustes|sea)$|(?:tú|te) \w+$|algo\b|cualquier|otra cosa"
        r"|de otr[oa] |otro(?: nombre)?$|(?:igual|distinto|diferente|eso|así)$"
    ),
    text_joint=written(r" (?:a|como|por):? "),
    from_now=written("en |dentro de "),
    later="{} más tarde",
    earlier="{} más temprano",
    minutes="{} minutos",
    named="{} recordatorio",
    asks_for_list=written(
        r"(?:qué|cuáles|cuál|cuántos|muéstra(?:me)?|mostrar|mostrame|enséñame|dime|dame|léeme|lee|listar?|ver|tengo|hay|mis"
        r"|todos|recordatorios|quiero ver|puedes (?:mostrar|decir|enseñar)(?:me)?)\b"
    ),
    listing_words=written(
        r"(?:(?:qué|cuáles|cuál|cuántos|muéstra(?:me)?|mostrar(?:me)?|mostrame|enséña(?:r)?me|decirme|dime|dame|léeme|lee"
        r"|listar?|ver|quiero|puedes|tengo|tenemos|hay|son|es|me|quedan|mis?|nuestros|todos|los|el|la|de|para|algún|próximos?"
        r"|pendientes?|activos?|puestos?|programados?|que|ahora|recordatorios?)\b[,:]? ?)+"
    ),
    looks=[
        written(
            r"(?:tengo|hay|cuándo es|a qué hora es|muéstrame|busca) (?P<which>(?:un|algún|el|mis?|los) recordatorio.*)"
        )
    ],
)

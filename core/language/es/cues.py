"""Spanish cues to a message's place in the conversation."""

from core.language.cues import Cues

WORDS = Cues(
    reminding=r"\b(recuérda(me|nos)\w*|recordar(me|nos)\w*|me (recuerd[ae]s|avis[ae]s)|recordatorios?"
    r"|avísa(me|nos)|despiértame|no (te )?olvides|no (me )?dejes (que )?(se me )?olvid\w+)\b",
    first_person=r"\b(yo|mis?|me|nos|nuestr[oa]s?|soy|estoy|tengo|voy|vivo|somos|tenemos|puedo|debo|debería)\b",
    about_self=r"\b(qué|cuándo|dónde|quién|cuál(es)?|cómo|recuerdas|sabes|dime)\b.{0,80}\b(mis?|te (dije|conté)"
    r"|tengo|vivo|me llamo)\b",
    refers_back=r"^\W*(y|pero|entonces|por qué|qué tal)\b|\b(es[oea]s?|esto|aquello|ell[oa]s?|arriba|antes"
    r"|anterior|otra vez|de nuevo|más|mism[oa]|dijiste|sigue|continúa|resum\w+|\w{2,}[aez](me)?lo"
    r"|(el|la|lo) (primer[oa]|segund[oa]|tercer[oa]|últim[oa]|otr[oa]))\b",
    asking=r"¿|(qué (es|son)|quién|cuál(es)?|cuánt[oa]s?|dónde|explica|traduce)\b",
    correction=r"\W*(no\W+)?((eso|esto) (no es (correcto|cierto|verdad|así|lo que)"
    "|(está mal|es (incorrecto|falso)))|no es (eso|correcto|cierto|lo que)|quise decir|quería decir"
    r"|me refería|te (equivocas|has equivocado)|no me (has )?entendi\w+|(incorrecto|está mal)\W*$)"
    r"|\W*no\W+(yo |te )?(dije|pedí|pregunté)",
    bare_reference="(haz|arrégla|cámbia|explíca(me)?|corríge)lo|(haz|arregla|cambia|explica|y) es[t]?o",
    undo="(por favor,? )?(deshacer(lo)?|deshaz(lo| eso)?)(,? por favor)?",
    choice=r"(el |la |lo )?(opción |número )?(?P<place>\w+)( opción)?(,? por favor)?",
    places=("primer[oa]?", "segund[oa]", "tercer[oa]?"),
    off="fin|parar|terminar|desactivar|apagar",
    duration=r"(\b(durante|por) )?\b(?P<number>\d{1,4}) ?(minutos?|(?P<hours>horas?))\.?$",
)

"""The Spanish words that show whether a time is a reminder's own, or part of its subject."""

import re

from core.language.es.times.terms import MONTH, PART, UNIT, WEEKDAY
from core.language.wording import KEPT, TAKEN, SubjectWords, any_of, spelt, written

_OWNS = any_of("de del para el la los las un mi mis su sus nuestro nuestra")
_STATES = any_of("es son era sera")
_A_TIME = rf"(?:{TAKEN}|{KEPT}|(?:a |las? |el )*(?:\d\S*|{PART}|{WEEKDAY}|{MONTH}))"
_COUNT = r"(?:\d\d?|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|once|doce|quince|veinte|treinta)"
_A_PLURAL = (
    r"(?!(?:horas|menos|más|tras|antes|después|pues|entonces|mientras|gracias|además|quizás|apenas|nos|les|los|las|mis"
    r"|tus|sus|un[oa]s|tod[oa]s|est[oa]s|es[oa]s|nuestr[oa]s|lunes|martes|miércoles|jueves|viernes|sábados|domingos"
    r"|días|dos|tres|seis)\b)(?-i:[^\W\dA-Z])\w+[aeo]s\b"
)
_TAKES_A_PERSON = (
    r"(?:llam|invit|avis|visit|felicit|salud|pregunt|contest|ayud|llev|vacun|escrib|respond|recog|recoj|agradec|pag"
    r"|pagu|busc|busqu|despert|aliment)(?:ar|er|ir|e|a)(?:les)?"
)

SUBJECTS = SubjectWords(
    binds=_OWNS | _STATES | any_of("hasta desde entre antes despues a al con buen buena buenas buenos feliz"),
    owns=_OWNS,
    states=_STATES | any_of("empieza comienza vence sale llega"),
    adds_another=any_of("y e o u luego tambien no menos excepto salvo pero sino"),
    changes_it=any_of("antes despues o u hasta menos excepto salvo pero sino hora"),
    resumes=any_of("que de del para y con sobre lo por en"),
    opens_plainly=any_of("a al en el los la este cada todos hoy manana pasado dentro por sobre entre de"),
    opens_a_topic=any_of("para de del"),
    needs_an_object=any_of("de del"),
    order=any_of("antes despues"),
    ahead_of=any_of("antes"),
    in_a_place=any_of("en"),
    ends_in_a_number=True,
    no_time=re.compile(
        r"(?:con|a) (?:domingo|julio|abril) (?!\d)"
        r"|\S+ (?:diariamente|semanalmente|mensualmente|anualmente) (?!a las? |$| )"
        r"|(?:el|mi|su) diariamente |\S+ el \d+ (?!de |del |a las? |por la |que |para |, |y |$| )"
    ),
    own_number=written(
        rf"\b(?:(?:{_TAKES_A_PERSON} a|(?:leer|hablar|escribir|preguntar) sobre) las|(?<!todos )los)"
        rf" (?P<number>{_COUNT}) {_A_PLURAL}"
    ),
    doubtful_number=written(
        rf"\b(?:las? (?=(?:{_COUNT}|una) (?:{_A_PLURAL}|[yo] (?:a )?la otra))|la (?=(?:[2-9]|\d\d) )"
        rf"|(?:comprar|traer|llevar|devolver) las (?={_COUNT}$)|(?:coger|tomar) el (?=\d+$)"
        r"|(?:leer \w+|diluir\w*|mezclar\w*|versión) (?=\d+[:.]\d))"
        rf"(?P<number>\d+[.:]\d+|{_COUNT}|una)\b"
    ),
    unknown_zone=written(r"\s*\(?(?:(?-i:[A-Z]{1,3}[SD]?T)\b|hora )"),
    stray=re.compile(
        rf"(?<!\S)(?:cada (?:\S+ )?(?:{UNIT}|vez|tanto)|hoy|ayer|manana|mediodia|medianoche|\d\d?:\d\d|\d+ [ap]m"
        rf"|a las? \d\S*|\d\d?[/.-]\d\d?[/.-]\d+|(?:en|dentro de) (?:\S+ ){{1,2}}{UNIT}"
        rf"|\d+ de {MONTH}|y (?:media|cuarto|pico)"
        rf"|(?:principios|mediados|finales) del?|(?:este|proximo) (?:verano|otono|invierno|primavera|madrugada)) "
    ),
    distance=spelt(
        rf"(?:{UNIT}|{PART}|poco|rato|justo|{WEEKDAY}) (?:antes|despues|anterior|siguiente|mas tarde)"
        r"|antelacion|anticipacion|vispera|con tiempo|mism[oa] (?:hora|dia)"
    ),
    spoils=spelt(
        rf"(?:en vez del?|en lugar del?|no|mejor|sino|o|perdon|digo|quizas?)(?: ,)? {_A_TIME}|{TAKEN} (?:, )?no(?= $)"
        r"|quiero decir|excepto|salvo|a menos que|a no ser que|siempre que|solo (?:si|cuando|los|en)|pero (?:no|solo)"
        rf"|menos (?:el|los|en|{KEPT})|\S+ veces|de vez en cuando|regularmente|(?:otra vez|de nuevo) {_A_TIME}"
        r"|como muy tarde|a mas tardar|en caso de"
    ),
    limits_a_repeat=spelt(
        r"hasta|desde|a partir|solo|pero|sin|entre|vacaciones|festivos?|feriados?|altern[oa]s|pares|impares"
        r"|en (?:verano|otono|invierno|primavera)"
    ),
    own_day=spelt(
        r"el dia (?:de|del|que|en que)|en (?:las )?vacaciones|en (?:mi|su) cumple\S*|todos la semana|toda la semana"
    ),
    condition=spelt("si"),
    asks=re.compile(r"(?<!\S)(?:pregunt|mir|comprob|compru|revis|confirm|averigu|ver\b|vea\b)\S*(?: \S+){0,4} $"),
    event=spelt(
        r"(?P<order>antes|despues|tras)|mientras|durante|hasta"
        r"|(?P<then>(?P<question>cuando)|en cuanto|nada mas|de camino|al \S+[aei]r(?:me|se)?)"
    ),
)

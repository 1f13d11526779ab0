"""How a model says in Spanish that it has done something, and how people ask for it."""

from core.language.claims import Claims, Deed

_NEAR = ".{0,80}?"
_TIMED = (
    "(cread|programad|establecid|configurad|puest|guardad|añadid|agregad|agendad|fijad|movid|cambiad"
    r"|actualizad|pospuest|cancelad|eliminad|borrad)[oa]s?\b"
)
_LISTED = (
    "(añadid|agregad|puest|apuntad|anotad|incluid|quitad|eliminad|borrad|tachad|marcad|vaciad|actualizad"
    r"|cread)[oa]s?\b"
)
_A_REMINDER = r"(recordatorio|alarma)s?\b"

WORDS = Claims(
    promises_to_remind=r"\b(te|le|os) (lo )?recordaré|\b(te (lo )?voy a recordar|voy a recordár?te(lo)?)\b"
    r"|\bte lo recuerdo\b|\b(recibirás|te (enviaré|mandaré)) un recordatorio",
    promises_to_speak=r"\bte (avisaré|despertaré)|\bte aviso (a las?|mañana|el|en)\b",
    reports_a_reminder=rf"\b(he {_TIMED}|creé|programé|configuré|puse|guardé|añadí|agregué|moví|cambié|cancelé"
    rf"|eliminé|borré){_NEAR}\b{_A_REMINDER}"
    rf"|^\W*(\w+\W+)?(?<!un )(?<!una ){_A_REMINDER} {_TIMED}"
    rf"|\b(tu|su|el|la) {_A_REMINDER}{_NEAR}\b(está|queda|quedó|fue|ha (sido|quedado)"
    f"|se ha) {_TIMED}"
    rf"|\bse (ha {_TIMED}|creó|programó) (el|tu|su|un) {_A_REMINDER}|\b(el|tu) recordatorio (ya )?está listo",
    reports_a_list=rf"(\b(he |se ha |ha sido |han sido ){_LISTED}|^\W*(\w+\W+){{0,2}}{_LISTED} (a|de|en)\b"
    r"|\b(añadí|agregué|puse|apunté|anoté|quité|eliminé|borré|taché|vacié|creé"
    rf"|actualicé)\b){_NEAR}\blista\b|\bahora están? en (tu|la) lista"
    rf"|\blista\b{_NEAR}\b(ha sido|está|quedó) {_LISTED}"
    rf"|\bse (añadió|agregó|quitó|eliminó){_NEAR}\blista\b",
    filler=r"\b(no hay problema|no te preocupes|sin problema)\b",
    hedge=r"\b(no|ningún|ninguna|si|cuando|puedo|podría|quieres|antes|ayer|dime|ya (había|estaba|está|tienes))\b"
    "|¿",
    afterthought=r"^((?![,;—–¿]| - | (para|que|de|y) ).)*(\?|\b(si|ayer|anteriormente)\b)"
    r"|\b(en cuanto|cuando) me (digas|des)|, si (quieres|me)\b",
    kept_list=r"\b(tu|su|vuestra|nuestra) lista|lista de (la compra|compras|tareas)",
    as_it_stands=r"\bestá (programad|puest|configurad)[oa]",
    request=r"\b(recuérda|avísa|despiérta)(me|nos)|\b(puedes|podrías) (recordar|avisar|añadir|agregar|poner"
    r"|quitar|borrar|cambiar|mover|cancelar)|\bme (recuerdas|avisas)\b|(^|[,.!?;] |\b(y|favor) )(añade"
    r"|agrega|pon(me)?|apunta|quita|borra|elimina|tacha|mueve|cambia|cancela|crea)\b",
    remind_me=r"\b((recuérda|avísa|despiérta)(me|nos)(lo)?|(puedes|podrías) (recordar|avisar|despertar)(me|nos)"
    r"|(?<!no )me (recuerdas|avisas))\b(?!,? (cuál|cómo|dónde|quién|cuánto|por qué|lo que|a (mi|un|el)|qué (tengo"
    r"|hay|dije)))"
    r"|\b(pon(me)?|crea|programa) (un recordatorio|una alarma)",
    when=r"\b(las? (\d|una\b)|a las|\d:\d\d|(en|dentro de) \w+ (minuto|hora|día)|\w+(me|nos) (que|\w+[aei]r)\b"
    r"|(mañana|hoy|luego|esta (tarde|noche)|cada|lunes|martes|miércoles|jueves|viernes|sábado|domingo)\b)",
    done=r"hecho|listo|anotado|apuntado",
    setting=Deed(
        asks=r"\b(pon|cambia|configura|ajusta)r?\b.{0,30}(zona horaria|huso|idioma|horas de silencio)",
        reports=r"\b(he (cambiado|puesto|configurado|ajustado|establecido|actualizado)|cambié|configuré"
        r"|ajusté) (tus?|las?|el)"
        r" (zona horaria|huso|idioma|horas de silencio)|\bzona horaria (se ha |ha sido )?(cambiad|configurad"
        r"|actualizad)",
    ),
    forgetting=Deed(
        asks=r"(?<!no )\b(olvida|olvídate|borra|elimina)\b|\bpuedes (olvidar|borrar)",
        reports=rf"\b(he olvidado|olvidé) todo\b|\b(he (borrado|eliminado)|borré|eliminé)\b{_NEAR}\bde mi memoria",
    ),
    email=Deed(
        asks=r"\b(envía|manda|escríbe)(r|le|rle)?\b.{0,40}(correo|mail)",
        reports=r"\b(he (enviado|mandado)|envié|mandé) (el|un|tu) (correo|e-?mail)"
        r"|^\W*(\w+\W+)?(el )?(correo|e-?mail) (se ha |ha sido |fue )?enviado",
    ),
    no_request=r"\W*(qué|cuándo|cuál(es)?|cómo|muestra|muéstrame|gracias|traduce|escribe|redacta|explica"
    r"|resume)\b|.*\?\s*$",
    about_reminders="record|recuérd|alarma|avísa",
    about_lists=r"lista|\b(añade|agrega|apunta|quita|comprar|necesit\w+|falta|sí|también)\b",
)

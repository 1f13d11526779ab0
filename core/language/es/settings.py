"""Spanish words for a person's settings."""

from core.language.setting_requests import SettingWords

_ZONE = r"(?:mi |la |el )?(?:zona horaria|huso horario)"
_HUSH = (
    r"(?:(?:nada de|sin|no quiero|ningún) (?:mensajes?|notificaciones)|no (?:más )?mensajes|horas de silencio|silencio"
    r"|no me (?:escribas|molestes|(?:mandes|envíes) (?:mensajes|nada)))"
)
_AT = r"(?:las? )?"
_BRIEF = r"(?:(?:un|mi|el) )?resumen (?:diario|del día)"
_NUDGES = r"(?:los |tus )?toques"

WORDS = SettingWords(
    requests={
        "timezone <place>": [
            rf"(?:pon|cambia|configura|ajusta|establece|cambiar) {_ZONE} (?:a|en|como) <place>",
            r"mi (?:zona horaria|huso horario) es (?:ahora )?(?:la de )?<place>",
        ],
        "timezone": [r"cuál es mi (?:zona horaria|huso horario)"],
        "language <language>": [
            r"(?:habla|háblame|hablemos|habla conmigo|puedes hablar(?:me)?)(?: en)? <language>(?: conmigo)?",
            r"(?:responde|respóndeme|contesta|contéstame|escríbeme) siempre en <language>",
            r"(?:cambia|pon|cambiar) (?:el |mi )?idioma (?:al?|en) <language>",
        ],
        "quiet off": [r"(?:sin|quita las|desactiva las) horas de silencio"],
        "quiet <start>-<end>": [rf"{_HUSH} (?:entre|de|desde) {_AT}<start> (?:y|a|hasta) {_AT}<end>"],
        "quiet <start>-": [rf"{_HUSH} (?:después|a partir) de {_AT}<start>"],
        "quiet -<end>": [rf"{_HUSH} antes del? {_AT}<end>"],
        "nudges off": [
            rf"(?:no más|desactiva|sin) {_NUDGES}",
            r"(?:no me escribas|deja de escribirme) (?:tú )?(?:primero|por tu cuenta)",
        ],
        "nudges on": [rf"activa {_NUDGES}"],
        "nudges less": [r"menos toques|escríbeme menos"],
        "nudges more": [r"más toques|escríbeme más a menudo"],
        "brief off": [rf"(?:desactiva|cancela|quita|no más) {_BRIEF}"],
        "brief <time>": [rf"(?:mándame |envíame |quiero )?{_BRIEF}(?: todos los días| cada día)? a {_AT}<time>"],
        "home": [r"(?:haz de este|usa este como|este es) mi chat principal"],
    },
    politeness=r"por favor|porfa|gracias|a partir de ahora|desde ahora",
    can_you=r"\bpuedes\b",
    plea=r"por favor|porfa|ahora|conmigo|hablarme",
    hours=["una", "dos", "tres", "cuatro", "cinco", "seis", "siete", "ocho", "nueve", "diez", "once", "doce"],
    on_the_hour=r"horas|h|en punto",
    morning=r"de la (?:mañana|madrugada)|(?<![a-z])a ?m\b",
    afternoon=r"de la tarde|(?<![a-z])p ?m\b",
    night=r"de la noche",
    noon=r"mediodía",
    midnight="medianoche",
)

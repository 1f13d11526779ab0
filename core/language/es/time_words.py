"""The Spanish words for times. The grammar knows each without its accents, since people often leave those out."""

WEEKDAYS = ("lunes", "martes", "miercoles", "jueves", "viernes", "sabado", "domingo")
MONTHS = (
    *("enero", "febrero", "marzo", "abril", "mayo", "junio"),
    *("julio", "agosto", "septiembre", "octubre", "noviembre", "diciembre"),
)
PARTS = {"manana": "morning", "madrugada": "morning", "mediodia": "lunchtime", "tarde": "afternoon", "noche": "night"}
UNITS = {
    "segundo": "second",
    "minuto": "minute",
    "hora": "hour",
    "dia": "day",
    "semana": "week",
    "mes": "month",
    "ano": "year",
}
ADVERBS = {
    "diariamente": ("day", 1),
    "semanalmente": ("week", 1),
    "quincenalmente": ("week", 2),
    "mensualmente": ("month", 1),
    "trimestralmente": ("month", 3),
    "anualmente": ("year", 1),
}
ORDINALS = {"primer": 1, "segundo": 2, "tercer": 3, "cuarto": 4, "ultimo": -1}

_SMALL = (
    "uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince "
    "dieciseis diecisiete dieciocho "
    "diecinueve veinte veintiuno veintidos veintitres veinticuatro veinticinco veintiseis veintisiete veintiocho "
    "veintinueve"
)
_TENS = "treinta cuarenta cincuenta sesenta setenta ochenta noventa"
NUMBERS = {word: value for value, word in enumerate(_SMALL.split(), 1)}
NUMBERS |= {word: 10 * place for place, word in enumerate(_TENS.split(), 3)}

_VARIANTS = {
    "lunes": "lun",
    "miercoles": "mie mier",
    "jueves": "jue",
    "viernes": "vie",
    "sabado": "sab",
    "domingo": "dom",
    "enero": "ene",
    "febrero": "feb",
    "abril": "abr",
    "junio": "jun",
    "julio": "jul",
    "agosto": "ago",
    "septiembre": "sep sept setiembre",
    "octubre": "oct",
    "noviembre": "nov",
    "diciembre": "dic",
    "manana": "mnn maniana",
    "segundo": "segundos seg",
    "minuto": "minutos min mins",
    "hora": "horas hr hrs hs",
    "dia": "dias",
    "semana": "semanas",
    "mes": "meses",
    "ano": "anos",
    "un": "una",
    "este": "esta",
    "proximo": "proxima proximos proximas",
    "primer": "primero",
    "todos": "todas",
    "laborable": "laborables laboral laborales habil habiles",
    "finde": "findes",
    "diariamente": "diario diaria",
    "semanalmente": "semanal",
    "mensualmente": "mensual",
    "anualmente": "anual",
    "para": "pa",
    "que": "q",
}
SPELLINGS = {variant: word for word, variants in _VARIANTS.items() for variant in variants.split()}
SPELLINGS |= {word: str(value) for word, value in NUMBERS.items()}

# A holiday is (month, day), or a number of days from Easter Sunday.
HOLIDAYS: dict[str, tuple[int, ...]] = {
    "nochevieja|fin de ano": (12, 31),
    "ano nuevo": (1, 1),
    "(?:el )?dia de reyes": (1, 6),
    "san valentin": (2, 14),
    "halloween": (10, 31),
    "nochebuena": (12, 24),
    "navidad": (12, 25),
    "(?:el )?jueves santo": (-3,),
    "(?:el )?viernes santo": (-2,),
    "(?:el )?lunes de pascua": (1,),
    "(?:el domingo de )?pascua": (0,),
}
UNDATED_HOLIDAYS = "(?:el )?dia de(?: la madre|l padre)|carnaval|semana santa"

VAGUE = (
    "luego|mas tarde|pronto|ahorita|al rato|(?:en|dentro de) (?:un (?:rato|ratito|momento)|un[oa]s (?:minuto|hora|dia))"
    "|(?:despues|antes) (?:del|de la|de) (?:trabajo|clase|comer|cenar|desayunar|almorzar|comida|cena|dormir)"
    "|temprano|a primera hora"
)


USUAL_HOURS = (
    (r"antes (?:del?|de el) (?:trabaj|desayun)\w+", 7),
    (r"despu\S+s (?:del?|de el) desayun\w+", 9),
    (r"antes de (?:comer|la comida)", 13),
    (r"despu\S+s de (?:comer|la comida)", 15),
    (r"despu\S+s (?:del?|de el) trabaj\w+", 18),
    (r"antes de (?:cenar|la cena)", 20),
    (r"despu\S+s de (?:cenar|la cena)|antes de dormir", 22),
)

"""Spanish words for secrets."""

from core.language.secrets import SecretWords

WORDS = SecretWords(
    labels={
        "phrase": "frase (semilla|de recuperaci[oó]n)",
        "password": "contrase[nñ]as?|clave(?! (de |del )?api| del éxito| de todo)",
        "code": "(c[oó]digo|combinaci[oó]n) (de|del) (la |el |mi )?(puerta|portal|alarma|acceso|caja fuerte"
        r"|garaje|candado|seguri?\w+|desbloque\w+|entrada|edificio|taquilla)|nip",
        "key": "clave (de |del )?api",
        "card": "n[uú]mero de (la |mi )?tarjeta",
    },
    statements=(r"\b(cambié|he cambiado) (mi|la) contraseña( del? \w+)? a (?P<value>[^\s,.]{4,64})[.!]?\s*$",),
    remark_endings="([ií]sima|[ai]ble|mente)$",
    copulas="es era",
    change_verbs="cambiar cambio cambié restablecer",
    adverbs="ahora",
    owners="mi nuestra nuestro la el",
    grammar="""
        un una los las del al en con por para que y muy tu su sin ya lo está demasiado bastante tan poco algo
        nada mis me se
    """,
    remarks="""
        incorrecta correcta segura insegura débil fuerte larga corta nueva fácil difícil secreta obligatoria
        importante inválida mala buena vieja antigua necesaria complicada sencilla simple compleja diferente
        distinta igual misma horrible errónea equivocada caducada privada personal tiempo
    """,
    units="caracteres dígitos días",
    asking="cuál cual qué dime dame muéstrame recuérdame cuáles decime",
    courtesies="favor nueva dices decir decirme puedes recuerdas sabes",
    about="cómo cuándo dónde quién un una",
)

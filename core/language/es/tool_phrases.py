"""Spanish phrases of people who want a tool."""

from core.language.tool_phrases import ToolPhrases

WORDS = ToolPhrases(
    by_tool={
        "memorize": r"\b(recuerda|acuérdate|olvid\w+|anota|apunta|memori\w+|ten en cuenta|borra"
        r"|a partir de ahora)\b",
        "list": r"\b(listas?|tacha)\b",
        "moment": r"\b(fija(lo)?|fijad[oa]s?|fijé|desfija|ancla|mis momentos|guarda es[t]?a respuesta)\b",
        "task": r"\b(segundo plano|mis tareas|avísame cuando (termines|acabes))",
        "notes": r"\b(mis (notas|apuntes)|(esa|la) nota|bóveda|pdf)\b",
        "agenda": r"\b(mi agenda|tengo (para )?hoy|mi día)\b",
        "focus": r"\b(concentrar\w*|enfocar\w*|centrarme|no molestar)\b",
        "nudges": r"\b(horas de silencio|deja de escribirme|no me escribas|menos mensajes|resumen diario)",
        "introspect": r"\b(cómo (lo )?sabes|de dónde (lo )?sac\w+|estás segur|por qué (has|hiciste|dijiste))",
        "associate": r"\b(relacionad[oa] con|conexión entre|asocias)",
        "autobiography": r"\bmi (historia|vida hasta)|\bcómo he cambiado",
        "calendar": r"\b(calendario|citas?|estoy libre|reunión)\b",
        "send_email": r"\b(correo|e-?mail|mail)\b",
        "files": r"\b(archivos?|ficheros?|carpeta|comprime)\b",
        "run_command": r"\b(comando|script|espacio en disco|reinicia)\b",
        "code": r"\btu código fuente",
    },
)

"""Spanish words for what people think of Bethink's manner."""

from core.language.feedback import Feedback

WORDS = Feedback(
    by_cause={
        "too playful": "(basta|deja|déjate) de (bromas|chistes|bromear)|no tiene gracia|sé más seri",
        "too curious": "deja de preguntar|demasiadas preguntas|no es asunto tuyo",
        "too gushing": "cálmate|no exageres|demasiado entusias",
        "too timid": "(decide|elige) tú|sé (más )?(direct|sincer)|sin rodeos",
        "too doubting": "deja de (discutir|dudar)|confía en mí",
        "laughter": r"\bja(ja)+|\bje(je)+|qué gracioso",
        "feeling": r"\b(estoy|me siento) (muy |tan )?(triste|feliz|(emocionad|preocupad|nervios|asustad|sol"
        r"|orgullos)[oa])\b",
        "thanks": r"\bgracias\b(?! a )",
    },
)

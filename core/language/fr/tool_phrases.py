"""French phrases of people who want a tool."""

from core.language.tool_phrases import ToolPhrases

WORDS = ToolPhrases(
    by_tool={
        "memorize": r"\b(retiens|retenir|souviens[- ]toi|rappelle[- ]toi|oubli\w+|note que|mémo\w+|efface"
        r"|désormais)\b",
        "list": r"\b(listes?|coche)\b",
        "moment": r"\b((dés)?épingl\w+|mes moments|(garde|enregistre) cette réponse)\b",
        "task": r"\b(arrière-plan|tâche de fond|mes tâches|reviens vers moi)",
        "notes": r"\b(mes notes|(cette|la) note|coffre|pdf)\b",
        "agenda": r"\b(ma journée|au programme|j'ai aujourd'hui|mon agenda)",
        "focus": r"\b(concentr\w+|ne pas déranger)\b",
        "nudges": r"\b(heures (calmes|de silence)|arrête de m'écrire|ne m'écris|moins de messages"
        "|résumé quotidien)",
        "introspect": r"\b(comment (le )?sais-tu|comment tu (le )?sais|es-tu sûr|pourquoi (as-tu|tu as)"
        "|d'où (tiens|sors))",
        "associate": r"\b(lien entre|en rapport avec|associes)",
        "autobiography": r"\bmon histoire|\bai-je changé",
        "calendar": r"\b(calendrier|agenda|rendez-vous|suis-je libre|je suis libre)\b",
        "send_email": r"\b(courriel|e-?mail|mail)\b",
        "files": r"\b(fichiers?|dossier|zippe)\b",
        "run_command": r"\b(la commande|script|espace disque|redémarre)\b",
        "code": r"\bton code source",
    },
)

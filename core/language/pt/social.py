"""Portuguese greetings, farewells and thanks."""

from core.language.social import Social

WORDS = Social(
    farewell="tchau|adeus|até (logo|mais( tarde)?|amanhã|breve|a próxima|já)",
    greeting="olá|oi+|bom dia|boa tarde",
    thanks="(muito |muitíssimo )?o?brigad(o|a|ão)( mesmo| de novo)?( por (tudo|isso|ajudar)"
    "| pela (sua |tua )?(ajuda|informação|resposta|dica))?|obg|valeu|vlw|perfeito|entendi|ótimo|combinado"
    "|(tá|está) (bom|bem)|k{3,}|(legal|beleza|certo|show)(?=,? (muito )?(obrigad|valeu))",
    assent="legal|beleza|blz|certo|show|fixe|maravilha|excelente",
    filler=r"\bentão\b",
)

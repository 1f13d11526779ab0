"""Portuguese phrases of people who want a tool."""

from core.language.tool_phrases import ToolPhrases

WORDS = ToolPhrases(
    by_tool={
        "memorize": r"\b(lembr[ae](-[st]e| que| de que)|esque[cç]\w+|anot[ae]|memori\w+|apag(ue|a)"
        r"|a partir de agora)\b",
        "list": r"\b(listas?|risca)\b",
        "moment": r"\b((des)?a?fix(e|a|ar|ei|ad[oa]s?)|meus momentos|(salv|guard)[ae] es[st]a resposta)\b",
        "task": r"\b(segundo plano|minhas tarefas|avis[ae] quando (terminar|acabar))",
        "notes": r"\b(minhas (notas|anotações)|(essa|aquela|a) nota|cofre|pdf)\b",
        "agenda": r"\b(minha agenda|tenho (para |pra )?hoje|meu dia)\b",
        "focus": r"\b(concentrar|focar|foco|não (perturbe|incomodar))\b",
        "nudges": r"\b(hor(as|ário) de silêncio|par[ae] de me (mandar|escrever)|menos mensagens"
        "|resumo diário)",
        "introspect": r"\b(como (você )?sabe|de onde (você )?tirou|tem certeza|por que você)",
        "associate": r"\b(relacionad[oa] (com|a)|ligação entre|associa)\b",
        "autobiography": r"\bminha história|\bcomo eu mudei",
        "calendar": r"\b(calendário|agenda|compromissos?|estou livre|reunião)\b",
        "send_email": r"\be-?mail\b",
        "files": r"\b(arquivos?|ficheiros?|pasta|compact[ae])\b",
        "run_command": r"\b(comando|script|espaço em disco|reinici[ae])\b",
        "code": r"\b[st]eu código[- ]fonte",
    },
)

"""Portuguese words for secrets."""

from core.language.secrets import SecretWords

WORDS = SecretWords(
    labels={
        "phrase": "frase de recupera[cç][aã]o",
        "password": "senhas?|palavra[ -]passe",
        "code": r"(c[oó]digo|combinação) (de|da|do) (alarme|acesso|porta|port[aã]o|cofre|cadeado|garagem|segur\w+"
        r"|desbloque\w+|entrada|pr[eé]dio)",
        "key": "chave (de |da )?api",
        "card": "n[uú]mero d[eo] (meu )?cart[aã]o",
    },
    statements=(
        r"\b(mudei|troquei|alterei) (a |minha ){1,2}senha( d[oa] \w+)? (para|pra) (?P<value>[^\s,.]{4,64})"
        r"(?<![aei]r)[.!]?\s*$",
    ),
    remark_endings="([ií]ssima|[áí]vel|mente)$",
    copulas="é",
    change_verbs="mudar mudei trocar troquei alterar alterei redefinir",
    adverbs="agora",
    owners="minha meu nossa nosso a o",
    grammar="um uma do dos na nos em com não muito e sua seu bem tão meio bastante pouco demais pra",
    remarks="""
        incorreta errada fraca forte longa curta nova obrigatória ruim péssima boa antiga velha necessária
        complicada simples complexa diferente igual mesma correta certa expirada pessoal
    """,
    units="dígitos dias",
    asking="qual diga mostre fala mostra passa",
    courtesies="mesmo nova diz dizer pode lembra sabe você",
    about="como quando onde quem um uma",
)

"""Portuguese words for what people think of Bethink's manner."""

from core.language.feedback import Feedback

WORDS = Feedback(
    by_cause={
        "too playful": "(chega|par[ae]) de (piadas?|brincar)|não tem graça|seja mais séri",
        "too curious": "par[ae] de perguntar|perguntas demais|não é da sua conta",
        "too gushing": r"\bse acalm[ae]|não exager[ae]|empolgado demais",
        "too timid": "(decide|escolhe|escolha) você|seja (mais )?(diret|sincer)|sem rodeios",
        "too doubting": "par[ae] de (discutir|duvidar)|confi[ae] em mim",
        "laughter": r"\bk{3,}\b|\brs(rs)+\b|que engraçado",
        "feeling": r"\b(estou|tô|me sinto) (muito |tão )?(triste|feliz|com medo"
        r"|(animad|preocupad|nervos|sozinh|orgulhos)[oa])\b",
        "thanks": r"\bobrigad[oa]\b(?! a )|\bvaleu\b",
    },
)

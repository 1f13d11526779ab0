"""Makes a sentence of a German clause with "dass", whose verb comes last."""

import re

_THAT = re.compile(r"dass (?P<clause>.+?)(?P<end>[.!]*)", re.IGNORECASE | re.DOTALL)
_SEVERAL_CLAUSES = re.compile(r"[,;:\n]|[.!] |\b(und|oder|aber|sondern)\b")
# Verbs that are known to have no prefix that would part from them, as that of "aufstehe" does.
_VERB = (
    "bin|ist|sind|war|waren|habe?|hat|haben|hatte|mag|mögen|kann|können|muss|müssen|will|wollen|darf|dürfen|möchte"
    "|isst|fährt|spricht|nimmt|trägt|verträgt"
    "|(wohn|leb|heiß|heiss|lieb|hass|trink|ess|fahr|sprech|spiel|lern|brauch|rauch|studier|komm|geh|steh|lieg|nehm"
    "|trag|vertrag|bevorzug|besitz|benutz|park)(e|t|en)|(arbeit|laut)(e|et|en)"
)
_NOUN = r"[A-ZÄÖÜ][\w-]*"
_OWNED = rf"(?:(?:mein|unser)e?|der|die|das) (?:[a-zäöüß]+e[rs]? )?{_NOUN}"
_WHERE = "(?:in|im|bei|jetzt|nicht|noch|seit) .+"
# Only shapes that leave no doubt where the subject ends.
_SHAPES = [
    re.compile(rf"(?P<subject>{subject})(?P<rest>{rest}) (?P<verb>{verb})")
    for subject, rest, verb in (
        ("ich|wir|er|sie|es", "(?: .+)?", _VERB),
        (f"(?:{_OWNED} )?{_NOUN}|{_OWNED}", f" {_WHERE}", "wohn(?:t|en)|leb(?:t|en)"),
        (f"{_OWNED}|{_NOUN}", r" (?:(?:kein|ein)\w{0,2} |nicht |gerne? |sehr )?\S+| (?:am|um) \d.+", _VERB),
    )
]


def as_sentence(text: str) -> str:
    """Return "ich bin vegan" for "dass ich vegan bin". A clause that is harder to turn round is given a main clause."""
    if not (that := _THAT.fullmatch(text)):
        return text
    if not _SEVERAL_CLAUSES.search(that["clause"]):
        for shape in _SHAPES:
            if parts := shape.fullmatch(that["clause"]):
                return f"{parts['subject']} {parts['verb']}{parts['rest']}{that['end']}"
    return f"Es stimmt, dass {that['clause']}{that['end']}"

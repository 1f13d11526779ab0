"""Compares what notes and facts say, by their words."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from core.db.database import Tx

Stems = frozenset[str]

_CLAUSE_END = re.compile(
    r"(?<=[.!?;])\s+|(?<=[。！？])|\n+|(?:,? (?:and|but)(?: also)? |, )(?=(?:I|i|[Mm]y|[Ww]e|[Oo]ur)\b)"
    r"|,? (?:und|et|y|и) (?=(?:ich|wir|je|nous|yo|я|мы)\b)|，(?=我)"
)
_FIRST_PERSON = re.compile(
    r"(?:(?:anyway|also|and|but|oh|btw|by the way|übrigens|кстати),? )*"
    r"(?:(?:i|my|we|our|ich|meine?|wir|unsere?|je|j|mon|ma|nous|notre|yo|mi|soy|tengo|eu|meu|minha|ik|mijn"
    r"|я|мой|моя|мы|наша?|у меня|у нас)\b|我|私は|僕は)",
    re.IGNORECASE,
)
_REFERS_BACK = re.compile(
    r"\b(?:he|him|his|she|her|they|them|their|it|that|this|there|too|er|sie|es|ihn|ihm|ihr\w*|sein\w*|dort|da(?:s|von|mit)"
    r"|il|elles?|ils|lui|leur|l[ae]s?|l|lo|ça|son|sa|ses|él|ell[ao]s?|sus?|eso|el[ae]s?|del[ae]s?|isso|hij|zij|ze|hem|haar"
    r"|он[аои]?|н?(?:его|её|ее|ей|ему|их|им)|это\w*|там)\b|[他她它这這那彼]|そ[のれこ]",
    re.IGNORECASE,
)
# PostgreSQL drops these as stop words, but they change what is claimed.
_MARKS = {
    "(not)": re.compile(r"\b(?:not|never|no)\b|n['’]t\b", re.IGNORECASE),
    "(someone else)": re.compile(r"^(?:he|his|she|her|they|their)\b", re.IGNORECASE),
}
_LEAD = r"(?:(?:actually|now|no|correction)[,:]? )*"
_NOW = r"(?:(?:now|currently|actually) )?"
_VALUE = r"(?P<value>[^?;]+?)(?:,? (?:now|instead))?(?:, not .+)?[.!]*"
_ONE_OF = (
    r"(?:[\w-]+ ){0,3}(?:name|address|number|code|password|passphrase|pin|word|birthday|e-?mail|size|plate|blood type)"
    r"|favou?rite \w+(?: \w+)?"
)
_HOME = re.compile(
    rf"{_LEAD}(?:(?:i|we) {_NOW}(?:lives?|resides?|(?:am|is|are) (?:based|living)) in|i'm (?:based|living) in"
    rf"|(?:i|we)(?: have| has|'ve)? moved to|(?:my|our) home is in) {_VALUE}",
    re.IGNORECASE,
)
_ATTRIBUTE = re.compile(rf"{_LEAD}(?:my|our|the) (?:new )?(?P<name>[\w' -]{{1,50}}?) is {_NOW}{_VALUE}", re.IGNORECASE)


@dataclass(frozen=True)
class Attribute:
    """Something that has one value at a time, such as where a person lives."""

    name: str
    value: str


def stems(tx: Tx, texts: Sequence[str]) -> list[Stems]:
    rows = tx.column(
        """
        SELECT tsvector_to_array(terms_of(left(text, 20000)))
        FROM unnest(%(texts)s::text[]) WITH ORDINALITY texts (text, place) ORDER BY place
        """,
        texts=list(texts),
    )
    return [frozenset(row) for row in rows]


def marks(text: str) -> Stems:
    return frozenset(mark for mark, pattern in _MARKS.items() if pattern.search(text))


def clauses(text: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(text) if clause.strip()]


def joined(parts: Sequence[str]) -> str:
    return " ".join(part if not part[-1].isalnum() else f"{part}." for part in parts)


def stands_alone(clause: str) -> bool:
    """Return whether it is a statement about its speaker that leans on nothing before it."""
    return bool(_FIRST_PERSON.match(clause)) and not _REFERS_BACK.search(clause) and not clause.endswith("?")


def attribute(clause: str, names: Collection[str] = ()) -> Attribute | None:
    """Return what a clause sets, if a later value must replace it. "My sister is a doctor" sets nothing.

    `names` are its speaker's, by which a learned fact calls them.
    """
    clause = clause.replace("’", "'")
    for name in names:
        clause = re.sub(rf"^{re.escape(name)}('s)?(?= )", lambda match: "my" if match[1] else "I", clause)
    if home := _HOME.fullmatch(clause):
        is_place = home["value"][0].isupper() or len(home["value"].split()) == 1
        return Attribute("home", home["value"]) if is_place else None
    stated = _ATTRIBUTE.fullmatch(clause)
    if stated is None:
        return None
    name = stated["name"].lower().replace("wi-fi", "wifi")
    value = stated["value"]
    is_single = re.fullmatch(_ONE_OF, name) and (len(value.split()) == 1 or any(map(str.isdigit, value)))
    return Attribute(name, value) if is_single or re.fullmatch(r"(?:number |#)?\d+", value) else None

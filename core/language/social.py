"""Messages that are social from end to end, and the few words that answer them."""

from dataclasses import dataclass
from typing import Literal, get_args

from core.base.i18n import ENGLISH, LANGUAGES, _
from core.base.replies import Reply
from core.language import other_languages, patterns
from core.language.phrasebook import Words

Kind = Literal["greeting", "farewell", "thanks"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_PRECEDENCE: tuple[Kind, ...] = ("farewell", "greeting", "thanks")
_SIGNS = r"[\s,.!¡~\ufe0f🏻-🏿]|:?\)|\bbethink\b"
_WORD_END = r"(?:(?![\w'])|(?<=[\u3040-\u9fff])|(?=[\u3040-\u9fff]))"
_LONGEST = 80


@dataclass(frozen=True, kw_only=True)
class Social(Words):
    file = "social"

    farewell: str
    greeting: str
    thanks: str
    assent: str = ""
    """Taken as thanks, but only in a chat of this language: "legal" is no praise in English."""
    filler: str


def kind_of(text: str, language: str = ENGLISH) -> Kind | None:
    """Return the kind of a social message in a chat of this language, or None unless every word is accounted for."""
    if len(text) > _LONGEST:
        return None
    rest = patterns.plain(text)
    phrases = _phrases(language)
    filler = patterns.compiled("(?:{})*".format("|".join([_SIGNS, *(words.filler for words in Social.all())])))
    kinds = set()
    while rest := filler.sub("", rest, count=1):
        found = [(phrase.end(), kind) for kind, pattern in phrases if (phrase := patterns.match(pattern, rest))]
        if not found:
            return None
        end, kind = max(found, key=lambda each: each[0])
        kinds.add(kind)
        rest = rest[end:]
    return next((kind for kind in _PRECEDENCE if kind in kinds), None)


def _phrases(language: str) -> list[tuple[Kind, str]]:
    """Return the phrases that count. In a language that Bethink has no words in, the model greets."""
    phrases: list[tuple[Kind, str]] = [("thanks", other_languages.THANKS)]
    for code, words in Social.by_language().items():
        if code == ENGLISH or language in LANGUAGES:
            phrases += [("farewell", words.farewell), ("greeting", words.greeting)]
        phrases.append(("thanks", words.thanks))
        if code == language and words.assent:
            phrases.append(("thanks", words.assent))
    return [(kind, f"(?:{pattern}){_WORD_END}") for kind, pattern in phrases]


def answer(kind: Kind, greeting: str) -> Reply:
    if kind == "thanks":
        return Reply(reaction="👍")
    return Reply(" ".join([greeting, _("I'm listening.")]) if kind == "greeting" else _("Until next time!"))

"""When two names of a list, or two items, are the same one."""

import itertools
import re
import unicodedata
from functools import lru_cache

SHOPPING, TO_DO = "shopping", "to-do"

_SYNONYMS = {
    SHOPPING: r"shopp?ing|grocer(y|ies)( shopping| store)?|(things|stuff) to buy|to buy",
    TO_DO: r"to ?dos?|tasks?( to (do|complete))?|(things|stuff) (to do|i (need|have) to do)",
}
_AMOUNT = re.compile(
    r"^(?:[\d.,/]+ ?(?:x|kg|g|l|ml|lbs?|oz)?|an?|one|two|three|four|six|(?:a )?dozen) (?:\w+ of )?| ?\(.*\)$| x ?\d+$",
    re.IGNORECASE,
)
_ARTICLES = ("a", "an", "the", "some", "more", "my", "our")
_PUNCTUATION = ".,:;!?…'\"“”„«»()[]_。、"
_HYPHEN = re.compile(r"(?<=[^\W\d])[-‐‑](?=\w)")
_LATIN_ACCENTS = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
_VARIATION_SELECTORS = re.compile("[\ufe0e\ufe0f]")
_AROUND_A_NAME = re.compile(r"^(?:(?:my|our) )?(?:(?:the |a )?list (?:of|for|called|named) )?|[ -]list$", re.IGNORECASE)


def bare(name: str) -> str:
    """Return a list's name without "my" and "list": "My shopping list" gives "shopping"."""
    return _AROUND_A_NAME.sub("", " ".join(name.split()))


def key(name: str) -> str:
    """Return what all the ways of writing one list's name have in common."""
    found = _tokens(bare(name.rstrip(".!: ")))
    found = [token for token in _without_articles(found) if token.strip(_PUNCTUATION)] or found
    plain = " ".join(found).removesuffix("list").strip() or "list"
    same = next((same for same, pattern in _SYNONYMS.items() if re.fullmatch(pattern, plain)), None)
    return same or " ".join(map(_singular, plain.split()))


def is_name_of(asked: str, name: str) -> bool:
    """Return whether both name one list. An emoji or accent can be left out, but another one makes another list."""
    return key(asked) in _short_keys(name) or key(name) in _short_keys(asked)


def _short_keys(name: str) -> set[str]:
    forms = (name, _without_emoji(name))
    unaccented = (_LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", form)) for form in forms)
    return {key(form) for form in (*forms, *unaccented)}


def words(text: str) -> list[str]:
    """Return its words without articles and signs, and in the singular as far as spelling shows it."""
    return [_singular(token) for token in _tokens(text) if _is_letter(token[0]) and token not in _ARTICLES]


def is_same(one: str, other: str) -> bool:
    """Return whether two items differ only in case, number, an opening article or a closing mark."""
    return _spelling(one) == _spelling(other)


def is_within(asked: str, item: str) -> bool:
    """Return whether the item has every word and symbol that was asked for."""
    wanted = set(_terms(asked)) - set(_ARTICLES)
    return bool(wanted) and wanted <= set(_terms(item))


def is_short_for(asked: str, item: str) -> bool:
    """Return whether only an amount, emoji or articles were left out.

    So "milk" means "2 pints of milk", and not "oat milk".
    """
    forms = (item, _AMOUNT.sub("", item), _without_emoji(item), _AMOUNT.sub("", _without_emoji(item)))
    return bool(_terms(asked)) and _terms(asked) in map(_terms, forms)


def _is_letter(character: str) -> bool:
    """Return whether it is part of a word.

    Digits count, and so do the marks that are the vowels and tones of many scripts.
    """
    return unicodedata.category(character)[0] in "LMN"


def _tokens(text: str) -> list[str]:
    """Split a text into words and runs of signs, in lower case."""
    text = _VARIATION_SELECTORS.sub("", unicodedata.normalize("NFC", text.lower()))
    text = re.sub(r"(?<=\w)'(?=\w)", "", text.replace("’", "'"))
    parts = ("and" if part == "&" else part for part in _HYPHEN.sub(" ", text).split())
    return ["".join(run) for part in parts for _, run in itertools.groupby(part, _is_letter)]


def _without_articles(tokens: list[str]) -> list[str]:
    """Drop the articles. The last word stays, as in "vitamin A"."""
    return [token for token in tokens[:-1] if token not in _ARTICLES] + tokens[-1:]


def _terms(text: str) -> list[str]:
    kept = [token for token in _tokens(text) if token.strip(_PUNCTUATION)]
    return [_singular(token.strip(_PUNCTUATION)) for token in _without_articles(kept)]


@lru_cache(maxsize=1024)  # Each new item is compared with every one on its list.
def _spelling(item: str) -> tuple[str, ...]:
    tokens = _tokens(item.rstrip(".!。 ") or item)
    while len(tokens) > 1 and tokens[0] in _ARTICLES and _is_letter(tokens[1][0]):
        del tokens[0]
    return tuple(map(_singular, tokens))


def _without_emoji(text: str) -> str:
    kept = (each for each in text if unicodedata.category(each) not in ("So", "Sk") and each not in "\u200d\ufe0f")
    return " ".join("".join(kept).split()) or text


def _singular(word: str) -> str:
    if len(word) < 4 or word.endswith("ss"):
        return word
    return re.sub(r"(?<=..)ies?$", "y", re.sub(r"(?<=[xo])es$|(?<=[cs]h)es$|(?<!ie)s$", "", word))

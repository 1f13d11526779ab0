"""When two names of a list, or two items, are the same one."""

import re

SHOPPING, TO_DO = "shopping", "to-do"

_SYNONYMS = {
    SHOPPING: r"shopp?ing|grocer(y|ies)( shopping| store)?|(things|stuff) to buy|to buy",
    TO_DO: r"to-? ?do'?s?|tasks?( to (do|complete))?|(things|stuff) (to do|i (need|have) to do)",
}
_AMOUNT = re.compile(
    r"^(?:[\d.,/]+ ?(?:x|kg|g|l|ml|lbs?|oz)?|an?|one|two|three|four|six|(?:a )?dozen) (?:\w+ of )?| ?\(.*\)$| x ?\d+$",
    re.IGNORECASE,
)


def key(name: str) -> str:
    plain = " ".join(name.casefold().replace("’", "'").split())
    return next((same for same, pattern in _SYNONYMS.items() if re.fullmatch(pattern, plain)), None) or " ".join(
        words(plain) or [plain]
    )


def words(text: str) -> list[str]:
    """Without articles, and in the singular as far as spelling shows it."""
    found = re.findall(r"\w+", text.casefold())
    return [_singular(word) for word in found if word not in ("a", "an", "the", "some", "more", "my", "our")]


def _singular(word: str) -> str:
    if len(word) < 4 or word.endswith("ss"):
        return word
    return re.sub(r"(?<=..)ies?$", "y", re.sub(r"(?<=[xo])es$|(?<=[cs]h)es$|(?<!ie)s$", "", word))


def is_same(one: str, other: str) -> bool:
    return (words(one) or one) == (words(other) or other)


def is_within(asked: str, item: str) -> bool:
    return bool(words(asked)) and set(words(asked)) <= set(words(item))


def is_amount_of(asked: str, item: str) -> bool:
    """Whether it is only the amount that differs: "milk" means "2 pints of milk", and not "oat milk"."""
    return is_same(asked, _AMOUNT.sub("", item))

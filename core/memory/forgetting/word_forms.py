"""Whether a text has some words, in any of the forms that its language gives them."""

from collections.abc import Sequence

from core.db.database import Tx
from core.memory.matching_sql import ALL_WORDS, forms_of


def has_words(text: str, stored: str = "NULL") -> str:
    """Return an SQL condition: the expression `text` has all of the parameter `words`. `stored` are its forms."""
    return f"coalesce(coalesce({stored}, {forms_of(text)}) @@ {ALL_WORDS}, false)"


def found_in(tx: Tx, texts: Sequence[str], words: str) -> list[bool]:
    """Return, for each text, whether it has all of the words."""
    return tx.column(
        f"SELECT {has_words('text')} FROM unnest(%(texts)s::text[]) WITH ORDINALITY texts (text, place) ORDER BY place",
        texts=list(texts),
        words=words,
    )

"""Whether a text has some words, in any of the forms that its language gives them."""

from collections.abc import Sequence

from core.db.database import Tx

# PostgreSQL's stemmers. Romance ones are left out: they take "hermana" for "hermano", and English finds their plurals.
_BY_SCRIPT = "('russian', '[а-яё]'), ('greek', '[α-ω]'), ('arabic', '[\u0621-\u064a]'), ('turkish', '[ığş]')"
_BY_STOP_WORDS = "german dutch swedish danish norwegian finnish hungarian turkish"
_OTHERS = "english spanish portuguese french italian"
# Stemming in every language is slow, so it is tried only on a text that has the start of the longest word.
_BEGINNING = """(
    SELECT left(word, greatest(3, length(word) - 4)) FROM string_to_table(lower(%(words)s), ' ') word
    ORDER BY length(word) DESC LIMIT 1
)"""


def has_words(text: str, terms: str = "") -> str:
    """Return an SQL condition: the expression `text` has all of the parameter `words`. `terms` are its stored ones."""
    text = f"left({text}, 100000)"
    stemmed = f"to_tsvector(language::regconfig, {text}) @@ plainto_tsquery(language::regconfig, %(words)s)"
    return f"""(
        length(terms_of(%(words)s)) > 0 AND (
            tsvector_to_array({terms or f"terms_of({text})"}) @> tsvector_to_array(terms_of(%(words)s))
            OR CASE WHEN strpos(lower({text}), {_BEGINNING}) > 0 THEN EXISTS (
                SELECT FROM (VALUES {_BY_SCRIPT}) scripts (language, letters) WHERE {text} ~ letters
                AND (language = 'turkish' OR %(words)s ~* letters) AND {stemmed}
                UNION ALL
                SELECT FROM string_to_table('{_BY_STOP_WORDS}', ' ') language WHERE CASE WHEN {stemmed}
                THEN {_stop_words(text, "language")} > ALL(
                    SELECT {_stop_words(text, "other")} FROM string_to_table('{_OTHERS}', ' ') other
                ) END
            ) ELSE false END
        )
    )"""


def _stop_words(text: str, language: str) -> str:
    return f"""(
        SELECT count(*) FROM unnest(tsvector_to_array(to_tsvector('simple', {text}))) word
        WHERE ts_lexize(({language} || '_stem')::regdictionary, word) = '{{}}'
    )"""


def found_in(tx: Tx, texts: Sequence[str], words: str) -> list[bool]:
    """Return, for each text, whether it has all of the words."""
    return tx.column(
        f"SELECT {has_words('text')} FROM unnest(%(texts)s::text[]) WITH ORDINALITY texts (text, place) ORDER BY place",
        texts=list(texts),
        words=words,
    )

"""Turns a search's words into terms, each with a query for the forms that it has in the search's language."""

from dataclasses import dataclass

from babel import Locale

from core.db.database import Tx
from core.language.detection import Guess, guess_language
from core.language.recall.choice import wording_of

_MOST_TERMS = 32
_MOST_OF_IDEOGRAPHS = 64  # Each is a term, and so is each pair.
_FEWEST_WORDS = 3  # Fewer may be of any language, and none of them is taken for a stop word.


@dataclass(frozen=True)
class SearchTerms:
    """Its fields are the parameters of `matching_sql`."""

    terms: list[str]
    queries: list[str]


def read(tx: Tx, words: str, sentence: str | None = None) -> SearchTerms:
    """Return the terms of `words`. If they were picked from a `sentence`, that tells their language."""
    sentence = sentence or words
    wording = wording_of(sentence)
    guess = guess_language(sentence)
    language = (wording.language or guess.language) if guess and guess.words >= _FEWEST_WORDS else None
    return tx.one(
        SearchTerms,
        """
        WITH languages AS MATERIALIZED (
            SELECT DISTINCT language FROM unnest(
                coalesce(languages_of(%(sentence)s), '{}') || %(language)s::text
                || CASE WHEN NOT %(is_sure)s THEN stemmed_languages() END
            ) language WHERE language <> 'english'
        )
        SELECT coalesce(array_agg(term ORDER BY term), '{}') AS terms, coalesce(array_agg(any_of(
            plain_forms(term, word) || ARRAY(SELECT unnest(stems_in(word, language)) FROM languages)
        )::text ORDER BY term), '{}') AS queries
        FROM (
            SELECT * FROM words_by_term(%(words)s)
            WHERE word IS NULL OR unaccented(word) <> ALL(%(stop_words)s::text[]) AND NOT EXISTS (
                SELECT FROM pg_ts_dict WHERE dictname = (%(language)s::text || '_stem')::name
                AND ts_lexize(oid, word) = '{}'
            )
            ORDER BY length(term) DESC, term LIMIT %(most)s
        ) asked
        """,
        words=words,
        sentence=sentence,
        language=_configuration(language),
        is_sure=_is_sure(language, guess),
        stop_words=sorted(wording.telltales) if language and language != "en" else [],
        most=_MOST_TERMS if wording.has_spaces else _MOST_OF_IDEOGRAPHS,
    )


def _is_sure(language: str | None, guess: Guess | None) -> bool:
    return guess is not None and language == guess.language and (guess.is_sure or language == "en")


def _configuration(language: str | None) -> str | None:
    """Return PostgreSQL's name for a language, which is its English one."""
    return Locale("en").languages.get(language, "").lower() if language else None

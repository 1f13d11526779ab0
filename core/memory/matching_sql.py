"""SQL that measures a row `m` against a question, whether the row is a message, a passage or a memory."""

ASKED = "unnest(%(terms)s::text[], %(queries)s::tsquery[]) asked (term, query)"
"""The question's terms, each with the query that finds its forms."""
HAS_TERM = "(m.terms @@ query OR m.stems @@ query)"
MATCHED = f"ARRAY(SELECT term FROM {ASKED} WHERE {HAS_TERM})"
MATCH = f"length(m.terms) AS terms, {MATCHED} AS matched"
SHARED = f"(SELECT count(*) FROM {ASKED} WHERE {HAS_TERM})"
COVERAGE = f"{SHARED}::float / greatest(cardinality(%(terms)s::text[]), 1)"
SIMILARITY = "CASE WHEN embedder = %(embedder)s THEN -(embedding <#> %(vector)s::halfvec) END"

STORED_FORMS = "(terms || coalesce(stems, ''))"
ALL_WORDS = "(SELECT all_words(%(words)s))"
"""The query for all of the parameter `words`, in any form. It is null if they are only stop words."""


def forms_of(text: str) -> str:
    """Return the terms and the stems of an SQL expression, for a text that has none stored."""
    return f"(terms_of(left({text}, 100000)) || coalesce(stems_of({text}), ''))"

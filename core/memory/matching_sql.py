"""SQL that selects a row `m` and measures it against a question, be it a message, a passage or a memory."""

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


FINDABLE_MEMORY = """
    m.scope_id = ANY(%(scopes)s) AND (%(archived)s OR NOT m.is_archived)
    AND m.kind IN ('moment', 'passage', 'note', 'fact', 'trait', 'gist', 'episode', 'concept', 'thought')
"""
MEMORY_COLUMNS = """
    m.kind, m.id, m.origin, m.text, m.at, m.author_id, (SELECT name FROM accounts WHERE id = m.author_id) AS author,
    m.valid_to, m.message_id, m.title, m.category, m.confidence, m.salience, m.is_disputed, m.is_archived, m.uses,
    m.used_at
"""

"""SQL that measures a row `m` against a question, whether the row is a message, a passage or a memory."""

# A stem is quoted as a tsvector would quote it, which tsquery reads back unchanged.
HAS_TERM = "m.terms @@ array_to_tsvector(ARRAY[term])::text::tsquery"
MATCH = """
    length(m.terms) AS terms,
    tsvector_to_array(ts_delete(m.terms, tsvector_to_array(ts_delete(m.terms, %(terms)s::text[])))) AS matched
"""
SIMILARITY = "CASE WHEN embedder = %(embedder)s THEN -(embedding <#> %(vector)s::halfvec) END"

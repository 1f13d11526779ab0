-- A word is the same term with ligatures, soft hyphens or separate accents as without, in a text and in a search.
CREATE OR REPLACE FUNCTION terms_of(body text) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    han CONSTANT text := '\u3400-\u9fff\uf900-\ufaff';
    unspaced CONSTANT text :=
        '[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc-\u30ff\uac00-\ud7a3' || han || ']+';
    typeset CONSTANT text := '[\u0132\u0133\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]';
    glyph text;
BEGIN
    IF octet_length(body) = length(body) THEN
        RETURN to_tsvector('english', body);
    END IF;
    FOR glyph IN SELECT DISTINCT hit[1] FROM regexp_matches(body, typeset, 'g') hit LOOP
        body := replace(body, glyph, normalize(glyph, NFKC));
    END LOOP;
    body := normalize(replace(body, chr(173), ''), NFC);
    IF body !~ unspaced THEN
        RETURN to_tsvector('english', body);
    END IF;
    RETURN to_tsvector('english', regexp_replace(body, unspaced, ' ', 'g')) || array_to_tsvector(ARRAY(
        SELECT DISTINCT term FROM (
            SELECT letter, lead(letter) OVER (PARTITION BY number ORDER BY place) AS next, length(run[1]) AS letters
            FROM regexp_matches(left(body, 30000), unspaced, 'g') WITH ORDINALITY runs (run, number),
                 unnest(string_to_array(run[1], NULL)) WITH ORDINALITY letters (letter, place)
        ) pairs, unnest(ARRAY[
            letter || next, CASE WHEN letters = 1 OR letter ~ ('[' || han || ']') THEN letter END
        ]) term
        WHERE term IS NOT NULL
    ));
END $$;

-- Setting a text to itself makes its terms anew.
UPDATE messages SET text = text
WHERE text ~ '[\u00ad\u0132\u0133\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]' OR text IS NOT NFC NORMALIZED;
UPDATE memories SET text = text
WHERE text ~ '[\u00ad\u0132\u0133\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]' OR text IS NOT NFC NORMALIZED;

-- The terms by which a text is found. Scripts without spaces (Thai, Lao, Myanmar, Khmer, kana, Han) and Hangul,
-- whose particles join their words, are cut into overlapping pairs. A Han character is also a word by itself.
CREATE FUNCTION terms_of(body text) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    han CONSTANT text := '\u3400-\u9fff\uf900-\ufaff';
    unspaced CONSTANT text :=
        '[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc-\u30ff\uac00-\ud7a3' || han || ']+';
BEGIN
    IF octet_length(body) = length(body) OR body !~ unspaced THEN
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

ALTER TABLE messages DROP terms,
    ADD terms tsvector GENERATED ALWAYS AS (CASE WHEN searchable THEN terms_of(left(text, 100000)) END) STORED;
ALTER TABLE memories DROP terms,
    ADD terms tsvector GENERATED ALWAYS AS (terms_of(title || ' ' || left(text, 100000))) STORED;
-- Every search reads the whole pending list, once for each term, so it is kept short.
CREATE INDEX messages_by_term ON messages USING gin (terms) WITH (gin_pending_list_limit = 128);
CREATE INDEX memories_by_term ON memories USING gin (terms) WITH (gin_pending_list_limit = 128);

CREATE INDEX messages_by_time ON messages (scope_id, at) WHERE searchable;
CREATE INDEX messages_by_speaker ON messages (scope_id, speaker) WHERE speaker IS NOT NULL;
CREATE INDEX messages_by_author ON messages (scope_id, author_id) WHERE author_id IS NOT NULL;

-- Apart from the messages, so that a scan of either does not read the other.
CREATE TABLE message_vectors (
    message_id bigint PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    scope_id   bigint NOT NULL REFERENCES scopes,
    embedder   text NOT NULL,
    embedding  halfvec NOT NULL
);

-- One bit for each dimension. A search scans these short rows, and reads the vectors of only the nearest.
CREATE TABLE message_sketches (
    message_id bigint PRIMARY KEY REFERENCES message_vectors ON DELETE CASCADE,
    scope_id   bigint NOT NULL,
    embedder   text NOT NULL,
    sketch     bit varying NOT NULL
);
CREATE INDEX message_sketches_by_scope ON message_sketches (scope_id);

CREATE FUNCTION sketch_vector() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO message_sketches VALUES (NEW.message_id, NEW.scope_id, NEW.embedder, binary_quantize(NEW.embedding))
    ON CONFLICT (message_id) DO UPDATE SET embedder = excluded.embedder, sketch = excluded.sketch;
    RETURN NULL;
END $$;
CREATE TRIGGER vectors_have_sketches AFTER INSERT OR UPDATE ON message_vectors
FOR EACH ROW EXECUTE FUNCTION sketch_vector();

-- A vector goes with the text that it was made from, whoever changes that.
CREATE FUNCTION drop_vector() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM message_vectors WHERE message_id = OLD.id;
    IF NEW.searchable AND NEW.seq IS NOT NULL THEN
        INSERT INTO errands (kind, subject, due_at) VALUES ('embed', NEW.scope_id, NEW.at) ON CONFLICT DO NOTHING;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER messages_lose_vectors AFTER UPDATE OF text, searchable, scope_id ON messages FOR EACH ROW
WHEN ((OLD.text, OLD.searchable, OLD.scope_id) IS DISTINCT FROM (NEW.text, NEW.searchable, NEW.scope_id))
EXECUTE FUNCTION drop_vector();

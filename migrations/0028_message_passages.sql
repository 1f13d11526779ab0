-- A long message is also indexed by passage. A passage is a range of its message's text, and holds no copy of it.
CREATE TABLE message_passages (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    message_id bigint NOT NULL REFERENCES messages ON DELETE CASCADE,
    scope_id   bigint NOT NULL REFERENCES scopes,
    start      integer NOT NULL,   -- in characters, from 0
    stop       integer NOT NULL,
    terms      tsvector NOT NULL,
    embedder   text,
    embedding  halfvec,
    UNIQUE (message_id, start)
);
CREATE INDEX message_passages_by_scope ON message_passages (scope_id);
CREATE INDEX message_passages_by_term ON message_passages USING gin (terms) WITH (gin_pending_list_limit = 128);

-- The background job finds here the messages that are still to be split, those of an earlier release among them.
CREATE INDEX long_messages ON messages (scope_id, id) WHERE searchable AND length(text) > 600;

-- As message_sketches is to message_vectors.
CREATE TABLE passage_sketches (
    passage_id bigint PRIMARY KEY REFERENCES message_passages ON DELETE CASCADE,
    scope_id   bigint NOT NULL,
    embedder   text NOT NULL,
    sketch     bit varying NOT NULL
);
CREATE INDEX passage_sketches_by_scope ON passage_sketches (scope_id);

CREATE FUNCTION sketch_passage() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO passage_sketches VALUES (NEW.id, NEW.scope_id, NEW.embedder, binary_quantize(NEW.embedding))
    ON CONFLICT (passage_id) DO UPDATE SET embedder = excluded.embedder, sketch = excluded.sketch;
    RETURN NULL;
END $$;
CREATE TRIGGER passages_have_sketches AFTER UPDATE OF embedding ON message_passages
FOR EACH ROW EXECUTE FUNCTION sketch_passage();

-- Passages go with the text that they were made from. `drop_vector` plans the job that makes them anew.
CREATE FUNCTION drop_passages() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM message_passages WHERE message_id = OLD.id;
    RETURN NULL;
END $$;
CREATE TRIGGER messages_lose_passages AFTER UPDATE OF text, searchable, scope_id ON messages FOR EACH ROW
WHEN ((OLD.text, OLD.searchable, OLD.scope_id) IS DISTINCT FROM (NEW.text, NEW.searchable, NEW.scope_id))
EXECUTE FUNCTION drop_passages();

-- The passwords, codes and keys that stored texts hold, so that each can be withheld wherever it is repeated.
CREATE TABLE secrets (
    holder text NOT NULL,  -- the table of the text
    holder_id bigint NOT NULL,
    scope_id bigint NOT NULL,
    kind text NOT NULL,
    value text NOT NULL
);
CREATE INDEX secrets_by_holder ON secrets (holder, holder_id);
CREATE INDEX secrets_by_scope ON secrets (scope_id);

-- Texts that have yet to be searched for secrets.
CREATE TABLE unscreened (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    holder text NOT NULL,
    holder_id bigint NOT NULL,
    scope_id bigint NOT NULL
);
CREATE INDEX unscreened_by_holder ON unscreened (holder, holder_id);
CREATE INDEX unscreened_by_scope ON unscreened (scope_id, id);

CREATE FUNCTION queue_for_screening() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_TABLE_NAME = 'list_items' THEN
        INSERT INTO unscreened (holder, holder_id, scope_id)
        SELECT TG_TABLE_NAME, NEW.id, scope_id FROM lists WHERE id = NEW.list_id;
    ELSE
        INSERT INTO unscreened (holder, holder_id, scope_id) VALUES (TG_TABLE_NAME, NEW.id, NEW.scope_id);
    END IF;
    RETURN NULL;
END $$;

-- The queue comes first: that waits for whoever is reading the text, and so finds what they keep of it.
CREATE FUNCTION drop_secrets() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM unscreened WHERE holder = TG_TABLE_NAME AND holder_id IN (SELECT id FROM gone);
    DELETE FROM secrets WHERE holder = TG_TABLE_NAME AND holder_id IN (SELECT id FROM gone);
    RETURN NULL;
END $$;

CREATE TRIGGER screen AFTER INSERT OR UPDATE OF text, scope_id ON messages
FOR EACH ROW EXECUTE FUNCTION queue_for_screening();
CREATE TRIGGER screen AFTER INSERT OR UPDATE OF text, scope_id ON memories
FOR EACH ROW EXECUTE FUNCTION queue_for_screening();
CREATE TRIGGER screen AFTER INSERT OR UPDATE OF text ON list_items FOR EACH ROW EXECUTE FUNCTION queue_for_screening();
CREATE TRIGGER screen AFTER INSERT OR UPDATE OF text ON reminders FOR EACH ROW EXECUTE FUNCTION queue_for_screening();
CREATE TRIGGER screen AFTER INSERT OR UPDATE OF goal ON tasks FOR EACH ROW EXECUTE FUNCTION queue_for_screening();

CREATE TRIGGER drop_secrets AFTER DELETE ON messages REFERENCING OLD TABLE AS gone EXECUTE FUNCTION drop_secrets();
CREATE TRIGGER drop_secrets AFTER DELETE ON memories REFERENCING OLD TABLE AS gone EXECUTE FUNCTION drop_secrets();
CREATE TRIGGER drop_secrets AFTER DELETE ON list_items REFERENCING OLD TABLE AS gone EXECUTE FUNCTION drop_secrets();
CREATE TRIGGER drop_secrets AFTER DELETE ON reminders REFERENCING OLD TABLE AS gone EXECUTE FUNCTION drop_secrets();
CREATE TRIGGER drop_secrets AFTER DELETE ON tasks REFERENCING OLD TABLE AS gone EXECUTE FUNCTION drop_secrets();

INSERT INTO unscreened (holder, holder_id, scope_id)
SELECT 'messages', id, scope_id FROM messages
UNION ALL SELECT 'memories', id, scope_id FROM memories
UNION ALL SELECT 'list_items', i.id, scope_id FROM list_items i JOIN lists l ON l.id = i.list_id
UNION ALL SELECT 'reminders', id, scope_id FROM reminders
UNION ALL SELECT 'tasks', id, scope_id FROM tasks;

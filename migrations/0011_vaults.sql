CREATE TABLE vaults (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account_id bigint REFERENCES accounts,   -- null for Bethink's own source
    scope_id   bigint NOT NULL REFERENCES scopes,
    path       text NOT NULL UNIQUE,
    problem    text NOT NULL DEFAULT ''
);

-- The index. All of it can be thrown away, and read again from the folder.
CREATE TABLE vault_files (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    vault_id    bigint NOT NULL REFERENCES vaults ON DELETE CASCADE,
    path        text NOT NULL,
    stamp       text NOT NULL,     -- its size and times, which say whether to read it again
    digest      bytea NOT NULL,
    title       text NOT NULL,
    names       tsvector NOT NULL, -- the terms of its path, title, aliases and tags
    tags        text[] NOT NULL,
    links       text[] NOT NULL,
    problem     text NOT NULL,
    modified_at timestamptz NOT NULL,
    UNIQUE (vault_id, path)
);
CREATE INDEX vault_files_by_name ON vault_files USING gin (names);
CREATE INDEX vault_files_by_tag ON vault_files USING gin (tags);

ALTER TABLE memories ADD file_id bigint REFERENCES vault_files ON DELETE CASCADE,
                     ADD place integer;   -- among its file's passages
CREATE INDEX memories_by_file ON memories (file_id) WHERE file_id IS NOT NULL;

-- A line that is an open task, or has a date.
CREATE TABLE vault_entries (
    file_id  bigint NOT NULL REFERENCES vault_files ON DELETE CASCADE,
    text     text NOT NULL,
    day      date,
    time     time,
    is_task  boolean NOT NULL,
    priority integer NOT NULL
);
CREATE INDEX vault_entries_by_file ON vault_entries (file_id);
CREATE INDEX vault_entries_by_day ON vault_entries (day);

-- What was read from a passage goes when the passage is forgotten. The blank stamp has the rest read again.
CREATE FUNCTION unread_file() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE vault_files SET stamp = '', title = '', names = '', tags = '{}', links = '{}'
    WHERE id = old.file_id AND stamp <> '';
    IF found THEN
        DELETE FROM vault_entries WHERE file_id = old.file_id;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER unread_file AFTER DELETE ON memories
FOR EACH ROW WHEN (old.file_id IS NOT NULL) EXECUTE FUNCTION unread_file();

-- What was taken from a page or from Migration/, and what came of it. It outlives the index and, for a while, the
-- vault, so that nothing is taken again from a folder that is moved and attached anew.
CREATE TYPE capture_kind AS ENUM ('line', 'answer', 'tick', 'untick', 'file');
CREATE TABLE captures (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    vault_id   bigint REFERENCES vaults ON DELETE CASCADE,
    account_id bigint NOT NULL REFERENCES accounts,
    kind       capture_kind NOT NULL,
    key        bytea NOT NULL,
    subject    text NOT NULL DEFAULT '',   -- what it ticks or answers, or the message of the line that it rewords
    message_id bigint REFERENCES messages ON DELETE SET NULL,
    receipt    text NOT NULL DEFAULT '',
    made       text[] NOT NULL DEFAULT '{}',   -- r and a reminder, or i and a list item
    is_ticked  boolean NOT NULL DEFAULT false, -- its line's box, as last seen
    at         timestamptz NOT NULL,
    gone_at    timestamptz,                    -- when its line was first missed
    UNIQUE (vault_id, kind, key)
);
CREATE INDEX captures_by_message ON captures (message_id);

-- A captured reminder that lacks its time.
CREATE TABLE vault_questions (
    message_id bigint PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    vault_id   bigint NOT NULL REFERENCES vaults ON DELETE CASCADE,
    text       text NOT NULL
);

ALTER TABLE reminders ADD done_at timestamptz;

CREATE TABLE chores (
    name   text PRIMARY KEY,
    ran_at timestamptz NOT NULL
);

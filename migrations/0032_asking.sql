-- What an approval's card covers, and the choices made on it so far. Null where it asks about the next call alone.
ALTER TABLE approvals ADD question jsonb;

-- The tools of which the owner has said that they only read, and only on this machine.
CREATE TABLE local_reads (
    tool text PRIMARY KEY
);

-- The rows of `tried` that tell of something that has happened, or may have. Until now they were all in English.
ALTER TABLE task_steps ADD effects text NOT NULL DEFAULT '';
UPDATE task_steps SET effects = btrim(regexp_replace(tried, '^Not done:.*\n?', '', 'gn'), E'\n') WHERE tried <> '';

-- Its name was written with outside text in view, and nobody approved it.
ALTER TABLE lists ADD is_outside boolean NOT NULL DEFAULT false;

-- Events whose Undo was pressed, until the calendar's server has answered.
CREATE TABLE calendar_undos (
    number          bigint PRIMARY KEY,
    conversation_id bigint NOT NULL REFERENCES conversations ON DELETE CASCADE
);

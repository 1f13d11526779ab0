ALTER TABLE memories
    ADD category      text NOT NULL DEFAULT '',   -- a fact's or trait's; for a rule or hint, its skill, if it has one
    ADD confidence    real NOT NULL DEFAULT 1,
    ADD salience      real NOT NULL DEFAULT 0.5,
    ADD valid_to      timestamptz,                -- it held from `at` until then; null while it holds
    ADD is_disputed   boolean NOT NULL DEFAULT false,
    ADD is_archived   boolean NOT NULL DEFAULT false,   -- faded: found only by a search that asks for it
    ADD uses          integer NOT NULL DEFAULT 0, -- times that it was restated, or drawn on
    ADD used_at       timestamptz;

-- The graph. A link never leaves its scope.
CREATE TABLE memory_links (
    from_id  bigint NOT NULL REFERENCES memories ON DELETE CASCADE,
    to_id    bigint NOT NULL REFERENCES memories ON DELETE CASCADE,
    relation text NOT NULL,
    PRIMARY KEY (from_id, to_id),
    CHECK (from_id <> to_id)
);
CREATE INDEX memory_links_by_target ON memory_links (to_id);

-- Imported history is held until its person asks for it to be consolidated.
CREATE TYPE consolidation AS ENUM ('waiting', 'held', 'done');
ALTER TABLE messages ADD consolidation consolidation NOT NULL DEFAULT 'waiting',
                     ADD imported_id text;        -- its id in the file that it came from
CREATE INDEX messages_to_consolidate ON messages (scope_id, id) WHERE searchable AND consolidation = 'waiting';

-- Forgetting raises the epoch, and work that began under an earlier one cannot commit.
ALTER TABLE scopes ADD epoch bigint NOT NULL DEFAULT 0;

-- Digests of forgotten messages, so that an import does not bring them back.
CREATE TABLE forgotten (
    scope_id bigint NOT NULL REFERENCES scopes,
    digest   bytea NOT NULL,
    PRIMARY KEY (scope_id, digest)
);

ALTER TABLE scopes ADD bad_batches integer NOT NULL DEFAULT 0,   -- invalid answers in a row, for one batch
                   ADD reviewed_id bigint NOT NULL DEFAULT 0;    -- the last memory that maintenance has seen
ALTER TABLE accounts ADD locale text;

-- "No, I meant ...", until the night makes a note of it.
CREATE TABLE corrections (
    message_id bigint PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    about      text NOT NULL   -- a skill, or 'memory'
);

-- What /forget matched, until its person confirms.
CREATE TABLE forget_requests (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account_id  bigint NOT NULL REFERENCES accounts,
    message_ids bigint[] NOT NULL,
    memory_ids  bigint[] NOT NULL,
    expires_at  timestamptz NOT NULL
);

-- The index of what is remembered besides messages.
CREATE TYPE memory_kind AS ENUM (
    'moment', 'passage', 'document',  -- put here by moments, files and vaults
    'note',                           -- "remember that ...", word for word
    'fact', 'trait', 'gist', 'episode', 'concept',
    'rule', 'proposal',               -- a standing rule, and one that its person has yet to accept
    'hint', 'lesson',                 -- learned from corrections: for a skill, and for extraction
    'upcoming',                       -- something that a person has ahead of them
    'thought',                        -- Bethink's own
    'profile', 'autobiography'        -- one current row each for a scope
);
CREATE TABLE memories (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind       memory_kind NOT NULL,
    scope_id   bigint NOT NULL REFERENCES scopes,
    author_id  bigint REFERENCES accounts,
    origin     origin NOT NULL,
    message_id bigint REFERENCES messages ON DELETE CASCADE,   -- the message that it came with
    title      text NOT NULL,
    text       text NOT NULL,
    at         timestamptz NOT NULL,
    terms      tsvector GENERATED ALWAYS AS (to_tsvector('english', title || ' ' || left(text, 100000))) STORED,
    embedding  halfvec,
    embedder   text
);
CREATE INDEX memories_by_scope ON memories (scope_id, kind);
CREATE INDEX memories_by_message ON memories (message_id);
CREATE INDEX memories_by_term ON memories USING gin (terms);

CREATE TABLE moments (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope_id        bigint NOT NULL REFERENCES scopes,
    author_id       bigint NOT NULL REFERENCES accounts,   -- who pinned it first
    origin          origin NOT NULL,
    conversation_id bigint NOT NULL REFERENCES conversations,
    message_id      bigint NOT NULL UNIQUE REFERENCES messages ON DELETE CASCADE,
    text            text NOT NULL,
    title           text NOT NULL,
    summary         text NOT NULL DEFAULT '',
    link            text NOT NULL,
    said_at         timestamptz NOT NULL,
    pinned_at       timestamptz NOT NULL,
    gathered        integer NOT NULL DEFAULT 0,   -- how many messages its summary was written from
    sealed          boolean NOT NULL DEFAULT false,
    card_id         bigint REFERENCES outbox ON DELETE SET NULL
);
CREATE INDEX moments_by_scope ON moments (scope_id, pinned_at);

-- A moment lasts while it has a pin.
CREATE TABLE pins (
    chat_id    bigint NOT NULL REFERENCES chats,
    mark       text NOT NULL,
    moment_id  bigint NOT NULL REFERENCES moments ON DELETE CASCADE,
    account_id bigint NOT NULL REFERENCES accounts,
    PRIMARY KEY (chat_id, mark)
);
CREATE INDEX pins_by_moment ON pins (moment_id);

-- What lets a program or a browser act as an account. Only digests are kept.
CREATE TYPE credential_kind AS ENUM ('key', 'link', 'session');
CREATE TABLE credentials (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    digest     bytea NOT NULL UNIQUE,
    kind       credential_kind NOT NULL,
    account_id bigint NOT NULL REFERENCES accounts,
    name       text NOT NULL,
    app        text NOT NULL,   -- set for an application's key, which reaches only that application's spaces
    created_at timestamptz NOT NULL,
    used_at    timestamptz,
    expires_at timestamptz
);
CREATE INDEX credentials_by_account ON credentials (account_id);

-- A memory apart: a person's container, or one of an application's users. No chat reads it.
ALTER TYPE scope_kind ADD VALUE 'space';
CREATE TABLE spaces (
    scope_id   bigint PRIMARY KEY REFERENCES scopes,
    account_id bigint NOT NULL REFERENCES accounts,   -- whose key made it, and who pays for its learning
    app        text NOT NULL,
    app_user   text NOT NULL,
    container  text NOT NULL,
    UNIQUE (account_id, app, app_user, container)
);

-- Turns that a program handed in.
CREATE TABLE deposits (
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    account_id  bigint NOT NULL REFERENCES accounts,
    app         text NOT NULL,
    scope_id    bigint NOT NULL REFERENCES scopes,
    key         bytea,   -- a digest of its idempotency key
    digest      bytea NOT NULL,
    message_ids bigint[] NOT NULL,
    at          timestamptz NOT NULL,
    UNIQUE (account_id, app, key)
);

-- What the web chat has been sent. The words are the message's own, so forgetting reaches them.
CREATE TABLE web_posts (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key        text NOT NULL UNIQUE,
    message_id bigint NOT NULL REFERENCES messages ON DELETE CASCADE,
    actions    jsonb NOT NULL,
    file_name  text,
    passing    text,   -- a file, or a text with a code in it; kept for minutes
    at         timestamptz NOT NULL
);
CREATE INDEX web_posts_by_message ON web_posts (message_id);
CREATE INDEX web_posts_passing ON web_posts (at) WHERE passing IS NOT NULL;

ALTER TABLE usage ADD message_id bigint;   -- the one that was being answered

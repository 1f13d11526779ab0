CREATE EXTENSION IF NOT EXISTS vector;

-- Who may read a text is decided by its scope alone.
CREATE TYPE scope_kind AS ENUM ('account', 'room', 'install', 'code');
CREATE TABLE scopes (
    id   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind scope_kind NOT NULL
);

-- One row. Its id keeps installs apart when they share a Redis.
CREATE TABLE install (
    id       uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    scope_id bigint NOT NULL REFERENCES scopes
);
CREATE UNIQUE INDEX install_has_one_row ON install ((true));
WITH scope AS (INSERT INTO scopes (kind) VALUES ('install') RETURNING id)
INSERT INTO install (scope_id) SELECT id FROM scope;

-- A lease's fence is never reused, so a holder that was replaced cannot commit.
CREATE SEQUENCE fences;
CREATE TABLE leases (
    name       text PRIMARY KEY,
    fence      bigint NOT NULL UNIQUE,
    expires_at timestamptz NOT NULL
);

-- People ---------------------------------------------------------------------------------------

CREATE TYPE person_role AS ENUM ('owner', 'member');
CREATE TABLE people (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    role     person_role NOT NULL,
    timezone text,
    removed  boolean NOT NULL DEFAULT false
);
CREATE UNIQUE INDEX people_have_one_owner ON people (role) WHERE role = 'owner';
INSERT INTO people (role) VALUES ('owner');

-- 'listed' lasts only while BETHINK_ALLOW names the account.
CREATE TYPE admission AS ENUM ('local', 'claim', 'code', 'listed');
CREATE TABLE accounts (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    person_id bigint NOT NULL REFERENCES people,
    scope_id  bigint NOT NULL UNIQUE REFERENCES scopes,
    platform  text NOT NULL,
    address   text NOT NULL,
    name      text NOT NULL,
    admission admission NOT NULL,
    timezone  text,                        -- from its profile
    is_guest  boolean NOT NULL DEFAULT false,
    UNIQUE (platform, address)
);
CREATE INDEX accounts_of_person ON accounts (person_id);

-- The reader's private chats may read the source's scope. Both are one person's.
CREATE TABLE account_links (
    reader_id bigint NOT NULL REFERENCES accounts,
    source_id bigint NOT NULL REFERENCES accounts,
    PRIMARY KEY (reader_id, source_id),
    CHECK (reader_id <> source_id)
);

CREATE TYPE code_purpose AS ENUM ('claim', 'invite', 'link');
CREATE TABLE codes (
    digest     bytea PRIMARY KEY,
    purpose    code_purpose NOT NULL,
    account_id bigint REFERENCES accounts,   -- who asked for it
    expires_at timestamptz
);

-- A link code was sent from this address, which may have no account yet.
CREATE TABLE link_requests (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account_id   bigint NOT NULL REFERENCES accounts,   -- who must confirm it
    platform     text NOT NULL,
    address      text NOT NULL,
    name         text NOT NULL,
    chat_address text NOT NULL,
    expires_at   timestamptz NOT NULL
);

-- Chats ----------------------------------------------------------------------------------------

CREATE TABLE chats (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    platform     text NOT NULL,
    address      text NOT NULL,
    scope_id     bigint NOT NULL REFERENCES scopes,
    account_id   bigint REFERENCES accounts,       -- whose private chat it is; null for a room
    retired      boolean NOT NULL DEFAULT false,   -- another chat took over its address
    closed_at    timestamptz,                      -- nothing can be sent until someone writes there
    closed       boolean GENERATED ALWAYS AS (closed_at IS NOT NULL) STORED,
    private_until timestamptz,                     -- for a room that was a private chat
    listening    boolean NOT NULL DEFAULT false,
    roster_at    timestamptz,                      -- when its platform was last asked who is in it
    paused_until timestamptz                       -- nothing is sent before then
);
CREATE UNIQUE INDEX chats_by_address ON chats (platform, address) WHERE NOT retired;
CREATE INDEX chats_of_account ON chats (account_id);
ALTER TABLE people ADD home_chat_id bigint REFERENCES chats;

CREATE TABLE room_members (
    address text NOT NULL,   -- a member's, on the room's platform; they may have no account yet
    chat_id bigint NOT NULL REFERENCES chats,
    PRIMARY KEY (address, chat_id)
);

CREATE TABLE conversations (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    chat_id  bigint NOT NULL REFERENCES chats,
    thread   text NOT NULL,   -- empty outside threads
    link     text NOT NULL,   -- a template for its messages' URLs
    asker_id bigint REFERENCES accounts,   -- needs no mention in this thread, until someone else speaks
    last_seq bigint NOT NULL DEFAULT 0,
    UNIQUE (chat_id, thread)
);

-- A topic holds every event from its first on, however late that event is answered.
CREATE TABLE topics (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    conversation_id bigint NOT NULL REFERENCES conversations,
    first_event_id  bigint NOT NULL,
    UNIQUE (conversation_id, first_event_id)
);

CREATE TYPE origin AS ENUM ('member', 'bethink', 'outside');
CREATE TABLE messages (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    conversation_id bigint NOT NULL REFERENCES conversations,
    seq             bigint,                        -- null until its turn ends
    topic_id        bigint REFERENCES topics,
    scope_id        bigint NOT NULL REFERENCES scopes,
    author_id       bigint REFERENCES accounts,    -- null for Bethink, and for those with no account
    speaker         text,                          -- the name of an author with no account
    origin          origin NOT NULL,
    text            text NOT NULL,
    quote           text NOT NULL DEFAULT '',      -- what it replied to
    attachments     text[] NOT NULL DEFAULT '{}',  -- what to call them
    platform_id     text,                          -- Bethink's own are in outbox_parts
    at              timestamptz NOT NULL,
    searchable      boolean NOT NULL,              -- commands and notices are history only
    overheard       boolean NOT NULL DEFAULT false, -- said in a room, and not to Bethink
    terms           tsvector GENERATED ALWAYS AS (
        CASE WHEN searchable THEN to_tsvector('english', left(text, 100000)) END
    ) STORED,
    UNIQUE (conversation_id, seq)
);
CREATE INDEX messages_by_platform_id ON messages (platform_id) WHERE platform_id IS NOT NULL;
CREATE INDEX messages_by_topic ON messages (topic_id, seq);
CREATE INDEX messages_by_scope ON messages (scope_id) WHERE searchable;
CREATE INDEX messages_by_term ON messages USING gin (terms);

-- What each derived item was made from.
CREATE TYPE item_kind AS ENUM ('message', 'reminder', 'moment', 'list', 'memory', 'task');
CREATE TABLE sources (
    kind        item_kind NOT NULL,
    id          bigint NOT NULL,
    source_kind item_kind NOT NULL,
    source_id   bigint NOT NULL,
    PRIMARY KEY (kind, id, source_kind, source_id)
);
CREATE INDEX sources_by_source ON sources (source_kind, source_id);

-- Inbox and outbox -----------------------------------------------------------------------------

CREATE TYPE lane AS ENUM ('turn', 'quick', 'task');
CREATE TYPE event_kind AS ENUM ('message', 'edit', 'button', 'pin', 'prompt', 'step', 'thread', 'location', 'capture');
CREATE TYPE event_state AS ENUM ('pending', 'thinking', 'parked', 'done', 'stopped', 'set_aside');
CREATE TABLE inbox (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key             text NOT NULL UNIQUE,           -- absorbs redelivery
    kind            event_kind NOT NULL,
    conversation_id bigint NOT NULL REFERENCES conversations,
    account_id      bigint NOT NULL REFERENCES accounts,
    message_id      bigint REFERENCES messages ON DELETE SET NULL,
    platform_id     text NOT NULL,                  -- the message sent, edited or pressed on
    action          text,                           -- a button's verb and ids, a pin's mark, a step's task, or another subject
    reply_to        text NOT NULL,
    lane            lane NOT NULL,
    exact           boolean NOT NULL,               -- needs no model, so it may pass a slow turn
    state           event_state NOT NULL DEFAULT 'pending',
    finished        boolean GENERATED ALWAYS AS (state >= 'done') STORED,
    starts          integer NOT NULL DEFAULT 0,
    failures        integer NOT NULL DEFAULT 0,
    parkings        integer NOT NULL DEFAULT 0,
    sent_at         timestamptz NOT NULL,
    received_at     timestamptz NOT NULL,
    not_before      timestamptz
);
CREATE INDEX inbox_unfinished ON inbox (conversation_id, id) WHERE NOT finished;

CREATE INDEX inbox_by_message ON inbox (message_id);

-- What the gateway must fetch before an event can be answered: files, a thread, or a pinned message.
CREATE TYPE attachment_kind AS ENUM ('image', 'voice', 'file', 'thread', 'message');
CREATE TYPE attachment_state AS ENUM ('wanted', 'fetched', 'read', 'failed');
CREATE TABLE attachments (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    event_id   bigint NOT NULL REFERENCES inbox ON DELETE CASCADE,
    message_id bigint REFERENCES messages ON DELETE CASCADE,
    kind       attachment_kind NOT NULL,
    name       text NOT NULL,
    mime       text NOT NULL,
    ref        text NOT NULL,
    state      attachment_state NOT NULL,
    tries      integer NOT NULL DEFAULT 0,
    problem    text NOT NULL DEFAULT '',
    data       bytea
);
CREATE INDEX attachments_by_event ON attachments (event_id);
CREATE INDEX attachments_by_message ON attachments (message_id);
CREATE INDEX attachments_wanted ON attachments (id) WHERE state = 'wanted';

-- What adapters must remember, such as a sync token.
CREATE TABLE ledger (
    platform text NOT NULL,
    key      text NOT NULL,
    value    text NOT NULL,
    PRIMARY KEY (platform, key)
);

-- Slow work for the background queue.
CREATE TABLE errands (
    kind        text NOT NULL,
    subject     bigint NOT NULL,
    chat_id     bigint REFERENCES chats,   -- a terminal that runs by itself does only its own
    due_at      timestamptz NOT NULL,
    woken_until timestamptz,               -- a job has been queued; after this, it counts as lost
    failures    integer NOT NULL DEFAULT 0,
    PRIMARY KEY (kind, subject)
);
CREATE INDEX errands_due ON errands (due_at);

-- The finished steps of an unfinished turn.
CREATE TABLE journal (
    event_id bigint NOT NULL REFERENCES inbox ON DELETE CASCADE,
    step     integer NOT NULL,
    entry    jsonb NOT NULL,
    PRIMARY KEY (event_id, step)
);

-- A streamed preview that is a real message, until the reply takes its place.
CREATE TABLE previews (
    event_id    bigint PRIMARY KEY REFERENCES inbox ON DELETE CASCADE,
    platform_id text NOT NULL
);

CREATE TYPE outbox_state AS ENUM ('pending', 'sent', 'undeliverable', 'withheld');
CREATE TABLE outbox (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    conversation_id bigint NOT NULL REFERENCES conversations,
    message_id      bigint REFERENCES messages ON DELETE SET NULL,
    event_id        bigint,               -- what it answers; null when Bethink speaks first
    reply           jsonb,
    scope_ids       bigint[] NOT NULL,    -- what it may have drawn on, checked again at sending
    reply_to        text,
    replaces        text,                 -- the platform message that part one overwrites
    updates_id      bigint REFERENCES outbox ON DELETE SET NULL,   -- the card that it quietly rewrites
    state           outbox_state NOT NULL DEFAULT 'pending',
    created_at      timestamptz NOT NULL,
    CHECK ((state = 'pending') = (reply IS NOT NULL))
);
CREATE INDEX outbox_pending ON outbox (conversation_id, id) WHERE state = 'pending';
CREATE INDEX outbox_by_message ON outbox (message_id);

CREATE TYPE part_state AS ENUM ('pending', 'sent', 'unconfirmed', 'failed');
CREATE TABLE outbox_parts (
    outbox_id   bigint NOT NULL REFERENCES outbox ON DELETE CASCADE,
    number      integer NOT NULL,
    body        text,                     -- as its adapter rendered it
    state       part_state NOT NULL DEFAULT 'pending',
    tries       integer NOT NULL DEFAULT 0,
    doubts      integer NOT NULL DEFAULT 0,
    platform_id text,
    PRIMARY KEY (outbox_id, number),
    CHECK ((state = 'pending') = (body IS NOT NULL))
);
CREATE INDEX outbox_parts_by_platform_id ON outbox_parts (platform_id);

-- Reminders ------------------------------------------------------------------------------------

CREATE TYPE reminder_kind AS ENUM ('own', 'room', 'other', 'prompt');
CREATE TYPE reminder_state AS ENUM ('open', 'done', 'cancelled');
CREATE TABLE reminders (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope_id        bigint NOT NULL REFERENCES scopes,
    author_id       bigint NOT NULL REFERENCES accounts,
    origin          origin NOT NULL,
    for_id          bigint NOT NULL REFERENCES accounts,
    asked_in        bigint NOT NULL REFERENCES conversations,
    conversation_id bigint NOT NULL REFERENCES conversations,   -- where it rings
    kind            reminder_kind NOT NULL,
    text            text NOT NULL,
    quote           text NOT NULL,
    state           reminder_state NOT NULL,
    due_at          timestamptz,   -- its next regular time
    repeat          jsonb,
    zone            text,          -- only if one was named
    skipped         timestamptz[] NOT NULL,   -- single times of a repeat
    again_at        timestamptz,   -- a snooze, a nag, or one time that was moved
    nag_every       interval,
    nags_left       integer NOT NULL,
    next_at         timestamptz GENERATED ALWAYS AS (CASE WHEN state = 'open' THEN least(due_at, again_at) END) STORED,
    rang_at         timestamptz,
    version         integer NOT NULL DEFAULT 0,
    before          jsonb,         -- what an undo puts back
    created_at      timestamptz NOT NULL
);
CREATE INDEX reminders_due ON reminders (next_at) WHERE next_at IS NOT NULL;
CREATE INDEX reminders_by_scope ON reminders (scope_id, state);
CREATE INDEX reminders_by_author ON reminders (author_id) WHERE next_at IS NOT NULL;
CREATE INDEX reminders_from_others ON reminders (for_id) WHERE kind = 'other';

-- A request whose time has been asked for.
CREATE TABLE reminder_drafts (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    conversation_id bigint NOT NULL REFERENCES conversations,
    account_id      bigint NOT NULL REFERENCES accounts,
    message_id      bigint REFERENCES messages ON DELETE CASCADE,
    draft           jsonb NOT NULL,
    is_awaited      boolean NOT NULL DEFAULT true,
    asked_at        timestamptz NOT NULL,
    UNIQUE (conversation_id, account_id)
);

CREATE TABLE reminder_refusals (
    account_id bigint NOT NULL REFERENCES accounts,
    author_id  bigint NOT NULL REFERENCES accounts,
    PRIMARY KEY (account_id, author_id)
);

-- A reminder that has gone off and not yet arrived.
CREATE TABLE rings (
    reminder_id bigint PRIMARY KEY REFERENCES reminders ON DELETE CASCADE,
    due_at      timestamptz NOT NULL,
    outbox_id   bigint REFERENCES outbox,   -- null while it waits for a chat to go to
    tries       integer NOT NULL DEFAULT 0
);

-- Models ---------------------------------------------------------------------------------------

CREATE TYPE model_role AS ENUM ('reply', 'background', 'fallback', 'triage');
CREATE TABLE usage (
    account_id        bigint NOT NULL REFERENCES accounts,
    role              model_role NOT NULL,
    prompt_tokens     bigint NOT NULL,
    completion_tokens bigint NOT NULL,
    estimated         boolean NOT NULL,   -- the server gave no count
    at                timestamptz NOT NULL
);
CREATE INDEX usage_by_account ON usage (account_id, at);

-- Endpoints whose reasoning ends with a think tag that nothing opened.
CREATE TABLE unmarked_reasoners (
    endpoint text PRIMARY KEY,
    answers_without integer NOT NULL DEFAULT 0   -- since the last one that had such a tag
);

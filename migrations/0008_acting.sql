-- One of Bethink's messages that was written with outside text in view.
ALTER TABLE messages ADD is_tainted boolean NOT NULL DEFAULT false;

-- An event whose turn stopped to ask, and goes on from its journal.
ALTER TABLE inbox ADD is_resumed boolean NOT NULL DEFAULT false;

-- A turn that waits for its asker's word. It goes when its message or its card is forgotten.
CREATE TABLE approvals (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    event_id        bigint NOT NULL UNIQUE REFERENCES inbox ON DELETE CASCADE,
    message_id      bigint REFERENCES messages ON DELETE CASCADE,
    card_message_id bigint REFERENCES messages ON DELETE CASCADE,
    card_id         bigint REFERENCES outbox,
    journal         jsonb NOT NULL,
    scope_ids       bigint[] NOT NULL,   -- what its journal may hold
    by_critic       boolean NOT NULL,
    expires_at      timestamptz NOT NULL
);
CREATE INDEX approvals_by_message ON approvals (message_id);
CREATE INDEX approvals_by_card ON approvals (card_message_id);

-- The share of the critic's objections that proved right, as a moving average. Null until one has been tested.
ALTER TABLE install ADD critic_trust real;

-- What the owner has set. Anything else has its default.
CREATE TYPE permission AS ENUM ('allow', 'ask', 'deny');
CREATE TABLE tool_permissions (
    tool       text NOT NULL,
    role       person_role NOT NULL,
    permission permission NOT NULL,
    PRIMARY KEY (tool, role)
);

-- How calls went. It is read for everyone, so it holds nobody's words.
CREATE TYPE call_ending AS ENUM ('done', 'corrected', 'invalid', 'refused', 'failed', 'unknown');
CREATE TABLE tool_uses (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tool       text NOT NULL,
    message_id bigint REFERENCES messages ON DELETE SET NULL,
    ending     call_ending NOT NULL,
    fault      text NOT NULL,
    seconds    real NOT NULL,
    size       integer NOT NULL
);
CREATE INDEX tool_uses_by_tool ON tool_uses (tool, id);
CREATE INDEX tool_uses_by_message ON tool_uses (message_id);

CREATE TABLE tool_votes (
    account_id bigint NOT NULL REFERENCES accounts,
    tool       text NOT NULL,
    vote       real NOT NULL,
    at         timestamptz NOT NULL
);
CREATE INDEX tool_votes_by_account ON tool_votes (account_id, tool);

-- Trigger phrases for a tool that came with none.
CREATE TABLE tool_profiles (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tool        text NOT NULL UNIQUE,
    description text NOT NULL,
    triggers    text[]   -- null until the model has been asked
);

-- Tasks ----------------------------------------------------------------------------------------

CREATE TYPE task_state AS ENUM ('proposed', 'accepted', 'in_progress', 'paused', 'completed', 'cancelled', 'expired');
CREATE TYPE priority AS ENUM ('low', 'normal', 'high');
CREATE TABLE tasks (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope_id        bigint NOT NULL REFERENCES scopes,
    author_id       bigint NOT NULL REFERENCES accounts,
    conversation_id bigint NOT NULL REFERENCES conversations,
    goal            text NOT NULL,
    state           task_state NOT NULL DEFAULT 'proposed',
    priority        priority NOT NULL DEFAULT 'normal',
    note            text NOT NULL DEFAULT '',   -- why it is paused
    is_tainted      boolean NOT NULL,
    is_doubted      boolean NOT NULL DEFAULT false,   -- the critic paused it
    scope_ids       bigint[] NOT NULL,          -- what it may have drawn on
    cycle_left      integer NOT NULL DEFAULT 0, -- steps that it may take before it needs a new cycle
    event_id        bigint REFERENCES inbox ON DELETE SET NULL,   -- the step in hand
    card_id         bigint REFERENCES outbox ON DELETE SET NULL,
    created_at      timestamptz NOT NULL,
    expires_at      timestamptz NOT NULL
);
CREATE INDEX tasks_by_scope ON tasks (scope_id);
CREATE INDEX tasks_by_author ON tasks (author_id) WHERE state < 'completed';
CREATE INDEX tasks_by_event ON tasks (event_id);

CREATE TABLE task_steps (
    task_id bigint NOT NULL REFERENCES tasks ON DELETE CASCADE,
    number  integer NOT NULL,   -- in the order in which they run
    text    text NOT NULL,
    after   integer[] NOT NULL,
    result  text,
    tried   text NOT NULL DEFAULT '',   -- what earlier tries did
    PRIMARY KEY (task_id, number)
);

CREATE TABLE task_cycles (
    person_id bigint NOT NULL REFERENCES people ON DELETE CASCADE,
    at        timestamptz NOT NULL
);
CREATE INDEX task_cycles_by_person ON task_cycles (person_id, at);

CREATE TABLE focuses (
    account_id bigint PRIMARY KEY REFERENCES accounts,
    message_id bigint REFERENCES messages ON DELETE CASCADE,
    subject    text NOT NULL,
    ends_at    timestamptz NOT NULL,
    strays     integer NOT NULL DEFAULT 0   -- messages in a row that were about something else
);

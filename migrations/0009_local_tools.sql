-- A local tool that has, or once had, a schedule or a webhook. Its folder says everything else.
CREATE TABLE local_tools (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name            text NOT NULL UNIQUE,
    schedule        text,
    scheduled_since timestamptz NOT NULL,            -- intervals count from here
    ran_at          timestamptz,                     -- scheduled times up to this are spent
    is_running      boolean NOT NULL DEFAULT false,  -- still set when the next run is due, it was cut short
    is_failing      boolean NOT NULL DEFAULT false   -- and the owner has been told
);

-- Accepted requests. They stay, without their bodies, for as long as they could be replayed.
CREATE TABLE tool_webhooks (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tool_id      bigint NOT NULL REFERENCES local_tools,
    digest       bytea NOT NULL,
    body         bytea,                              -- null once its run has begun
    received_at  timestamptz NOT NULL,
    unique_until timestamptz NOT NULL
);
CREATE INDEX tool_webhooks_seen ON tool_webhooks (tool_id, digest);
CREATE INDEX tool_webhooks_recent ON tool_webhooks (tool_id, received_at);
CREATE INDEX tool_webhooks_waiting ON tool_webhooks (tool_id, id) WHERE body IS NOT NULL;

CREATE TYPE mode AS ENUM ('respond', 'act', 'clarify', 'acknowledge');

-- A cluster of self-contained questions.
CREATE TABLE reflexes (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope_id bigint NOT NULL REFERENCES scopes,
    embedder text NOT NULL,
    centre   halfvec NOT NULL,
    seen     integer NOT NULL,
    clean    integer NOT NULL,   -- questions in a row that needed neither recall nor a tool
    fired    integer NOT NULL DEFAULT 0,
    is_off   boolean NOT NULL DEFAULT false,
    seen_at  timestamptz NOT NULL
);
CREATE INDEX reflexes_by_scope ON reflexes (scope_id);

-- How a message was routed, and what was later thought of that.
CREATE TABLE decisions (
    message_id      bigint PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    conversation_id bigint NOT NULL REFERENCES conversations,
    account_id      bigint NOT NULL REFERENCES accounts,
    route           jsonb NOT NULL,   -- its signals, scores and margin
    is_doubtful     boolean NOT NULL,
    triage_mode     mode,
    reflex_id       bigint REFERENCES reflexes ON DELETE SET NULL,
    by_reflex       boolean NOT NULL DEFAULT false,
    topic_pressure  real,             -- null where the detector had no say
    began_topic     boolean NOT NULL,
    right_mode      mode,
    right_to_begin  boolean,
    reviewed_at     timestamptz,
    at              timestamptz NOT NULL
);
CREATE INDEX decisions_by_conversation ON decisions (conversation_id, message_id);
CREATE INDEX decisions_to_review ON decisions (at) WHERE is_doubtful AND reviewed_at IS NULL;
CREATE INDEX decisions_reviewed ON decisions (reviewed_at) WHERE reviewed_at IS NOT NULL;
CREATE INDEX decisions_by_reflex ON decisions (reflex_id) WHERE reflex_id IS NOT NULL;

-- What the router has learned: how far to trust itself and triage, and the regulator's adjustments.
ALTER TABLE install ADD trust jsonb NOT NULL DEFAULT '{}', ADD adjustments jsonb NOT NULL DEFAULT '{}',
                    ADD regulated_at timestamptz;

-- /new hides what came before. A topic that the detector began only sets it further back.
ALTER TABLE topics ADD is_detected boolean NOT NULL DEFAULT false;
ALTER TABLE conversations ADD drift bytea;

-- Whether the errand that attends to a person has read the event.
ALTER TABLE inbox ADD is_noticed boolean NOT NULL DEFAULT false;
CREATE INDEX inbox_unnoticed ON inbox (account_id, id) WHERE NOT is_noticed;

-- How Bethink stands with a person. It holds none of their words.
CREATE TYPE phase AS ENUM ('first_contact', 'surface', 'exploratory', 'connected', 'graduated');
CREATE TABLE rapports (
    person_id   bigint PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    is_welcomed boolean NOT NULL DEFAULT false,
    exchanges   integer NOT NULL DEFAULT 0,
    phase       phase NOT NULL DEFAULT 'first_contact',
    is_off      boolean NOT NULL DEFAULT false,
    pace        integer NOT NULL DEFAULT 0,   -- steps of "more" and "less"
    ignored     integer NOT NULL DEFAULT 0,   -- nudges in a row
    quiet_from  time,                         -- null for the default; equal for none
    quiet_until time,
    heard_at    timestamptz,
    persona     jsonb NOT NULL DEFAULT '{}',
    context     jsonb NOT NULL DEFAULT '{}'
);

-- An account that is linked or unlinked changes person. A wish not to be nudged goes with it,
-- and its nudges and tasks are looked at afresh.
CREATE FUNCTION carry_rapport() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO rapports AS r (person_id, is_welcomed, exchanges, phase, is_off, pace, quiet_from, quiet_until, persona)
    SELECT NEW.person_id, is_welcomed, exchanges, phase, is_off, pace, quiet_from, quiet_until, persona
    FROM rapports WHERE person_id = OLD.person_id
    ON CONFLICT (person_id) DO UPDATE SET
        is_off = r.is_off OR excluded.is_off, pace = least(r.pace, excluded.pace),
        phase = greatest(r.phase, excluded.phase), exchanges = greatest(r.exchanges, excluded.exchanges),
        quiet_from = coalesce(r.quiet_from, excluded.quiet_from),
        quiet_until = coalesce(r.quiet_until, excluded.quiet_until);
    INSERT INTO errands (kind, subject, due_at) VALUES ('attend', NEW.person_id, 'epoch'), ('tasks', NEW.person_id, 'epoch')
    ON CONFLICT (kind, subject) DO UPDATE SET due_at = 'epoch';
    RETURN NULL;
END $$;
CREATE TRIGGER accounts_carry_rapport AFTER UPDATE OF person_id ON accounts FOR EACH ROW
WHEN (OLD.person_id <> NEW.person_id) EXECUTE FUNCTION carry_rapport();

CREATE TABLE persona_changes (
    person_id bigint NOT NULL REFERENCES people ON DELETE CASCADE,
    cause     text NOT NULL,
    persona   jsonb NOT NULL,   -- afterwards
    at        timestamptz NOT NULL
);
CREATE INDEX persona_changes_by_person ON persona_changes (person_id, at);

CREATE TABLE context_events (
    person_id bigint NOT NULL REFERENCES people ON DELETE CASCADE,
    changes   jsonb NOT NULL,
    at        timestamptz NOT NULL
);
CREATE INDEX context_events_by_person ON context_events (person_id, at);

-- The last few locations that an account shared, and how often it has been at each of those or at a learned place.
CREATE TABLE sightings (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account_id bigint NOT NULL REFERENCES accounts,
    geohash    char(6) NOT NULL,
    at         timestamptz NOT NULL
);
CREATE INDEX sightings_by_account ON sightings (account_id, id);
CREATE TABLE places (
    account_id bigint NOT NULL REFERENCES accounts,
    geohash    char(6) NOT NULL,
    seen       integer NOT NULL,
    PRIMARY KEY (account_id, geohash)
);

-- A behavioural trait as numbers. It goes when the trait is forgotten.
CREATE TABLE habits (
    account_id bigint PRIMARY KEY REFERENCES accounts,
    memory_id  bigint NOT NULL REFERENCES memories ON DELETE CASCADE,
    hours      integer[] NOT NULL,
    weekdays   integer[] NOT NULL
);
CREATE INDEX habits_by_memory ON habits (memory_id);

CREATE TABLE briefs (
    account_id      bigint PRIMARY KEY REFERENCES accounts,
    conversation_id bigint NOT NULL REFERENCES conversations,
    time            time NOT NULL,
    done_on         date   -- by the person's calendar
);

-- Something that may be worth saying. Its words are in the memory or moment that it is about, and go with that.
CREATE TYPE nudge_kind AS ENUM (
    'event', 'birthday', 'commitment', 'moment', 'message', 'suggestion', 'check_in', 'plan', 'finding'
);
CREATE TYPE nudge_state AS ENUM ('waiting', 'queued', 'sent', 'dropped');
CREATE TYPE nudge_response AS ENUM ('replied', 'useful', 'less', 'stop', 'ignored', 'lost');
CREATE TABLE nudges (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account_id   bigint NOT NULL REFERENCES accounts,   -- whose memory it draws on
    kind         nudge_kind NOT NULL,
    key          bytea NOT NULL,                        -- the same for two that would say the same
    memory_id    bigint REFERENCES memories ON DELETE SET NULL,
    moment_id    bigint REFERENCES moments ON DELETE SET NULL,
    task_id      bigint REFERENCES tasks ON DELETE SET NULL,
    day          date,                                  -- of a follow-up, by the person's calendar
    time         time,
    not_before   timestamptz NOT NULL,
    state        nudge_state NOT NULL DEFAULT 'waiting',
    outbox_id    bigint REFERENCES outbox,
    sent_at      timestamptz,
    response     nudge_response,
    responded_at timestamptz
);
CREATE INDEX nudges_by_account ON nudges (account_id, state);
CREATE INDEX nudges_by_memory ON nudges (memory_id);
CREATE INDEX nudges_by_moment ON nudges (moment_id);
CREATE INDEX nudges_by_outbox ON nudges (outbox_id);

CREATE TABLE nudge_verdicts (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    nudge_id bigint NOT NULL REFERENCES nudges ON DELETE CASCADE,
    reason   text NOT NULL,
    at       timestamptz NOT NULL
);
CREATE INDEX nudge_verdicts_by_nudge ON nudge_verdicts (nudge_id, id);

-- The last memory that drift has seen, and when it last formed a thought.
ALTER TABLE scopes ADD drifted_id bigint NOT NULL DEFAULT 0, ADD drifted_at timestamptz;

-- The steps of a plan that a thought may propose.
CREATE TABLE thought_plans (
    memory_id bigint PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    steps     jsonb NOT NULL
);

CREATE TABLE curiosity_threads (
    memory_id  bigint PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    account_id bigint NOT NULL REFERENCES accounts,
    tries      integer NOT NULL DEFAULT 0,
    tried_at   timestamptz,
    is_open    boolean NOT NULL DEFAULT true
);
CREATE INDEX curiosity_threads_by_account ON curiosity_threads (account_id);

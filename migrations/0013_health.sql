-- What each running process says of its parts. It is rewritten every few seconds, so a crash may take it.
CREATE UNLOGGED TABLE pulses (
    process    uuid PRIMARY KEY,
    sound      text[] NOT NULL,   -- parts that have lately shown that they work
    late       text[] NOT NULL,   -- parts that it runs, and that have not
    expires_at timestamptz NOT NULL
);

-- Written by the statements that do the work, and only ever appended to there, so that no turn waits for another.
-- A row names no person, so neither pruning nor erasure touches it.
CREATE TABLE measurements (
    name  text NOT NULL,
    label text NOT NULL,
    value double precision NOT NULL
);

-- Measurements, once they have been added up.
CREATE TABLE totals (
    name  text NOT NULL,
    label text NOT NULL,
    bound double precision NOT NULL,   -- the least of the histogram's bounds that holds them
    count bigint NOT NULL,
    sum   double precision NOT NULL,
    PRIMARY KEY (name, label, bound)
);
INSERT INTO measurements
SELECT 'tokens_in', role::text, sum(prompt_tokens) FROM usage GROUP BY role
UNION ALL SELECT 'tokens_out', role::text, sum(completion_tokens) FROM usage GROUP BY role;

CREATE INDEX rings_by_outbox ON rings (outbox_id);

-- What is known of an event as it is set aside, while its journal and its files are still there to ask.
CREATE TYPE hindrance AS ENUM ('acted', 'files');
ALTER TABLE inbox ADD reopened_at timestamptz,   -- when its question was answered
                  ADD hindrance hindrance,       -- why it must not be run again
                  ADD was_searchable boolean NOT NULL DEFAULT false;
UPDATE inbox SET hindrance = 'acted' WHERE state = 'set_aside';
CREATE INDEX inbox_set_aside ON inbox (received_at) WHERE state = 'set_aside';

-- An undeliverable reply that was nothing but text, which the transcript holds word for word.
ALTER TABLE outbox ADD is_verbatim boolean NOT NULL DEFAULT false;
CREATE INDEX outbox_undeliverable ON outbox (created_at) WHERE state = 'undeliverable';

-- When it was first handed to the workers, however often the job has been queued since.
ALTER TABLE errands ADD woken_at timestamptz;

CREATE TYPE tool_setback AS ENUM ('blocked', 'schedule', 'webhook', 'in_doubt');
ALTER TABLE local_tools ADD setback tool_setback,                      -- how it last failed
                        ADD is_wanted boolean NOT NULL DEFAULT false;  -- the owner asked for one more run
UPDATE local_tools SET setback = 'in_doubt' WHERE is_failing;

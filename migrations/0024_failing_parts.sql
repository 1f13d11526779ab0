-- A model, a tool's server or a webhook whose latest use failed. Its next success removes the row.
CREATE TABLE part_failures (
    part    text PRIMARY KEY,
    problem text NOT NULL
);

-- For each part of the process that is in trouble, the cause and its remedy.
ALTER TABLE pulses ADD problems jsonb NOT NULL DEFAULT '{}';

ALTER TABLE install ADD settings_changed_at timestamptz;

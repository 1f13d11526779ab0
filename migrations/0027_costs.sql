ALTER TABLE usage
    ADD cached_tokens bigint NOT NULL DEFAULT 0,       -- those of the prompt that the server read from its cache
    ADD cost          double precision,                -- US dollars, where the price is known
    ADD is_unattended boolean NOT NULL DEFAULT false,
    ADD day           date;                            -- in the zone that its person had then
CREATE INDEX usage_by_time ON usage (at);

-- The last time that a person was told of each budget being used up. It is kept under their first account.
CREATE TABLE budget_notices (
    account_id bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    kind       text NOT NULL,
    amount     double precision NOT NULL,
    lifts_at   timestamptz NOT NULL,
    PRIMARY KEY (account_id, kind)
);

-- What the owner set from the dashboard or the API, written as the environment would have it.
CREATE TABLE stored_settings (
    name   text PRIMARY KEY,
    value  text,
    sealed text, -- A secret and the server that it is for, encrypted with a key that is never in this database.
    CHECK ((value IS NULL) <> (sealed IS NULL))
);

-- Raised by every change, so that each process can tell cheaply whether to read them again.
ALTER TABLE install ADD settings_version bigint NOT NULL DEFAULT 0;

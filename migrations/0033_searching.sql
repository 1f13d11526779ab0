-- Who has agreed that their searches' words go to whom.
CREATE TABLE search_consents (
    person_id   bigint NOT NULL REFERENCES people ON DELETE CASCADE,
    destination text NOT NULL,
    at          timestamptz NOT NULL,
    PRIMARY KEY (person_id, destination)
);

-- All the outside text that an answer was written from came from the open web.
ALTER TABLE messages ADD outside_is_public boolean NOT NULL DEFAULT false;

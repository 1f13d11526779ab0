-- A wish, such as for good luck, asks nothing. An event's question follows it as a second nudge with the same key.
ALTER TABLE nudges ADD is_wish boolean NOT NULL DEFAULT false;

-- Chosen with /language: a person's for their private chats, and a room's own.
ALTER TABLE people ADD language text;
ALTER TABLE chats ADD language text;

-- The languages of the latest messages whose language was clear, newest first.
ALTER TABLE chats ADD written_languages text[] NOT NULL DEFAULT '{}';

-- What a reply was written in. Its adapter adds words of its own, such as how to press a button.
ALTER TABLE outbox ADD locale text NOT NULL DEFAULT 'en';

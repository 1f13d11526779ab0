-- What an imported message is known by when it comes again, in the same file or in one that has grown.
ALTER TABLE messages ADD import_key bytea;
CREATE UNIQUE INDEX messages_by_import_key ON messages (scope_id, import_key) WHERE import_key IS NOT NULL;

-- Bethink asks before it looks up a question of its own.
ALTER TYPE nudge_kind ADD VALUE 'question';
ALTER TABLE curiosity_threads ADD COLUMN is_agreed boolean NOT NULL DEFAULT false;

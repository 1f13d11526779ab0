-- What Bethink says that is no answer, such as a pin's card. /pin passes over it.
ALTER TABLE messages ADD COLUMN is_aside boolean NOT NULL DEFAULT false;
UPDATE messages SET is_aside = true WHERE id IN (SELECT o.message_id FROM moments JOIN outbox o ON o.id = card_id);

-- The step that writes a task's whole answer from the results of the others.
ALTER TABLE task_steps ADD COLUMN sums_up boolean NOT NULL DEFAULT false;

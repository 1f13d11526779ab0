-- Only /new begins a topic. Those that a detector began join the one before them.
UPDATE messages m SET topic_id = (
    SELECT id FROM topics WHERE conversation_id = t.conversation_id AND NOT is_detected
    AND first_event_id <= t.first_event_id ORDER BY first_event_id DESC LIMIT 1
) FROM topics t WHERE t.id = m.topic_id AND t.is_detected;
DELETE FROM topics WHERE is_detected;
ALTER TABLE topics DROP is_detected;
ALTER TABLE conversations DROP drift;
ALTER TABLE decisions DROP topic_pressure, DROP began_topic, DROP right_to_begin;
UPDATE install SET adjustments = adjustments - 'topic';

-- What stands in a prompt for a topic's messages up to last_seq.
CREATE TABLE summaries (
    topic_id   bigint NOT NULL REFERENCES topics ON DELETE CASCADE,
    scope_id   bigint NOT NULL REFERENCES scopes,
    first_seq  bigint NOT NULL,    -- the first message that it was written from
    last_seq   bigint NOT NULL,
    text       text,               -- null until it is written again
    is_tainted boolean NOT NULL,
    is_early   boolean NOT NULL,   -- it is not used while its messages still fit
    PRIMARY KEY (topic_id, last_seq)
);
CREATE INDEX summaries_by_scope ON summaries (scope_id);

-- However a message is erased, edited or taken out of the history, no summary keeps what it said.
CREATE FUNCTION blank_summaries() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE summaries SET text = NULL
    WHERE topic_id = OLD.topic_id AND OLD.seq BETWEEN first_seq AND last_seq AND text IS NOT NULL;
    RETURN NULL;
END $$;
CREATE TRIGGER message_erased AFTER DELETE ON messages FOR EACH ROW
WHEN (OLD.topic_id IS NOT NULL AND OLD.import_key IS NULL) EXECUTE FUNCTION blank_summaries();
-- Bethink rewrites only its cards, and a summary need not follow each tick on a list.
CREATE TRIGGER message_changed AFTER UPDATE OF text, topic_id ON messages FOR EACH ROW
WHEN (OLD.topic_id IS NOT NULL AND (NEW.topic_id IS NULL OR (OLD.origin <> 'bethink' AND NEW.text <> OLD.text)))
EXECUTE FUNCTION blank_summaries();

-- The tools that a conversation has been offered, besides the everyday ones. They stay, so that its prompt stays cached.
ALTER TABLE topics ADD tools text[] NOT NULL DEFAULT '{}';

-- What outside tools returned for an answer. It is kept for a day, for the model to open.
CREATE TABLE tool_results (
    message_id bigint PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    text       text NOT NULL
);

-- The model's words above a card in one message. They stay when the card is brought up to date.
ALTER TABLE messages ADD lead text NOT NULL DEFAULT '';

-- Its steps are shown the conversation up to this message.
ALTER TABLE tasks ADD asked_in bigint REFERENCES messages ON DELETE SET NULL;
CREATE INDEX tasks_by_message ON tasks (asked_in) WHERE asked_in IS NOT NULL;

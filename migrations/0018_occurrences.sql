-- An occurrence of a reminder is known by the time that it was first set for, however often it is put off.

ALTER TABLE reminders
    ADD put_off     jsonb NOT NULL DEFAULT '[]',      -- occurrences that ring at another time; again_at is the earliest
    ADD rang_for    timestamptz,                      -- the occurrence that rang last
    ADD is_answered boolean NOT NULL DEFAULT false;   -- that ring was ticked off, put off or moved

UPDATE reminders SET rang_for = date_trunc('second', rang_at),
                     is_answered = coalesce(done_at >= rang_at, false) OR (again_at IS NOT NULL AND nag_every IS NULL)
WHERE rang_at IS NOT NULL;

DROP INDEX reminders_from_others;
CREATE INDEX reminders_for ON reminders (for_id) WHERE kind <> 'room';

-- What a ringing message shows. The row outlives its reminder, so that a message with none left is not sent.
CREATE TABLE shown_rings (
    message_id  bigint NOT NULL REFERENCES messages ON DELETE CASCADE,
    reminder_id bigint NOT NULL,
    occurrence  timestamptz NOT NULL,
    version     integer NOT NULL,
    PRIMARY KEY (message_id, reminder_id)
);

INSERT INTO shown_rings
SELECT o.message_id, r.id, r.rang_for, r.version
FROM rings g JOIN outbox o ON o.id = g.outbox_id JOIN reminders r ON r.id = g.reminder_id
WHERE o.message_id IS NOT NULL AND r.rang_for IS NOT NULL;

-- The latest time that the clock has shown. Runs that are dated months ahead were made by a clock that was wrong.
ALTER TABLE install ADD clock_seen_at timestamptz;
UPDATE install SET clock_seen_at = (
    SELECT max(at) FROM (SELECT rang_at FROM reminders UNION ALL SELECT ran_at FROM chores) runs (at)
    WHERE at > now() + interval '60 days'
);

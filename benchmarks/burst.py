"""100,000 reminders are stored, and 1,000 of them fall due in the same second."""

import time
from datetime import UTC, datetime, timedelta

from benchmarks.harness import Figure, database_of, fresh_install, people, seconds_to_answer
from tests.support.waiting import eventually

PEOPLE, STORED, DUE = 500, 100_000, 1000
COLUMNS = (
    "scope_id, author_id, origin, for_id, asked_in, conversation_id, kind, quote, state, skipped, nags_left, created_at"
)


def copy_reminders(database, copies, text, due_at="due_at + random() * interval '300 days'", **params):
    """Copy the one reminder that each person set in their chat."""
    database.execute(
        f"""
        INSERT INTO reminders ({COLUMNS}, text, due_at)
        SELECT {COLUMNS}, '{text} ' || copy, {due_at} FROM reminders, generate_series(1, {copies}) copy
        WHERE text = 'rest'
        """,
        params,
    )


def set_one_reminder_each(crowd):
    for user in crowd:
        user.says("remind me in 30 days to rest")
    for user in crowd:
        user.hears(patience=120)


def measure(_):
    with fresh_install() as program:
        crowd = people(program, PEOPLE)
        program.serve()
        set_one_reminder_each(crowd)
        seconds_to_answer(program.ada, "Why is the sky blue?")
        with database_of(program) as database:
            copy_reminders(database, (STORED - DUE) // PEOPLE - 1, "later")
            database.execute("ANALYZE")
            eventually(lambda: not database.execute("SELECT FROM errands WHERE due_at < now() + '20 s'").rowcount, 120)
            due_at, sent_before = datetime.now(UTC) + timedelta(seconds=3), len(program.telegram.sent)
            copy_reminders(database, DUE // PEOPLE, "now", "%(at)s", at=due_at)
            while database.execute("SELECT count(*) FROM shown_rings").fetchone()[0] < DUE:
                time.sleep(0.05)
            queued = (datetime.now(UTC) - due_at).total_seconds()
        replies = []
        for number in range(5):
            time.sleep(2)
            replies.append(seconds_to_answer(program.ada, f"What is {number} squared?"))

        def rung():
            return [sent for sent in program.telegram.sent[sent_before:] if sent.chat != program.ada.chat]

        def arrived():
            return sum(sent.text.count(": now ") for sent in rung())

        assert arrived() < DUE

        def all_arrived():
            time.sleep(0.5)
            return arrived() >= DUE

        eventually(all_arrived, 120)
        times, count = sorted(sent.at for sent in rung()), arrived()
    busiest = max(sum(at <= other < at + 1 for other in times) for at in times)
    yield Figure(f"seconds until all {DUE:,} are in the outbox", queued, at_most=2)
    yield Figure("reminders that arrived", count, at_least=DUE, at_most=DUE)
    yield Figure("messages sent a second, on average", len(times) / (times[-1] - times[0]))
    yield Figure("sent in the busiest second; Telegram takes 30", busiest, at_most=30)
    yield Figure("seconds for a reply meanwhile, worst of 5", max(replies))

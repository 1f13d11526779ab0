"""A terminal chat that is opened with other settings leaves the install's state alone."""

import psycopg
import pytest

from core.db import heartbeats, scheduled_jobs
from core.scheduler.tick import tick
from tests.support.waiting import eventually

pytestmark = pytest.mark.full_world


def rows(program, sql):
    with psycopg.connect(program.variables["DATABASE_URL"]) as connection:
        return connection.execute(sql).fetchall()


def test_the_code_index_and_the_schedule_stay(program):
    runtime = program.serve(BETHINK_CODE_SPECIALIST="true", BETHINK_EMBEDDING_MODEL="none")
    eventually(lambda: rows(program, "SELECT FROM vault_files"), 60)
    eventually(lambda: rows(program, "SELECT FROM errands WHERE kind = 'archive' AND due_at > now()"))
    runtime.terminate(), runtime.wait()
    state = "SELECT (SELECT id FROM vaults WHERE account_id IS NULL), due_at FROM errands WHERE kind = 'archive'"
    (notes := program.folder / "notes").mkdir()
    before = rows(program, state)
    done = program.run("chat", typed="Quasars\n", BETHINK_SCHEDULE__ARCHIVE="every 300d")
    assert done.stdout == "You said: Quasars\n"
    assert program.run("vault", "add", str(notes), BETHINK_SCHEDULE__ARCHIVE="every 300d").returncode == 0
    assert rows(program, state) == before
    assert rows(program, "SELECT FROM vault_files")


def test_a_terminal_moves_no_reminder_of_another_chat(world, ada):
    ada.asks("remind me every day at 8pm to stretch")
    world.start(roles=())
    before = world.rows("SELECT next_at FROM reminders")
    world.clock.advance(days=1)
    [(chat_id,)] = world.rows("SELECT id FROM chats")
    tick(world.runtime, only=chat_id + 1)
    assert world.rows("SELECT next_at FROM reminders") == before
    tick(world.runtime, only=chat_id)
    assert world.rows("SELECT next_at FROM reminders") > before


def test_a_terminal_takes_jobs_only_while_the_install_is_not_running(world, ada):
    ada.asks("Quasars")
    runtime = world.start(roles=()).runtime
    [(chat_id,)] = world.rows("SELECT id FROM chats")
    with runtime.database.transaction() as tx:
        scheduled_jobs.plan(tx, "embed", 999, world.clock.now(), chat_id)
    taken, signs = "errands WHERE subject = 999 AND woken_at IS NOT NULL", runtime.leases.heartbeats
    with signs.running(heartbeats.CLOCK), signs.running(heartbeats.WORKER):
        signs.beat(heartbeats.CLOCK), signs.beat(heartbeats.WORKER), signs.publish()
        tick(runtime, only=chat_id)
        assert not world.count(taken)
    eventually(lambda: tick(runtime, only=chat_id) or world.count(taken))

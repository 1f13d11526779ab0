"""Recording what was sent."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from core.chat import parts
from tests.support.waiting import eventually


def test_recording_a_send_cannot_deadlock_with_an_erasure(world, ada):
    ada.asks("Quasars")
    world.settle()
    [(outbox_id,)] = world.rows("SELECT id FROM outbox")
    attempt = SimpleNamespace(outbox_id=outbox_id, number=1, part=SimpleNamespace(place=SimpleNamespace(platform="x")))
    database = world.runtime.database

    def record():
        with database.transaction() as tx:
            parts.finish(tx, attempt, "sent", world.clock.now(), "7")

    with ThreadPoolExecutor() as threads:
        with database.transaction() as erasing:
            erasing.run("SELECT FROM outbox FOR UPDATE")
            recording = threads.submit(record)
            eventually(
                lambda: erasing.run(
                    "SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
                )
            )
            erasing.run("SELECT FROM outbox_parts FOR UPDATE NOWAIT")
        recording.result()

"""Work that has a time goes before bulk work, and people take turns."""

import threading
from datetime import timedelta
from types import SimpleNamespace

import pytest

from core.db import scheduled_jobs
from core.feature import Job
from core.features.registry import FEATURES
from core.llm.embedder import Embedder
from core.memory import index
from tests.core.features.tasks.test_tasks import proposed, step_of, working
from tests.support.waiting import eventually

pytestmark = pytest.mark.full_world


@pytest.fixture
def busy(stopped, monkeypatch):
    """Every thread for bulk work is taken, and more of it waits."""
    gate, begun = threading.Event(), []
    monkeypatch.setitem(FEATURES.jobs, "bulk", Job("bulk", lambda *_: begun.append(1) or (gate.wait() and None)))
    stopped.start()
    with stopped.runtime.database.transaction() as tx:
        for subject in range(6):
            scheduled_jobs.plan(tx, "bulk", subject, stopped.clock.now())
    eventually(lambda: len(begun) == stopped.runtime.settings.workers.background)
    yield stopped
    gate.set()


def test_a_brief_does_not_wait_for_bulk_work(busy):
    busy.ada.asks("remind me today at 18:00 to water the ferns"), busy.ada.asks("/brief 11:00")
    busy.clock.advance(minutes=46)
    assert "water the ferns" in busy.ada.hears().text


def test_a_tasks_step_does_not_wait_for_bulk_work(busy):
    busy.model.otherwise = working
    busy.ada.presses(proposed(busy.ada, busy.model), "Accept")
    eventually(lambda: any(step_of(asked) == "Conclude" for asked in busy.model.requests))


def test_one_chats_many_jobs_leave_room_for_anothers(stopped):
    stopped.start(["gateway", "worker"])
    stopped.ada.asks("/help"), stopped.bo.asks("/help")
    (crowded,), (quiet,) = stopped.rows("SELECT id FROM chats ORDER BY id")
    now = stopped.clock.now()
    with stopped.runtime.database.transaction() as tx:
        tx.run("DELETE FROM errands")
        for subject in range(300):
            scheduled_jobs.plan(tx, "bulk", subject, now - timedelta(minutes=5), crowded)
        scheduled_jobs.plan(tx, "bulk", 300, now, quiet)
        out = scheduled_jobs.claim_due(tx, now, now + timedelta(seconds=30), None)
        assert (len(out), 300 in [each.subject for each in out]) == (5, True)
        assert not scheduled_jobs.claim_due(tx, now, now + timedelta(seconds=30), None)
        scheduled_jobs.end(tx, next(each for each in out if each.subject != 300), None)
        assert len(scheduled_jobs.claim_due(tx, now, now + timedelta(seconds=30), None)) == 1


def test_a_long_file_is_embedded_a_stretch_at_a_time(stopped, monkeypatch):
    stopped.start(["gateway", "worker"])
    stopped.ada.sends_file("long.txt", b"A line about bees.\n" * 4000, "text/plain"), stopped.ada.hears()
    [(scope_id,)] = stopped.rows("SELECT DISTINCT scope_id FROM memories")
    moments = iter([0, 0, 3])
    monkeypatch.setattr(index, "time", SimpleNamespace(monotonic=lambda: next(moments)))
    assert index.embed_some(stopped.runtime.database, Embedder(stopped.runtime.settings), scope_id)
    assert 0 < stopped.count("memories WHERE embedder IS NOT NULL") < stopped.count("memories")

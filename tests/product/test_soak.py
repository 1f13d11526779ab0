"""The soak of docs/develop/faults.md in brief: the same fleet and checker, and every fault once."""

import pytest

from benchmarks.soak.run import play
from benchmarks.soak.script import Size, write_script

SHORT = Size(messages=80, reminders=20, people=12, seconds=15, rounds=1, outage=2, pause=2, longest_delay=6)


@pytest.mark.timeout(900)
def test_nothing_is_lost_swapped_doubled_or_leaked_while_everything_fails(tmp_path):
    script = write_script(SHORT, seed=1)
    outcome = play(script, 1, tmp_path)
    assert not outcome.problems
    assert len(outcome.record.faults) == len(script.faults)
    assert any(outcome.injected.values())
    assert outcome.verdict.secrets_recalled

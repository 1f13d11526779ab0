"""Runs the model's Python in Monty, an interpreter with no way to the network, the disk or the environment."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from threading import BoundedSemaphore

from core.config.tuning import CalculateTuning
from core.features.calculate import decimal_statistics

_MOST_PRINTED = 1_000_000  # bytes
_TIME_TO_HAND_IN = 30  # seconds

_slots = BoundedSemaphore(2)


@dataclass(frozen=True)
class Run:
    printed: str
    value: object = None
    """Of the last expression."""
    error: str = ""


def run(
    code: str,
    inputs: dict[str, object],
    functions: Mapping[str, Callable[..., object]],
    now: datetime,
    tuning: CalculateTuning,
) -> Run:
    """Run code in a process of its own. Beside `inputs` it can reach only `functions`, which run here."""
    from pydantic_monty import CollectString, Monty, MontyError, MontyRuntimeError, MontySyntaxError

    printed = CollectString(_MOST_PRINTED)
    with (
        _slots,
        Monty(max_processes=1, request_timeout=tuning.time + _TIME_TO_HAND_IN) as pool,
        pool.checkout(
            limits={"max_feed_duration_secs": tuning.time, "max_memory": tuning.memory, "max_suspensions": 100},
            os_policy={"datetime": now, "sleep": "zero"},
        ) as session,
    ):
        try:
            if "statistics" in code:
                session.feed_run(decimal_statistics.PRELUDE)
                code = decimal_statistics.rebind_imports(code)
            value = session.feed_run(code, inputs=inputs, external_lookup=dict(functions), print_callback=printed)
        except (MontyRuntimeError, MontySyntaxError) as error:
            return Run(printed.output, error=error.display())
        except MontyError as error:
            return Run(printed.output, error=str(error))
    return Run(printed.output, value)

"""How long one step of a sync may hold up all the others."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from bots.common.adapter import InDoubt, RateLimited, SendError, Unreachable
from bots.matrix.client import SignedOut
from bots.matrix.session import Session
from core.base.clock import backoff
from core.db.database import Outage

log = logging.getLogger(__name__)

Result = TypeVar("Result")

_MAX_FAILURES = 6


async def with_retries(session: Session, step: Callable[[], Awaitable[Result]]) -> Result | None:
    """Run a step, waiting out the network and the database.

    A step that keeps failing while both are up is given up, with None.
    """
    tuning = session.context.settings.delivery
    tries = failures = 0
    while failures < _MAX_FAILURES:
        tries += 1
        wait = backoff(tuning.retry, tuning.retry_longest, tries)
        try:
            return await step()
        except SignedOut:
            raise
        except RateLimited as rate_limit:
            wait = rate_limit.seconds
        except Outage as error:
            log.warning("matrix.waiting_for_database %s", error)
        except (Unreachable, InDoubt) as error:
            log.warning("matrix.step_failed %s", error)
            if await session.client.is_up():
                failures += 1
        except Exception as error:
            log.error("matrix.step_skipped %r", error, exc_info=not isinstance(error, SendError))
            return None
        await asyncio.sleep(wait)
    log.error("matrix.step_skipped it failed %d times", failures)
    return None

"""The owner's counts, and failed work. Neither holds anybody's text."""

from datetime import datetime
from typing import Annotated

from fastapi import HTTPException, Path
from pydantic import Field

from core.features.health import counts, failures, retrying
from core.features.health.counts import Counts
from web.api.schemas import ResponseBody, Storable, api_router
from web.callers import Owner

router = api_router("Health", "/admin")

FailureId = Annotated[str, Path(max_length=100, pattern=r"^[a-z]+-[0-9]+(-[a-z_]+)?$"), Storable]


class Failure(ResponseBody):
    id: str
    kind: failures.Kind
    what: str = Field(description="The kind of event or job, or the tool's name.")
    platform: str | None
    at: datetime | None = Field(description="When the event came, or the reply was written.")
    tries: int | None = Field(description="Of a job: its failures in a row.")
    obstacle: str | None = Field(description="Why it cannot be retried. Null if it can.")


@router.get("/counts")
def read_counts(caller: Owner) -> Counts:
    """Count what the install holds and has done, for everyone together."""
    with caller.runtime.database.transaction() as tx:
        return counts.everything(tx)


@router.get("/failures")
def list_failures(caller: Owner) -> list[Failure]:
    """List jobs and tools that are failing now, then recent events that were set aside and undeliverable replies."""
    runtime = caller.runtime
    with runtime.database.transaction() as tx:
        return [Failure.model_validate(each) for each in failures.latest(tx, runtime.clock.now())]


@router.post("/failures/{id}/retry", status_code=202)
def retry_failure(caller: Owner, id: FailureId) -> Failure:
    """Run failed work once more. The answer is 409 if it has an obstacle."""
    try:
        with caller.runtime.database.transaction() as tx:
            return Failure.model_validate(retrying.retry(tx, caller.runtime, id))
    except retrying.NotFailing as error:
        raise HTTPException(404, str(error)) from None
    except retrying.NoRetry as error:
        raise HTTPException(409, str(error)) from None

"""The owner's page of readiness, failed work and counts."""

from fastapi import Response

from core.features.health import readiness
from web.dashboard.sessions import OwnerVisitor, page_router
from web.features.health import api
from web.features.health.api import FailureId

router = page_router("/health")


@router.get("")
def show_health(visitor: OwnerVisitor) -> Response:
    caller = visitor.caller
    return visitor.page(
        "health/health.html",
        checks=readiness.check(caller.runtime),
        failures=api.list_failures(caller),
        counts=api.read_counts(caller),
    )


@router.post("/failures/{id}/retry")
def retry_failure(visitor: OwnerVisitor, id: FailureId) -> Response:
    api.retry_failure(visitor.caller, id)
    return visitor.redirect("/health", "It is being tried again.")

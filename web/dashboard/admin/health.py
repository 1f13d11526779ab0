"""The owner's page of readiness, failed work and counts."""

from fastapi import Response

from core.features.health import readiness
from web.api.admin import health
from web.api.admin.health import FailureId
from web.dashboard.sessions import OwnerVisitor, pages

router = pages("/health")


@router.get("")
def overview(visitor: OwnerVisitor) -> Response:
    caller = visitor.caller
    return visitor.page(
        "health.html",
        checks=readiness.check(caller.runtime),
        failures=health.list_failures(caller),
        counts=health.read_counts(caller),
    )


@router.post("/failures/{id}/retry")
def retry(visitor: OwnerVisitor, id: FailureId) -> Response:
    health.retry_failure(visitor.caller, id)
    return visitor.go("/health", "It is being tried again.")

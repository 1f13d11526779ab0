"""The routes that machines watch: readiness, which is open, and the metrics, which are the owner's."""

from fastapi import APIRouter, Depends, Response
from fastapi.security import HTTPBearer
from pydantic import BaseModel

from core.db.runtime import Runtime
from core.features.health.readiness import State
from web.callers import Owner
from web.errors import Problem
from web.features.health.metrics import CONTENT_TYPE, scrape
from web.features.health.probe import Probe


class Readiness(BaseModel):
    ready: bool
    parts: dict[str, State]


def routes(runtime: Runtime) -> APIRouter:
    router = APIRouter(tags=["Monitoring"])
    probe = Probe(runtime)

    @router.get("/ready", responses={503: {"model": Readiness, "description": "A part is not doing its job."}})
    async def ready(response: Response) -> Readiness:
        """Say whether the servers, the clock, the workers and each platform are at work, wherever they run."""
        parts = {check.part: check.state for check in await probe.checks()}
        is_ready = all(state == "ok" for state in parts.values())
        response.status_code = 200 if is_ready else 503
        return Readiness(ready=is_ready, parts=parts)

    @router.get(
        "/metrics",
        response_class=Response,
        responses={200: {"content": {"text/plain": {}}}, "4XX": {"model": Problem, "description": "Refused."}},
        dependencies=[Depends(HTTPBearer(auto_error=False))],
    )
    def metrics(_: Owner) -> Response:
        """Return the metrics for Prometheus. It needs the owner's key."""
        return Response(scrape(runtime), media_type=CONTENT_TYPE)

    return router

"""The API's reference, written from its OpenAPI description. It needs no key, and loads nothing from elsewhere."""

from collections import defaultdict
from typing import Any

from fastapi import APIRouter, Request, Response

from web.dashboard.rendering import render

router = APIRouter(include_in_schema=False)


@router.get("/docs")
def show_reference(request: Request) -> Response:
    described = request.app.openapi()
    tagged: dict[str, list[tuple[str, str, Any]]] = defaultdict(list)
    for path, operations in described["paths"].items():
        for method, operation in operations.items():
            tagged[operation.get("tags", ["Other"])[0]].append((method.upper(), path, operation))
    return render("reference.html", tagged=tagged, shapes=described["components"]["schemas"])

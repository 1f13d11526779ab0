"""The page of a vault's notes and tags."""

from fastapi import Response

from web.api.schemas import Filter
from web.dashboard.sessions import Visitor, page_router
from web.features.vault import api

router = page_router()


@router.get("/vault")
def show_vault(visitor: Visitor, tag: Filter = "") -> Response:
    caller = visitor.caller
    return visitor.page("vault/vault.html", tags=api.list_tags(caller), notes=api.list_notes(caller, tag), tag=tag)

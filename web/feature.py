"""How a feature declares its routes, pages and menu entries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter

from core.db.runtime import Runtime

Section = Literal["top", "keeping", "knowing", "person", "install"]


@dataclass(frozen=True)
class MenuEntry:
    section: Section
    """Only the owner is shown "install"."""
    path: str
    """Under /dashboard."""
    label: str


@dataclass(frozen=True, kw_only=True)
class WebFeature:
    """What is served for the feature of this name in `core`, as long as the runtime has that feature.

    Each route checks for itself who may call it. The tests hold it to the field that it is listed in.
    """

    name: str
    api: Sequence[APIRouter] = ()
    owner_api: Sequence[APIRouter] = ()
    pages: Sequence[APIRouter] = ()
    owner_pages: Sequence[APIRouter] = ()
    other_routes: Sequence[Callable[[Runtime], APIRouter]] = ()
    """Outside /v1 and /dashboard. Each is made once for a server."""
    menu: Sequence[MenuEntry] = ()

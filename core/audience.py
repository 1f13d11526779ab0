"""What may be read where. Stores take an audience and filter by it in SQL."""

from dataclasses import dataclass
from typing import Literal

from core.ids import ScopeId

Origin = Literal["member", "bethink", "outside"]


@dataclass(frozen=True)
class Audience:
    own: ScopeId
    """Where what is said here is stored."""
    readable: tuple[ScopeId, ...]

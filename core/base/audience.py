"""What may be read where. Stores take an audience and filter by it in SQL."""

from dataclasses import dataclass
from typing import Literal

from core.base.ids import ScopeId

Origin = Literal["member", "bethink", "outside"]


@dataclass(frozen=True)
class Audience:
    own: ScopeId
    """Where what is said here is stored."""
    readable: tuple[ScopeId, ...]
    rooms: tuple[ScopeId, ...] = ()
    """The rooms that a private chat's person is in now. It may use their lists, and nothing else of theirs."""

    @property
    def with_rooms(self) -> tuple[ScopeId, ...]:
        return self.readable + self.rooms

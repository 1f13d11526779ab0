"""A public service that answers a GET with JSON."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import httpx2
from pydantic import BaseModel, ValidationError

from core.agent.tools import Unavailable
from core.net import transfer
from core.net.deadline import Deadline

Shape = TypeVar("Shape", bound=BaseModel)

_LARGEST = 2_000_000  # bytes


@dataclass(frozen=True)
class Service:
    name: str
    url: str
    remedy: str
    """For when it refuses."""

    def get(
        self,
        shape: type[Shape],
        query: Mapping[str, str | float],
        seconds: float,
        headers: Mapping[str, str] | None = None,
    ) -> Shape:
        url = httpx2.URL(self.url).copy_merge_params(query)
        request = httpx2.Request("GET", url, headers={"Accept": "application/json", **(headers or {})})
        try:
            with Deadline(seconds) as deadline:
                answer = transfer.send(request, deadline, _LARGEST)
        except transfer.Failed as failure:
            raise Unavailable(f"{self.name} {failure}.") from None
        if answer.status != 200:
            raise Unavailable(f"{self.name} answered {answer.status_line}. {self.remedy}")
        try:
            return shape.model_validate_json(answer.body)
        except ValidationError:
            raise Unavailable(f"{self.name}'s answer is not in its usual form.") from None

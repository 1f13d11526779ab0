"""tool.toml. It is public for good: a key may be added, but never removed or given another meaning."""

import shlex
import tomllib
from functools import cached_property, lru_cache
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from core.agent.arguments import BadSchema, Parameters
from core.base.text import decode
from core.llm.types import Json

Word = Annotated[str, Field(pattern=r"^[^\x00]*$")]


class InvalidManifest(Exception):
    """What is wrong with a tool's files, as a clause."""


def _words(command: object) -> object:
    return shlex.split(command) if isinstance(command, str) else command


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)

    description: Annotated[Word, Field(min_length=1, max_length=1024)]
    command: Annotated[tuple[Word, ...], BeforeValidator(_words), Field(min_length=1)]
    parameters: Json = {}
    triggers: tuple[Word, ...] = ()
    on_demand: bool = True
    schedule: Word | None = None
    webhook: Literal["signature", "token"] | None = None
    read_only: bool = False
    shared: bool = False
    network: bool = False
    dialogue: bool = False
    secrets: tuple[str, ...] = ()
    timeout: float | None = Field(default=None, gt=0)
    memory: int | None = Field(default=None, ge=16, le=2**20)

    @cached_property
    def takes(self) -> Parameters:
        return Parameters(self.parameters)

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        if not (self.on_demand or self.schedule or self.webhook):
            raise ValueError("on_demand = false needs a schedule or a webhook")
        try:
            _ = self.takes
        except BadSchema as fault:
            raise ValueError(f"parameters {fault}") from None
        return self


@lru_cache(maxsize=512)
def parse(raw: bytes) -> Manifest:
    try:
        return Manifest.model_validate(tomllib.loads(decode(raw)))
    except tomllib.TOMLDecodeError as error:
        raise InvalidManifest(f"tool.toml is not valid TOML: {error}") from None
    except ValidationError as error:
        issue = error.errors()[0]
        problem = "is not a key" if issue["type"] == "extra_forbidden" else issue["msg"].removeprefix("Value error, ")
        key = f"{issue['loc'][0]}{' ' if issue['type'] == 'extra_forbidden' else ': '}" if issue["loc"] else ""
        raise InvalidManifest(f"in tool.toml, {key}{problem}") from None

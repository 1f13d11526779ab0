"""Reads mcp.json, in the format that other MCP clients use."""

import json
import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator

from core.base.text import decode, one_line, storable
from core.llm.structured import describe

_LOOPBACK = re.compile(r"https?://(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(/|$)", re.IGNORECASE)
_SECRET_NAME = re.compile(r"key|token|secret|pass|auth|credential|cookie", re.IGNORECASE)


def _http_url(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/]\S*", url):
        raise ValueError("must be an address that starts with http:// or https://")
    return url


class Entry(BaseModel):
    """Other clients add keys of their own, so unknown ones are ignored."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, hide_input_in_errors=True)

    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    cwd: str = ""
    url: Annotated[str, AfterValidator(_http_url)] = ""
    headers: dict[str, str] = {}
    type: Literal["stdio", "http", "streamable-http", "streamableHttp", "sse"] | None = None
    shared: bool = False
    disabled: bool = False

    @model_validator(mode="after")
    def _has_one_way_in(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("needs either a command or a url")
        if not all(re.fullmatch(r"[!-~]+ ([!-~]([ -~]*[!-~])?)?", " ".join(pair)) for pair in self.headers.items()):
            raise ValueError("a header has a stray space, a line break or a character outside ASCII")
        return self

    @property
    def is_remote(self) -> bool:
        return bool(self.url) and not _LOOPBACK.match(self.url)

    @property
    def secrets(self) -> list[str]:
        """With the last word of each, for "Bearer TOKEN"."""
        values = [value for name, value in (self.env | self.headers).items() if _SECRET_NAME.search(name)]
        return values + [value.rpartition(" ")[2] for value in values]


@dataclass(frozen=True)
class Config:
    entries: dict[str, Entry] = field(default_factory=dict)
    problems: tuple[str, ...] = ()
    is_readable: bool = True


def read(home: Path, *, with_disabled: bool = False) -> Config:
    path = home / "mcp.json"
    try:
        return _parse(path, path.read_bytes(), with_disabled=with_disabled)
    except FileNotFoundError:
        return Config()
    except OSError as error:
        return _unreadable(f"Cannot read {path} ({error.strerror}).")


def _unreadable(problem: str) -> Config:
    return Config(problems=(problem,), is_readable=False)


@lru_cache(maxsize=4)
def _parse(path: Path, raw: bytes, *, with_disabled: bool) -> Config:
    try:
        document = json.loads(decode(raw).strip() or '{"mcpServers": {}}')
    except json.JSONDecodeError as error:
        return _unreadable(f"{path} is not valid JSON: {error.msg}, on line {error.lineno}.")
    except (ValueError, RecursionError):
        return _unreadable(f"{path} is not valid JSON.")
    listed = document.get("mcpServers") if isinstance(document, dict) else None
    if not isinstance(listed, dict):
        return _unreadable(f'{path} must look like {{"mcpServers": {{"NAME": {{"command": "..."}}}}}}.')
    entries = {}
    problems = []
    for name, written in listed.items():
        if isinstance(written, dict) and written.get("disabled") is True and not with_disabled:
            continue  # It need not be complete.
        try:
            if not (entry := Entry.model_validate(written)).disabled or with_disabled:
                entries[storable(name)] = entry
        except ValidationError as error:
            fault = describe(error).replace("Value error, ", "").removeprefix("JSON: ")
            problems.append(f"MCP server {one_line(storable(name), 64)} is set up wrongly ({fault}). Correct {path}.")
    return Config(entries, tuple(problems))

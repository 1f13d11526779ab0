"""Which of the data folder's files hold credentials, and what can be kept of them in the clear."""

import json
import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import tomlkit

from cli import config
from core.base.errors import Fault
from core.base.text import decode
from core.config.settings import Settings
from core.features.local_tools.registry import SECRETS
from core.features.mcp import config as mcp
from core.llm.targets import OPENAI

_CREDENTIAL_FILES = ("config.toml", "secret.key", "recovery.key", "mcp.json", SECRETS)
_MAY_BE_SECRET = re.compile(r"://[^/]*@|[=?]|key|token|secret|pass|auth|(?=[a-z_-]*\d)[\w-]{16,}", re.IGNORECASE)


@dataclass
class SecretFreeCopy:
    """What a restore has without the recovery key."""

    files: dict[str, str] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    """Each thing to enter again."""


def login_folders(settings: Settings) -> list[str]:
    """Return the names of the folders in which platforms keep a login."""
    return [platform.name for platform in settings.platforms if platform.stored_login]


def holds_credentials(settings: Settings, name: str) -> bool:
    """Return whether a name at the top of the data folder holds credentials.

    Copies that people and their editors make count too.
    """
    return name in login_folders(settings) or name.startswith(".env") or any(file in name for file in _CREDENTIAL_FILES)


def secret_free_copy(settings: Settings) -> SecretFreeCopy:
    copy = SecretFreeCopy()
    _add_settings(copy, config.file_in(settings.home))
    _add_mcp_servers(copy, settings.home)
    _add_tool_secrets(copy, settings.home / SECRETS)
    for platform in settings.platforms:
        if platform.stored_login and (settings.home / platform.name).exists():
            copy.missing.append(platform.stored_login)
    return copy


def _add_settings(copy: SecretFreeCopy, file: Path) -> None:
    """Add `config.toml` without its secrets. Comments are left out, as they often hold an old key."""
    if not (written := config.written_in(file)):
        return
    secret = [
        name for name, value in written.items() if config.schema().is_secret(name) or re.search("://[^/]*@", str(value))
    ]
    plain = {name: value for name, value in written.items() if name not in secret}
    if "openai_api_key" in secret and "openai_base_url" not in written:
        plain["openai_base_url"] = OPENAI  # The key implied it, and without either the install would not start.
    copy.files[file.name] = tomlkit.dumps(plain)
    copy.missing += [config.variable(name) for name in secret if name not in ("database_url", "redis_url")]


def _add_mcp_servers(copy: SecretFreeCopy, home: Path) -> None:
    servers = {}
    for name, entry in mcp.read(home, with_disabled=True).entries.items():
        blanked = entry.model_copy(
            update={
                "command": _blanked(entry.command),
                "args": _blanked_arguments(entry.args),
                "env": dict.fromkeys(entry.env, ""),
                "url": _blanked(entry.url),
                "headers": dict.fromkeys(entry.headers, ""),
            }
        )
        if blanked != entry:
            blanked = blanked.model_copy(update={"disabled": True})
            copy.missing.append(f'The blanks of the MCP server {name} in mcp.json, and then remove its "disabled"')
        servers[name] = blanked.model_dump(exclude_defaults=True)
    if servers:
        copy.files["mcp.json"] = json.dumps({"mcpServers": servers}, indent=2)


def _blanked(text: str) -> str:
    return "" if _MAY_BE_SECRET.search(text) else text


def _blanked_arguments(arguments: tuple[str, ...]) -> tuple[str, ...]:
    """Blank every argument from the first that may be secret, since nothing says which are."""
    first = next((at for at, argument in enumerate(arguments) if not _blanked(argument)), len(arguments))
    return (*arguments[:first], *[""] * (len(arguments) - first))


def _add_tool_secrets(copy: SecretFreeCopy, file: Path) -> None:
    if not file.exists():
        return
    tools = "all"
    with suppress(OSError, Fault, tomllib.TOMLDecodeError):
        tools = ", ".join(tomllib.loads(decode(file.read_bytes())))
    if tools:
        copy.missing.append(f"The secrets of local tools in {SECRETS}: {tools}")

"""The types of settings' values, each with the check that makes it valid."""

import ipaddress
import re
import shlex
from contextlib import suppress
from email.errors import MessageError
from email.policy import SMTP
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import tzlocal
from pydantic import AfterValidator, BeforeValidator, SecretStr

from core.base.i18n import LANGUAGES


def _check_http_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"\s", url):
        raise ValueError("must be an address that starts with http:// or https://")
    return url.rstrip("/")


def matching(pattern: str, problem: str) -> AfterValidator:
    """Return a validator that refuses a secret, with `problem`, unless all of it matches."""

    def check(secret: SecretStr) -> SecretStr:
        if not re.fullmatch(pattern, secret.get_secret_value()):
            raise ValueError(problem)
        return secret

    return AfterValidator(check)


def split_list(value: object, what: str) -> tuple[str, ...]:
    """Return the entries of a list, or of a text with commas. `what` describes them in the error."""
    entries = value.split(",") if isinstance(value, str) else value
    if not isinstance(entries, list | tuple):
        raise ValueError(f"must list {what}")
    return tuple(filter(None, (str(entry).strip() for entry in entries)))


def _parse_hosts(value: object) -> object:
    hosts = tuple(host.lower().removesuffix(".") for host in split_list(value, "hosts or networks, such as 10.0.0.0/8"))
    for host in hosts:
        try:
            ipaddress.ip_network(host, strict=False)
        except ValueError:
            if not re.fullmatch(r"([a-z0-9_-]+\.)*[a-z][a-z0-9_-]*", host):
                raise ValueError("must list hosts or networks with no port, such as wiki.lan or 10.0.0.0/8") from None
    return hosts


def _parse_folders(value: object) -> object:
    folders = split_list(value, "folders, such as ~/Documents")
    for folder in folders:
        if not folder.startswith(("/", "~/")) or "\0" in folder:
            raise ValueError(f"has {folder!r}, which is not a full path such as /srv/shared or ~/Documents")
    return tuple(Path(folder).expanduser() for folder in folders)


def _parse_commands(value: object) -> object:
    """Return the allowed command lines.

    A bare comma does not separate them, or `ps -o pid,time` would allow `time`.
    """
    if isinstance(value, str):
        value = re.findall(r"""(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?!,(?:\s|$)).)+""", value)
        value = [entry.removeprefix(",") for entry in value]
    commands = split_list(value, "commands, such as uptime")
    for number, command in enumerate(commands, 1):
        try:
            program, *rest = shlex.split(command)
        except ValueError:
            raise ValueError(f"has an unclosed quote in entry {number}") from None
        if "," in program:
            raise ValueError("must separate commands with a comma and a space")
        if program in ("", "...") or "..." in rest[:-1] or ("/" in program and not program.startswith("/")):
            raise ValueError(f"needs a program's name or full path first in entry {number}, and ... only at the end")
        unquoted_arguments = set(rest) & set(command.split())
        if unquoted_arguments & {"|", "||", "&&", ";", ">", ">>", "<"}:
            raise ValueError(f"has shell syntax in entry {number}, but there is no shell: put it in a script")
    return commands


def _check_email_sender(sender: str) -> str:
    try:
        header = SMTP.header_factory("From", sender)
        (address,) = header.addresses
        valid = address.domain and address.addr_spec.isascii() and sender.isprintable() and not header.defects
    except (ValueError, IndexError, AttributeError, MessageError):
        valid = False
    if not valid:
        raise ValueError("must look like ada@example.org or Ada <ada@example.org>")
    return sender


def _server_url(schemes: str, example: str) -> AfterValidator:
    """Return a validator for a secret URL whose scheme matches the pattern `schemes`."""

    def check(secret: SecretStr) -> SecretStr:
        url = secret.get_secret_value()
        try:
            parts = urlsplit(url)
            valid = re.fullmatch(rf"{schemes}://\S+", url) and (parts.hostname or "").encode("idna") and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise ValueError(f"must look like {example}, with any / # ? @ or % in the login percent-encoded")
        return secret

    return AfterValidator(check)


def _parse_zone(name: object) -> ZoneInfo:
    try:
        return ZoneInfo(str(name))
    except (KeyError, ValueError, OSError):
        raise ValueError(f"is {name!r}, which is not an IANA time zone such as Europe/Berlin") from None


def _parse_language(tag: object) -> str:
    language, _, territory = str(tag).replace("-", "_").partition("_")
    if language.lower() not in LANGUAGES or not re.fullmatch("([A-Za-z]{2})?", territory):
        raise ValueError(f"is {tag!r}, which is none of {', '.join(LANGUAGES)}, with or without a country as in en-US")
    return f"{language.lower()}_{territory.upper()}".rstrip("_")


def host_zone() -> ZoneInfo:
    try:
        return ZoneInfo(tzlocal.get_localzone_name() or "UTC")
    except (KeyError, ValueError, OSError):
        return ZoneInfo("UTC")


Url = Annotated[str, AfterValidator(_check_http_url)]
Key = Annotated[SecretStr, matching(r"[!-~]+", "has a space or a character that no key has; copy it again")]
# Client libraries quote a password that they cannot parse, so none may reach them.
_PASSWORD_IS_ENCODED = matching(
    r"(?!.*%(?![0-9A-Fa-f]{2}))\w+://([^/?#@\[\]]*@)?[^@]*",
    "has a password that is not percent-encoded: write / as %2F, # as %23, @ as %40 and % as %25",
)
DatabaseUrl = Annotated[
    SecretStr,
    matching(r"postgres(ql)?://\S*", "must look like postgresql://user:password@host/database"),
    _PASSWORD_IS_ENCODED,
]
RedisUrl = Annotated[
    SecretStr, matching(r"(rediss?|unix)://\S+", "must look like redis://host:6379/0"), _PASSWORD_IS_ENCODED
]
SearchUrl = Annotated[SecretStr, _server_url("https?", "http://localhost:8080"), _PASSWORD_IS_ENCODED]
SmtpUrl = Annotated[SecretStr, _server_url("smtps?", "smtp://user:password@host:587"), _PASSWORD_IS_ENCODED]
CalendarUrl = Annotated[SecretStr, _server_url("https?", "https://user:password@host/path"), _PASSWORD_IS_ENCODED]
Hosts = Annotated[tuple[str, ...], BeforeValidator(_parse_hosts)]
Folders = Annotated[tuple[Path, ...], BeforeValidator(_parse_folders)]
Commands = Annotated[tuple[str, ...], BeforeValidator(_parse_commands)]
EmailSender = Annotated[str, AfterValidator(_check_email_sender)]
Language = Annotated[str, BeforeValidator(_parse_language)]
Zone = Annotated[ZoneInfo, BeforeValidator(_parse_zone)]


def _dollars(value: object) -> float | Literal["none"]:
    written = str(value).strip().lower().removeprefix("$")
    if written == "none":
        return "none"
    if not re.fullmatch(r"\d{0,9}\.?\d{1,9}", written) or not float(written):
        raise ValueError("must be an amount of US dollars above 0, such as 2.50, or none")
    return float(written)


def _count(value: object) -> int | Literal["none"]:
    written = str(value).strip().lower()
    if written == "none":
        return "none"
    if not re.fullmatch(r"[1-9]\d{0,8}", written):
        raise ValueError("must be a whole number above 0, or none")
    return int(written)


def person_budget(entry: str) -> tuple[str, float | Literal["none"]]:
    """Return the account and the amount in an entry such as `telegram:123=5`."""
    account, _, amount = entry.rpartition("=")
    with suppress(ValueError):
        if re.fullmatch(r"[a-z]+:[^*]+", account.strip()):
            return account.strip(), _dollars(amount)
    raise ValueError(f"has {entry!r}, which is not one account and an amount, such as telegram:123456=5")


def _person_budgets(value: object) -> tuple[str, ...]:
    entries = split_list(value, "accounts with amounts, such as telegram:123456=5")
    for entry in entries:
        person_budget(entry)
    return entries


DollarLimit = Annotated[float | Literal["none"], BeforeValidator(_dollars)]
CountLimit = Annotated[int | Literal["none"], BeforeValidator(_count)]
PersonBudgets = Annotated[tuple[str, ...], BeforeValidator(_person_budgets)]

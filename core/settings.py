"""Every setting, and what makes it valid. cli/config.py reads them from their sources."""

import ipaddress
import re
import shlex
from email.errors import MessageError
from email.policy import SMTP
from pathlib import Path
from typing import Annotated, Literal, Self, get_args
from urllib.parse import unquote, urlsplit
from zoneinfo import ZoneInfo

import tzlocal
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    SkipValidation,
    ValidationInfo,
    model_validator,
)

from core import tuning
from core.cadence import Schedule

_MEMBER = re.compile(r"telegram:\d+|slack:(\*|[A-Z0-9]+)|matrix:(\*|@[^\s:]+):\S+")


def _http_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"\s", url):
        raise ValueError("must be an address that starts with http:// or https://")
    return url.rstrip("/")


def _shaped(pattern: str, problem: str) -> AfterValidator:
    def check(secret: SecretStr) -> SecretStr:
        if not re.fullmatch(pattern, secret.get_secret_value()):
            raise ValueError(problem)
        return secret

    return AfterValidator(check)


def _listed(value: object, what: str) -> tuple[str, ...]:
    entries = value.split(",") if isinstance(value, str) else value
    if not isinstance(entries, list | tuple):
        raise ValueError(f"must list {what}")
    return tuple(filter(None, (str(entry).strip() for entry in entries)))


def _members(value: object) -> object:
    members = _listed(value, "members, such as telegram:123456")
    for member in members:
        if not _MEMBER.fullmatch(member):
            raise ValueError(f"has {member!r}, which is not a platform and an id such as telegram:123456")
    return members


def _hosts(value: object) -> object:
    hosts = tuple(host.lower().removesuffix(".") for host in _listed(value, "hosts or networks, such as 10.0.0.0/8"))
    for host in hosts:
        try:
            ipaddress.ip_network(host, strict=False)
        except ValueError:
            if not re.fullmatch(r"([a-z0-9_-]+\.)*[a-z][a-z0-9_-]*", host):
                raise ValueError("must list hosts or networks with no port, such as wiki.lan or 10.0.0.0/8") from None
    return hosts


def _folders(value: object) -> object:
    folders = _listed(value, "folders, such as ~/Documents")
    for folder in folders:
        if not folder.startswith(("/", "~/")) or "\0" in folder:
            raise ValueError(f"has {folder!r}, which is not a full path such as /srv/shared or ~/Documents")
    return tuple(Path(folder).expanduser() for folder in folders)


def _commands(value: object) -> object:
    """A bare comma does not separate, or `ps -o pid,time` would allow `time`."""
    if isinstance(value, str):
        value = re.findall(r"""(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?!,(?:\s|$)).)+""", value)
        value = [entry.removeprefix(",") for entry in value]
    commands = _listed(value, "commands, such as uptime")
    for number, command in enumerate(commands, 1):
        try:
            program, *rest = shlex.split(command)
        except ValueError:
            raise ValueError(f"has an unclosed quote in entry {number}") from None
        if "," in program:
            raise ValueError("must separate commands with a comma and a space")
        if program in ("", "...") or "..." in rest[:-1] or ("/" in program and not program.startswith("/")):
            raise ValueError(f"needs a program's name or full path first in entry {number}, and ... only at the end")
        if {"|", "||", "&&", ";", ">", ">>", "<"} & {*rest} & {*command.split()}:
            raise ValueError(f"has shell syntax in entry {number}, but there is no shell: put it in a script")
    return commands


def _sender(sender: str) -> str:
    try:
        header = SMTP.header_factory("From", sender)
        (address,) = header.addresses
        valid = address.domain and address.addr_spec.isascii() and sender.isprintable() and not header.defects
    except (ValueError, IndexError, AttributeError, MessageError):
        valid = False
    if not valid:
        raise ValueError("must look like ada@example.org or Ada <ada@example.org>")
    return sender


def _server(schemes: str, example: str) -> AfterValidator:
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


def _emoji(value: object) -> object:
    """Telegram lists its reactions without the variation selector."""
    entries = value.replace(",", " ").split() if isinstance(value, str) else value
    return [str(entry).replace("\ufe0f", "") for entry in entries] if isinstance(entries, list) else entries


def _matrix_id(user: str) -> str:
    if not re.fullmatch(r"@[^\s:]+:\S+", user):
        raise ValueError("must look like @bethink:example.org")
    return user


def _zone(name: object) -> ZoneInfo:
    try:
        return ZoneInfo(str(name))
    except (KeyError, ValueError, OSError):
        raise ValueError(f"is {name!r}, which is not an IANA time zone such as Europe/Berlin") from None


def _host_zone() -> ZoneInfo:
    try:
        return ZoneInfo(tzlocal.get_localzone_name() or "UTC")
    except (KeyError, ValueError, OSError):
        return ZoneInfo("UTC")


Url = Annotated[str, AfterValidator(_http_url)]
Key = Annotated[SecretStr, _shaped(r"[!-~]+", "has a space or a character that no key has; copy it again")]
# Client libraries quote a password that they cannot parse, so none may reach them.
_ENCODED = _shaped(
    r"(?!.*%(?![0-9A-Fa-f]{2}))\w+://([^/?#@\[\]]*@)?[^@]*",
    "has a password that is not percent-encoded: write / as %2F, # as %23, @ as %40 and % as %25",
)
DatabaseUrl = Annotated[
    SecretStr, _shaped(r"postgres(ql)?://\S*", "must look like postgresql://user:password@host/database"), _ENCODED
]
RedisUrl = Annotated[SecretStr, _shaped(r"(rediss?|unix)://\S+", "must look like redis://host:6379/0"), _ENCODED]
SearchUrl = Annotated[SecretStr, _server("https?", "http://localhost:8080"), _ENCODED]
SmtpUrl = Annotated[SecretStr, _server("smtps?", "smtp://user:password@host:587"), _ENCODED]
CalendarUrl = Annotated[SecretStr, _server("https?", "https://user:password@host/path"), _ENCODED]
BotToken = Annotated[SecretStr, _shaped(r"(?a)\d+:[\w-]+", "must look like 123456:ABC-def, as @BotFather gave it")]

SlackBotToken = Annotated[SecretStr, _shaped(r"xox[a-z][!-~]+", "must be the bot token, which starts with xoxb-")]
SlackAppToken = Annotated[SecretStr, _shaped(r"xapp-[!-~]+", "must be an app-level token, which starts with xapp-")]


PARTIAL = "partial"
"""The context for validating before the stored settings are known, which may supply what another needs."""

PLATFORM_NEEDS = {
    "telegram": ("telegram_bot_token",),
    "slack": ("slack_bot_token", "slack_app_token", "slack_signing_secret"),
    "matrix": ("matrix_homeserver", "matrix_user_id", "matrix_password", "matrix_access_token"),
}


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True, allow_inf_nan=False)

    home: Path
    cache: Path
    database_url: DatabaseUrl | None = None
    redis_url: RedisUrl | None = None
    secret_key: SecretStr | None = None
    recovery_key: SecretStr | None = None

    model: str | None = None
    openai_base_url: Url | None = None
    openai_api_key: Key | None = None
    background_model: str | None = None
    background_base_url: Url | None = None
    background_api_key: Key | None = None
    fallback_model: str | None = None
    fallback_base_url: Url | None = None
    fallback_api_key: Key | None = None
    triage_model: str | None = None
    triage_base_url: Url | None = None
    triage_api_key: Key | None = None
    transcription_model: str
    transcription_base_url: Url | None = None
    transcription_api_key: Key | None = None
    embedding_model: str
    embedding_base_url: Url | None = None
    embedding_api_key: Key | None = None
    model_concurrency: PositiveInt
    model_timeout: PositiveFloat
    model_context: Annotated[int, Field(ge=1024)] | None = None
    daily_tokens: PositiveInt | None = None

    telegram_bot_token: BotToken | None = None
    telegram_api_url: Annotated[Url, AfterValidator(lambda url: url.removesuffix("/bot"))]
    telegram_webhook: bool = False
    telegram_pin_reactions: Annotated[tuple[str, ...], BeforeValidator(_emoji)]

    slack_bot_token: SlackBotToken | None = None
    slack_app_token: SlackAppToken | None = None
    slack_signing_secret: Key | None = None
    slack_api_url: Url

    matrix_homeserver: Url | None = None
    matrix_user_id: Annotated[str, AfterValidator(_matrix_id)] | None = None
    matrix_password: SecretStr | None = None
    matrix_access_token: Key | None = None

    searxng_url: SearchUrl | None = None
    read_pages: bool = False
    private_hosts: Annotated[tuple[str, ...], BeforeValidator(_hosts)] = ()
    smtp_url: SmtpUrl | None = None
    email_from: Annotated[str, AfterValidator(_sender)] | None = None
    caldav_url: CalendarUrl | None = None
    folders: Annotated[tuple[Path, ...], BeforeValidator(_folders)] = ()
    commands: Annotated[tuple[str, ...], BeforeValidator(_commands)] = ()
    unsandboxed_tools: bool = False
    vault_migration: bool = False
    code_specialist: bool = False

    name: str = Field(min_length=1, max_length=40)
    voice: str | None = Field(None, max_length=400)
    allow: Annotated[tuple[str, ...], BeforeValidator(_members)] = ()
    timezone: Annotated[ZoneInfo, BeforeValidator(_zone)] = Field(default_factory=_host_zone)
    public_url: Url | None = None
    http_host: str
    http_port: int = Field(ge=0, le=65535)
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], BeforeValidator(lambda level: str(level).lower())
    ]

    left_out: tuple[str, ...] = ()
    """Not a setting: a line for each platform that is off because one of its settings is malformed."""
    variables: SkipValidation[dict[str, str]] = Field(default_factory=dict, repr=False, exclude=True)
    """Not a setting: the environment that these were read from, for laying the stored settings under it."""

    database: tuning.DatabaseTuning
    leases: tuning.LeaseTuning
    workers: tuning.WorkerTuning
    health: tuning.HealthTuning
    turns: tuning.TurnTuning
    models: tuning.ModelTuning
    memory: tuning.MemoryTuning
    learning: tuning.LearningTuning
    half_lives: dict[str, PositiveFloat]
    reminders: tuning.ReminderTuning
    lists: tuning.ListTuning
    router: tuning.RouterTuning
    topics: tuning.TopicTuning
    reflexes: tuning.ReflexTuning
    delivery: tuning.DeliveryTuning
    access: tuning.AccessTuning
    telegram: tuning.TelegramTuning
    slack: tuning.SlackTuning
    matrix: tuning.MatrixTuning
    attachments: tuning.AttachmentTuning
    moments: tuning.MomentTuning
    chores: tuning.ChoreTuning
    tools: tuning.ToolTuning
    act: tuning.ActTuning
    tasks: tuning.TaskTuning
    focus: tuning.FocusTuning
    vault: tuning.VaultTuning
    schedule: Schedule
    nudges: tuning.NudgeTuning
    drift: tuning.DriftTuning
    context: tuning.ContextTuning
    persona: tuning.PersonaTuning
    web: tuning.WebTuning

    @model_validator(mode="after")
    def _is_whole(self, info: ValidationInfo) -> Self:
        """Each fault begins with the variable that lacks something."""
        if info.context == PARTIAL:
            return self
        if self.model and not (self.openai_base_url or self.openai_api_key):
            raise ValueError("BETHINK_MODEL needs OPENAI_API_KEY, or OPENAI_BASE_URL for another server")
        for role in ("background", "fallback", "triage"):
            name = f"BETHINK_{role.upper()}"
            if getattr(self, f"{role}_model") and not self.model:
                raise ValueError(f"{name}_MODEL needs a reply model beside it: set BETHINK_MODEL")
            if getattr(self, f"{role}_base_url") and not getattr(self, f"{role}_model"):
                raise ValueError(f"{name}_BASE_URL needs {name}_MODEL")
        if self.smtp_url and not self.email_from:
            raise ValueError("BETHINK_SMTP_URL needs BETHINK_EMAIL_FROM, the address to send from")
        return self

    def secrets(self) -> set[str]:
        """The values that must never be shown. Of a server's URL, that is its password."""
        found: set[str] = set()
        for name, value in self:
            text = value.get_secret_value() if isinstance(value, SecretStr) else value
            if name.endswith("_url") and text:
                for password in re.findall(r"://[^/@:]*:(.+)@", text) + re.findall(r"password=([^&]+)", text):
                    found |= {password, unquote(password)}
            elif isinstance(value, SecretStr):
                found.add(text)
        return found


def is_secret(name: str) -> bool:
    def holds_secret(kind: object) -> bool:
        return kind is SecretStr or any(map(holds_secret, get_args(kind)))

    return name in Settings.model_fields and holds_secret(Settings.model_fields[name].annotation)

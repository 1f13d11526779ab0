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

from core.config import tuning
from core.config.schedules import Schedule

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
    """A field's docstring is its description in docs/reference/settings.md."""

    model_config = ConfigDict(
        frozen=True, hide_input_in_errors=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    home: Path
    """The data folder, made if it is missing. It is not read from `config.toml`."""
    cache: Path
    """Where downloaded programs and models are kept."""
    database_url: DatabaseUrl | None = None
    """An external PostgreSQL database. Unset, Bethink runs its own."""
    redis_url: RedisUrl | None = None
    """An external Redis or Valkey. Unset, Bethink runs its own."""
    secret_key: SecretStr | None = None
    """Encrypts the stored secrets. Unset, it is `secret.key` in the data folder, made on first use."""
    recovery_key: SecretStr | None = None
    """Encrypts the credentials in backups. Unset, it is `recovery.key` in the data folder, made on first use."""

    model: str | None = None
    """The reply model. Unset, there is no model."""
    openai_base_url: Url | None = None
    """The reply model's server. With only a key, it is OpenAI."""
    openai_api_key: Key | None = None
    """The key for the reply model's server."""
    background_model: str | None = None
    """The model for work that nobody waits for. Unset, it is the reply model."""
    background_base_url: Url | None = None
    """The background model's server."""
    background_api_key: Key | None = None
    """The key for the background model's server."""
    fallback_model: str | None = None
    """A model to ask when another fails."""
    fallback_base_url: Url | None = None
    """The fallback model's server."""
    fallback_api_key: Key | None = None
    """The key for the fallback model's server."""
    triage_model: str | None = None
    """A model that settles doubtful routes."""
    triage_base_url: Url | None = None
    """The triage model's server."""
    triage_api_key: Key | None = None
    """The key for the triage model's server."""
    transcription_model: str
    """The model for voice notes."""
    transcription_base_url: Url | None = None
    """The transcription model's server."""
    transcription_api_key: Key | None = None
    """The key for the transcription model's server."""
    embedding_model: str
    """For search by meaning: a model on huggingface.co or a folder, with `tokenizer.json` and ONNX weights;
    or `none`."""
    embedding_base_url: Url | None = None
    """An OpenAI-compatible server in place of the local model. `BETHINK_EMBEDDING_MODEL` is then its name there."""
    embedding_api_key: Key | None = None
    """The key for the embeddings server."""
    model_concurrency: PositiveInt
    """Calls at once to one server, from each worker process."""
    model_timeout: PositiveFloat
    """Seconds of silence after which a call fails."""
    model_context: Annotated[int, Field(ge=1024)] | None = None
    """The reply model's window in tokens, where its server does not say. At least 1,024."""
    daily_tokens: PositiveInt | None = None
    """Tokens for each person a day, by their own midnight. The turn that crosses the limit is finished."""

    telegram_bot_token: BotToken | None = None
    """The bot's token, from @BotFather."""
    telegram_api_url: Annotated[Url, AfterValidator(lambda url: url.removesuffix("/bot"))]
    """The root of a Bot API server, without `/bot`."""
    telegram_webhook: bool = False
    """Receive at `BETHINK_PUBLIC_URL` instead of polling."""
    telegram_pin_reactions: Annotated[tuple[str, ...], BeforeValidator(_emoji)]
    """The reactions that pin a message."""

    slack_bot_token: SlackBotToken | None = None
    """The Bot User OAuth Token, which starts with `xoxb-`."""
    slack_app_token: SlackAppToken | None = None
    """An app-level token, which starts with `xapp-`, for Socket Mode."""
    slack_signing_secret: Key | None = None
    """For signed HTTP events, when there is no app-level token."""
    slack_api_url: Url
    """The root of the Web API."""

    matrix_homeserver: Url | None = None
    """The bot's homeserver, such as `https://matrix.example.org`."""
    matrix_user_id: Annotated[str, AfterValidator(_matrix_id)] | None = None
    """The bot's account, such as `@bethink:example.org`."""
    matrix_password: SecretStr | None = None
    """The password of the bot's account."""
    matrix_access_token: Key | None = None
    """An access token, in place of the password."""

    searxng_url: SearchUrl | None = None
    """A SearXNG server, for web search."""
    read_pages: bool = False
    """Let the model read web pages."""
    private_hosts: Annotated[tuple[str, ...], BeforeValidator(_hosts)] = ()
    """The private hosts or networks whose pages may be read, such as `wiki.lan, 10.0.0.0/8`."""
    smtp_url: SmtpUrl | None = None
    """The server for sending email: `smtp://user:password@host` (STARTTLS) or `smtps://…`."""
    email_from: Annotated[str, AfterValidator(_sender)] | None = None
    """The sender of email, such as `Ada <ada@example.org>`."""
    caldav_url: CalendarUrl | None = None
    """A calendar, or a server on which to find one: `https://user:password@host/path`."""
    folders: Annotated[tuple[Path, ...], BeforeValidator(_folders)] = ()
    """The folders in which files may be listed, moved, copied and archived, separated by commas."""
    commands: Annotated[tuple[str, ...], BeforeValidator(_commands)] = ()
    """The command lines that may be run, separated by a comma and a space. A last `...` permits further arguments."""
    unsandboxed_tools: bool = False
    """Run local tools where there is no sandbox. They can then read all that Bethink can."""
    vault_migration: bool = False
    """Import the files that are dropped in a vault's `Agenda/Migration/`."""
    code_specialist: bool = False
    """Let the owner ask `@code` about Bethink's own source."""

    name: str = Field(min_length=1, max_length=40)
    """What it calls itself."""
    voice: str | None = Field(None, max_length=400)
    """Up to 400 characters on how it speaks, such as `Dry and precise`."""
    allow: Annotated[tuple[str, ...], BeforeValidator(_members)] = ()
    """Members, separated by commas: `telegram:123`, `slack:U0123`, `slack:*` (full members of the workspace),
    `matrix:@ada:example.org`, `matrix:*:example.org`."""
    timezone: Annotated[ZoneInfo, BeforeValidator(_zone)] = Field(default_factory=_host_zone)
    """The IANA zone of people who have not set one. Unset, it is the host's."""
    public_url: Url | None = None
    """The address at which the HTTP server is reached from outside, for webhooks and sign-in links."""
    http_host: str
    """The address that the HTTP server listens on."""
    http_port: int = Field(ge=0, le=65535)
    """The port that the HTTP server listens on."""
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], BeforeValidator(lambda level: str(level).lower())
    ]
    """`debug`, `info`, `warning` or `error`. Secrets are struck out at every level."""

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
    reminders: tuning.ReminderTuning
    lists: tuning.ListTuning
    router: tuning.RouterTuning
    reflexes: tuning.ReflexTuning
    delivery: tuning.DeliveryTuning
    telegram: tuning.TelegramTuning
    slack: tuning.SlackTuning
    matrix: tuning.MatrixTuning
    attachments: tuning.AttachmentTuning
    moments: tuning.MomentTuning
    chores: tuning.ChoreTuning
    tools: tuning.ToolTuning
    act: tuning.ActTuning
    tasks: tuning.TaskTuning
    vault: tuning.VaultTuning
    schedule: Schedule
    nudges: tuning.NudgeTuning
    drift: tuning.DriftTuning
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

"""Every setting that is not a platform's own. cli/config.py reads them from their sources."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self, cast, get_args
from urllib.parse import unquote

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    SkipValidation,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)

from core.config import tuning
from core.config.fields import (
    CalendarUrl,
    Commands,
    CountLimit,
    DatabaseUrl,
    DollarLimit,
    EmailSender,
    Folders,
    Hosts,
    Key,
    Language,
    PersonBudgets,
    RedisUrl,
    SearchUrl,
    SmtpUrl,
    Url,
    Zone,
    host_zone,
    split_list,
)
from core.config.platform import Platform
from core.config.schedules import ScheduleSettings

PARTIAL = "partial"
"""The context for validating before the stored settings are known, which may supply what another needs."""


class Settings(BaseModel):
    """A field's docstring is its description in docs/reference/settings.md."""

    model_config = ConfigDict(
        frozen=True, hide_input_in_errors=True, allow_inf_nan=False, use_attribute_docstrings=True, defer_build=True
    )

    platforms: ClassVar[tuple[Platform, ...]] = ()
    """Every platform that Bethink can serve, whether or not it is set up. `with_platforms` adds their fields."""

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
    whisper_model: str
    """Transcribes on this machine, if no server does: a Whisper model on huggingface.co or a folder; or `none`."""
    embedding_model: str
    """For search by meaning: a model on huggingface.co or a folder, with `tokenizer.json` and ONNX weights;
    or `none`."""
    multilingual_model: str
    """Where the default embedding model's companion for other languages comes from: its name on huggingface.co, or
    a folder with a copy of it; or `none`."""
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

    member_budget: DollarLimit
    """US dollars a day for each member other than the owner, or `none`."""
    person_budgets: PersonBudgets = ()
    """US dollars a day for single people, the owner too, in place of that: `telegram:123=5, slack:U0123=none`."""
    unattended_budget: DollarLimit
    """US dollars a day for each person's unattended work, or `none`."""
    unattended_calls: CountLimit
    """Model calls a day for each person's unattended work, or `none`."""
    install_budget: DollarLimit
    """US dollars a day for everyone together, the owner too, or `none`."""
    daily_tokens: PositiveInt | None = None
    """Tokens a day for each person, the owner too. Cached ones count in full."""

    web_tools: bool = True
    """Off, the model cannot search, read pages or get the weather."""
    searxng_url: SearchUrl | None = None
    """A SearXNG server to search with."""
    brave_api_key: Key | None = None
    """A key for Brave's search API, to search with. With neither, public engines are asked, which need no key."""
    read_pages: bool = True
    """Let the model read web pages."""
    private_hosts: Hosts = ()
    """The private hosts or networks whose pages may be read, such as `wiki.lan, 10.0.0.0/8`."""
    smtp_url: SmtpUrl | None = None
    """The server for sending email: `smtp://user:password@host` (STARTTLS) or `smtps://…`."""
    email_from: EmailSender | None = None
    """The sender of email, such as `Ada <ada@example.org>`."""
    caldav_url: CalendarUrl | None = None
    """A calendar, or a server on which to find one: `https://user:password@host/path`."""
    calendar_shared: bool = False
    """Other people can read that calendar, so adding to it asks while outside text is in view."""
    folders: Folders = ()
    """The folders in which files may be listed, moved, copied and archived, separated by commas."""
    commands: Commands = ()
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
    allow: tuple[str, ...] = ()
    """Members, separated by commas: `telegram:123`, `slack:U0123`, `slack:*` (full members of the workspace),
    `matrix:@ada:example.org`, `matrix:*:example.org`."""
    timezone: Zone = Field(default_factory=host_zone)
    """The IANA zone of people who have not set one. Unset, it is the host's."""
    language: Language | None = None
    """The language of a chat until its app or a message shows one, such as `de`. Unset, it is English."""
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
    attachments: tuning.AttachmentTuning
    services: tuning.ServiceAddresses
    speech: tuning.SpeechTuning
    calculate: tuning.CalculateTuning
    moments: tuning.MomentTuning
    chores: tuning.ChoreTuning
    tools: tuning.ToolTuning
    act: tuning.ActTuning
    tasks: tuning.TaskTuning
    vault: tuning.VaultTuning
    schedule: ScheduleSettings
    nudges: tuning.NudgeTuning
    drift: tuning.DriftTuning
    persona: tuning.PersonaTuning
    web: tuning.WebTuning

    def platform(self, name: str) -> Platform | None:
        """Return the platform of that name. The terminal and the web chat are Bethink's own, and have none."""
        return next((platform for platform in self.platforms if platform.name == name), None)

    @classmethod
    def is_secret(cls, name: str) -> bool:
        return name in cls.model_fields and _holds_secret(cls.model_fields[name].annotation)

    @field_validator("allow", mode="before")
    @classmethod
    def _check_members(cls, value: object) -> tuple[str, ...]:
        members = split_list(value, "members, such as telegram:123456")
        for member in members:
            if not any(re.fullmatch(f"{each.name}:(?:{each.address_pattern})", member) for each in cls.platforms):
                raise ValueError(f"has {member!r}, which is not a platform and an id such as telegram:123456")
        return members

    @model_validator(mode="after")
    def _check_dependencies(self, info: ValidationInfo) -> Self:
        """Refuse a setting that lacks another. Each error begins with the variable that lacks something."""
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
        """Return the values that must never be shown. Of a server's URL, that is its password."""
        found: set[str] = set()
        for name, value in self:
            text = value.get_secret_value() if isinstance(value, SecretStr) else value
            if name.endswith("_url") and text:
                for password in re.findall(r"://[^/@:]*:(.+)@", text) + re.findall(r"password=([^&]+)", text):
                    found |= {password, unquote(password)}
            elif isinstance(value, SecretStr):
                found.add(text)
        return found


def _holds_secret(annotation: object) -> bool:
    return annotation is SecretStr or any(map(_holds_secret, get_args(annotation)))


@cache
def with_platforms(platforms: tuple[Platform, ...]) -> type[Settings]:
    """Return a subclass of `Settings` that also inherits each platform's settings."""
    bases: list[type[BaseModel]] = [platform.settings for platform in reversed(platforms)]
    # pydantic lists the fields of the last base first.
    combined = cast(type[Settings], create_model("Settings", __base__=(*bases, Settings)))
    combined.platforms = platforms
    return combined

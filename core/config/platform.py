"""What a chat platform declares about itself. `bots/registry.py` lists them, and `Settings.platforms` carries them."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Protocol, Self

from pydantic import BaseModel, ConfigDict

from core.base.i18n import _

if TYPE_CHECKING:
    from core.config.settings import Settings

Changes = dict[str, str | None]
"""New values by the names of their settings. None unsets one."""


class SetupDialogue(Protocol):
    """The conversation with whoever runs `bethink setup`."""

    def say(self, text: str) -> None: ...

    def ask(self, question: str, *, secret: bool = False) -> str: ...

    def offer(self, question: str, *, secret: bool = False) -> str:
        """Ask a question that may be skipped, which gives an empty answer."""

    def validate(self, changes: Changes) -> None:
        """Raise `BadSetting` if a value is malformed, which starts the step again."""


@dataclass(frozen=True)
class FormField:
    """Annotates a platform's setting that the owner may change in the dashboard."""

    label: str
    hint: str = ""
    _: KW_ONLY
    kind: Literal["text", "long", "switch"] = "text"
    switches_on: bool = False
    """Setting any one of these switches the platform on, so that its checks can name those that are missing."""
    sent_to: str | None = None
    """For a secret, the setting that holds the address of the only server that may be given it."""
    affects_connection: bool = True
    """Whether a new value is tested before it is stored."""


class PlatformSettings(BaseModel):
    """The base of a platform's settings. Each has a default, and a name that begins with the platform's.

    A field's docstring is its description in docs/reference/settings.md.
    """

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, defer_build=True)

    @classmethod
    def of(cls, settings: "Settings") -> Self:
        """Return the install's settings, typed as this platform's."""
        if not isinstance(settings, cls):
            raise TypeError(f"The platform of {cls.__name__} is not listed in bots/registry.py.")
        return settings


@dataclass(frozen=True, kw_only=True)
class Platform:
    """One chat platform. Declaring it imports none of its libraries."""

    name: str
    """Lowercase letters. It is stored with every account and chat."""
    settings: type[PlatformSettings]
    sign_in: str
    """The setting that names the bot. The dashboard's checklist counts the platform once it is set."""
    address_pattern: str
    """A regular expression for what follows `name:` in an entry of `BETHINK_ALLOW`."""
    adapter: str
    """Its `Adapter` class, as `module:name`. It is imported only if the platform is set up."""
    checks: str
    """Its `async def check(settings) -> list[Finding]`, named and imported in the same way."""
    setup: Callable[[SetupDialogue], Changes]
    """Its step of `bethink setup`, which returns no changes if it is skipped."""
    command_prefix: str | None = None
    """What is typed in place of the slash of `/help`, where the platform keeps that for itself."""
    most_buttons: int | None = None
    """On one message, where the platform has a low limit."""
    how_to_pin: Callable[["Settings"], str] = lambda _settings: _("To pin a message, react to it with 📌.")
    uses_webhook: Callable[["Settings"], bool] = lambda _: False
    keeps_messages: bool = True
    """For a bot that is away. A paused install stays away from such a platform, and only listens to any other."""
    stored_login: str | None = None
    """If it keeps a login in `BETHINK_HOME/name`: how to describe it to someone who restores a backup without it."""

    @property
    def title(self) -> str:
        return self.name.title()

    @cached_property
    def form(self) -> dict[str, FormField]:
        """Return the fields of its form in the dashboard, in order, by the names of their settings."""
        return {
            name: annotation
            for name, field in self.settings.model_fields.items()
            for annotation in field.metadata
            if isinstance(annotation, FormField)
        }

    def defaults(self) -> dict[str, object]:
        """Return the default of each setting that is not simply unset or off."""
        defaults = {name: field.default for name, field in self.settings.model_fields.items() if field.default}
        return {name: dict(value) if isinstance(value, BaseModel) else value for name, value in defaults.items()}

    def is_set(self, settings: "Settings") -> bool:
        return any(getattr(settings, name) for name, field in self.form.items() if field.switches_on)

    def form_values(self, settings: "Settings") -> list[object]:
        """Return the values in its form. Its adapter is restarted when any of them changes."""
        return [getattr(settings, name) for name in self.form]

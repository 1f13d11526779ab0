"""The settings of a running install, as its roles read them and its owner changes them. `cli` supplies it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from core.base.errors import Fault
from core.config.settings import Settings

Source = Literal["environment", "dashboard", "config.toml", "default"]
ModelRole = Literal["reply", "background", "fallback", "triage", "transcription"]


class BadSetting(Fault):
    def __init__(self, name: str, line: str) -> None:
        super().__init__(line)
        self.name = name


@dataclass(frozen=True)
class Finding:
    """One line of `bethink doctor`. A fault names its remedy."""

    level: Literal["ok", "note", "fault"]
    part: str
    text: str
    blocks_saving: bool | None = None
    """Set where the level alone would give the wrong answer to `forbids_saving`."""

    @property
    def forbids_saving(self) -> bool:
        """Return whether settings that were tested with this result must not replace those in force."""
        return self.level == "fault" if self.blocks_saving is None else self.blocks_saving


@dataclass(frozen=True)
class SettingView:
    """A setting, as the owner may see it."""

    name: str
    variable: str
    value: str | None
    """None if it is unset or a secret."""
    is_set: bool
    is_secret: bool
    is_settable: bool
    is_stored: bool
    """Also when the environment wins over what is stored."""
    source: Source


class Configuration(Protocol):
    @property
    def settings(self) -> Settings:
        """Return the settings: the same object until something changes."""

    @property
    def problems(self) -> list[str]:
        """Return a line for whatever is set and cannot be used, with the remedy."""

    @property
    def unusable(self) -> list[str]:
        """Return the problems that are with what is stored. Another host may have others, lacking the key."""

    def refresh(self) -> None:
        """Take in what another process has stored. It is one small query unless there is something."""

    def shown(self) -> dict[str, SettingView]: ...

    def change(self, changes: Mapping[str, str | None]) -> list[Finding]:
        """Test the parts that the changes affect, store all of them, and return the findings.

        It blocks, as `check` does. It raises `BadSetting`, and stores none, if one is not valid or a part would not
        work. None or an empty text drops what is stored.
        """

    def check(self, part: str) -> list[Finding]:
        """Try a model's role, a platform or `tools`, as `bethink doctor` does.

        It blocks, so it needs a thread with no event loop.
        """

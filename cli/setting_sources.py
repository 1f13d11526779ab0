"""Reads and merges the sources of settings with pydantic-settings. `cli/config.py` says which they are."""

import io
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, cast

from dotenv import dotenv_values
from pydantic import BaseModel, create_model
from pydantic.fields import FieldInfo
from pydantic_settings import (
    BaseSettings,
    DotEnvSettingsSource,
    EnvSettingsSource,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    TomlConfigSettingsSource,
)

from core.base.errors import Fault
from core.base.text import decode

Values = dict[str, Any]
"""Settings by name, as yet unchecked. A table's entries are a dictionary under its name."""


def read_text(path: Path | Traversable) -> str:
    """Return a file's text in whichever encoding it was saved. The library's own readers need to be told which."""
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise Fault(f"Cannot read {path} ({error.strerror}).") from None


class _DotEnvFile(DotEnvSettingsSource):
    def _read_env_file(self, file_path: Path) -> Mapping[str, str | None]:
        return dotenv_values(stream=io.StringIO(read_text(file_path), newline=None))


class _TomlFile(TomlConfigSettingsSource):
    def _read_file(self, file_path: Path | Traversable) -> Values:
        try:
            return tomllib.loads(read_text(file_path))
        except tomllib.TOMLDecodeError as error:
            raise Fault(f"{file_path} is not valid TOML: {error}.") from None


class _Texts(EnvSettingsSource):
    """Reads the given texts in place of the process's environment."""

    def __init__(self, fields: type[BaseSettings], texts: Mapping[str, str], delimiter: str) -> None:
        self._texts = texts
        super().__init__(fields, env_nested_delimiter=delimiter, env_nested_max_split=1)

    def _load_env_vars(self) -> Mapping[str, str | None]:
        return {name.lower(): text for name, text in self._texts.items()}

    def decode_complex_value(self, field_name: str, field: FieldInfo, value: Any) -> Any:
        """Return the text as it is. A list is written with commas and not as JSON, and its field splits it."""
        return value


class _Merged(BaseSettings):
    """Merges layers and checks nothing, so that a fault can be traced to its layer and the rest tried without it."""

    model_config = SettingsConfigDict(extra="allow")

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        *_: PydanticBaseSettingsSource,
        **__: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return tuple(InitSettingsSource(settings_cls, layer) for layer in init_settings()["strongest_first"])


@cache
def _fields_of(schema: type[BaseModel]) -> type[BaseSettings]:
    """Return the schema as the library's sources expect it. It is never instantiated."""
    no_docstrings = {"use_attribute_docstrings": False}  # Looking for them would slow every start.
    fields = create_model("Fields", __base__=(BaseSettings, schema), __cls_kwargs__=no_docstrings)
    return cast(type[BaseSettings], fields)


def read_dotenv(path: Path) -> Mapping[str, str | None]:
    """Return every variable in the file, whether or not it is a setting."""
    return _DotEnvFile(_Merged, env_file=path).env_vars


def read_packaged_toml(path: Traversable) -> Values:
    """Return all that is in one of Bethink's own files. It is UTF-8, which spares a tenth of a second of detection."""
    return TomlConfigSettingsSource(_Merged, path)()


def read_toml(path: Path) -> Values:
    """Return all that is in an operator's file, or nothing if it is missing."""
    if path.is_dir():  # Docker makes one in place of a mounted file that is missing. The library would pass it over.
        raise Fault(f"Cannot read {path} (Is a directory).")
    return _TomlFile(_Merged, path)()


def read_texts(schema: type[BaseModel], texts: Mapping[str, str], delimiter: str) -> Values:
    """Return the schema's settings among the texts. `delimiter` stands between a table's name and an entry's."""
    return _Texts(_fields_of(schema), texts, delimiter)() if texts else {}


def merge(weakest_first: Iterable[Values]) -> Values:
    """Return the layers as one. Tables are merged entry by entry."""
    layers: Values = {"strongest_first": list(weakest_first)[::-1]}
    return dict(_Merged(**layers))

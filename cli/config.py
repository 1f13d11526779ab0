"""Reads the host's settings: the environment, `.env`, `config.toml` and the defaults, in that order of precedence."""

import difflib
import io
import os
import tomllib
from collections.abc import Collection, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import platformdirs
import tomlkit
from dotenv import dotenv_values
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bots import registry
from core.base import atomic
from core.base.errors import Fault
from core.base.text import decode
from core.config.live import BadSetting, Source
from core.config.settings import PARTIAL, Settings, with_platforms
from core.config.tuning import Table

_PREFIX = "BETHINK_"
_NESTING = "__"

Values = dict[str, Any]
Layers = dict[Source, Values]


def schema() -> type[Settings]:
    """Return the class that holds every setting, the platforms' included."""
    return with_platforms(registry.PLATFORMS)


def _unprefixed() -> tuple[str, ...]:
    """Return the beginnings of the settings whose variables do not start with `BETHINK_`."""
    return ("database_url", "redis_url", "openai_", *(f"{platform.name}_" for platform in registry.PLATFORMS))


def variable(*path: str) -> str:
    """Return the environment's name for a setting."""
    return ("" if path[0].startswith(_unprefixed()) else _PREFIX) + _NESTING.join(path).upper()


def environment() -> dict[str, str]:
    """Return the variables that are set and not empty, in the environment or else in `.env`."""
    dotenv = Path(".env")
    exists = os.path.isfile(dotenv)  # noqa: PTH113 - false if unreadable
    from_file = dotenv_values(stream=io.StringIO(_read_text(dotenv), newline=None)) if exists else {}
    pairs = [*from_file.items(), *os.environ.items()]
    return {name: value.strip() for name, value in pairs if value and value.strip()}


def home(variables: Mapping[str, str]) -> Path:
    """Return the data folder, made if it is missing."""
    folder = Path(variables.get("BETHINK_HOME") or platformdirs.user_data_dir("bethink")).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Fault(f"BETHINK_HOME is {folder}, which cannot be made into a folder ({error.strerror}).") from None
    if not os.access(folder, os.W_OK | os.X_OK):
        raise Fault(f"BETHINK_HOME is {folder}, which this user cannot write to.")
    return folder


def _default_cache() -> Path:
    """Return the default cache folder. Root's own is out of reach for the user who runs its servers."""
    return Path("/var/cache/bethink" if os.geteuid() == 0 else platformdirs.user_cache_dir("bethink"))


def file_in(folder: Path) -> Path:
    return folder / "config.toml"


def layers(variables: Mapping[str, str]) -> Layers:
    """Return each source's values, the weakest first. A table's entries are named as `table.entry`."""
    defaults = tomllib.loads((files("configs") / "defaults.toml").read_text(encoding="utf-8"))
    for platform in registry.PLATFORMS:
        defaults |= platform.defaults()
    return {
        "default": _flatten(defaults) | {"cache": _default_cache()},
        "config.toml": _flatten(written_in(file_in(home(variables)))),
        "dashboard": {},
        "environment": _without_unknown(_from_variables(variables)),
    }


def merged(layers: Layers) -> Values:
    return {name: value for layer in layers.values() for name, value in layer.items()}


def load(variables: Mapping[str, str] | None = None, changes: Mapping[str, object] | None = None) -> Settings:
    """Return the host's settings, with `changes` above everything. None in those means unset.

    Opening the install adds the stored settings, and checks that none lacks another.
    """
    variables = environment() if variables is None else variables
    settings = validated(home(variables), layers(variables), changes, is_partial=True)
    ours = (_PREFIX, *map(str.upper, _unprefixed()))
    relevant = {name: text for name, text in variables.items() if name.startswith(ours)}
    return settings.model_copy(update={"variables": relevant})


def validated(
    folder: Path, layers: Layers, changes: Mapping[str, object] | None = None, *, is_partial: bool = False
) -> Settings:
    """Return the layers as settings, or raise `BadSetting` for the first that is not valid."""
    context = PARTIAL if is_partial else None
    changes = changes or {}
    values = merged(layers) | {"home": folder, **changes}
    values["cache"] = Path(str(values["cache"])).expanduser().resolve()
    values = {name: value for name, value in values.items() if value is not None} | {"left_out": ()}
    try:
        return schema().model_validate(_nest(values), context=context)
    except ValidationError as error:
        from_file = layers["config.toml"].keys() - layers["dashboard"] - layers["environment"].keys() - changes.keys()
        faults = {
            _setting_at_fault(issue): _describe_error(issue, from_file, file_in(folder)) for issue in error.errors()
        }
    # A platform's fault leaves that platform out, as long as there is another to serve.
    broken = {name.partition("_")[0] for name in faults}
    working = {name.partition("_")[0] for name in values if name not in layers["default"]} - broken
    platforms = {platform.name for platform in registry.PLATFORMS}
    if broken <= platforms and working & platforms and not faults.keys() & changes.keys():
        kept = {name: value for name, value in values.items() if name.partition("_")[0] not in broken}
        kept = layers["default"] | kept | {"left_out": tuple(faults.values())}
        try:
            return schema().model_validate(_nest(kept), context=context)
        except ValidationError as error:
            issue = error.errors()[0]
            raise BadSetting(_setting_at_fault(issue), _describe_error(issue, (), folder)) from None
    name, line = next(iter(faults.items()))
    raise BadSetting(name, line)


def _flatten(values: Values) -> Values:
    tables = {name: table for name, table in values.items() if isinstance(table, dict)}
    entries = {f"{name}.{key}": value for name, table in tables.items() for key, value in table.items()}
    return {name: value for name, value in values.items() if name not in tables} | entries


def _nest(flat: Values) -> Values:
    tables: Values = {}
    for name, value in flat.items():
        table, dot, key = name.partition(".")
        if dot:
            tables.setdefault(table, {})[key] = value
    return tables | {name: value for name, value in flat.items() if "." not in name}


def _setting_at_fault(issue: ErrorDetails) -> str:
    if path := [part for part in issue["loc"] if isinstance(part, str)]:
        return ".".join(path[:2])
    return next(name for name in schema().model_fields if issue["msg"].startswith(f"Value error, {variable(name)} "))


def _describe_error(issue: ErrorDetails, from_file: Collection[str], file: Path) -> str:
    problem = issue["msg"].removeprefix("Value error, ").replace("Input should", "should").partition(", unable")[0]
    path = [part for part in issue["loc"] if isinstance(part, str)]
    if not path:
        return f"{problem}."
    where = f" ({'.'.join(path)} in {file})" if _setting_at_fault(issue) in from_file else ""
    return f"{variable(*path)}{where} {problem}."


def _from_variables(variables: Mapping[str, str]) -> Values:
    values: Values = {}
    for name in schema().model_fields:
        table = f"{variable(name)}{_NESTING}"
        for key, text in variables.items():
            if key.startswith(table):
                values[f"{name}.{key.removeprefix(table).lower()}"] = text
        if variable(name) in variables:
            values[name] = variables[variable(name)]
    return values


def written_in(path: Path) -> Values:
    """Return the settings in a `config.toml`, without the entries that are ignored."""
    return _nest(_without_unknown(_flatten(_parse_file(path))))


def _parse_file(path: Path) -> Values:
    if not path.exists():
        return {}
    try:
        written = tomllib.loads(_read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise Fault(f"{path} is not valid TOML: {error}.") from None
    values = {key.lower().removeprefix(_PREFIX.lower()): value for key, value in written.items() if value != ""}
    for name, value in values.items():
        if name not in schema().model_fields and not isinstance(value, dict):
            raise Fault(f"{name} in {path} is not a setting.{_suggestion(name, list(schema().model_fields))}")
    return values


def _read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise Fault(f"Cannot read {path} ({error.strerror}).") from None


def _suggestion(name: str, known: list[str]) -> str:
    matches = difflib.get_close_matches(name, known, n=1, cutoff=0.8)
    return f" Did you mean {matches[0]}?" if matches else ""


def unknown(variables: Mapping[str, str], folder: Path) -> list[str]:
    """Return a line for each variable, and each entry of a table in `config.toml`, that is ignored as unknown."""
    names = _setting_names()
    known = [variable(*name.split(".")) for name in names]
    lines = [
        f"{name} is not a setting, and is ignored.{_suggestion(name, known)}"
        for name in sorted(variables)
        if name.startswith(_PREFIX) and _with_entry_in_capitals(name) not in known
    ]
    file = file_in(folder)
    written = _flatten(_parse_file(file))
    for name in sorted(written.keys() - _without_unknown(written).keys()):
        lines.append(f"{name} in {file} is not a setting, and is ignored.{_suggestion(name, names)}")
    return lines


def _with_entry_in_capitals(name: str) -> str:
    table, nesting, entry = name.partition(_NESTING)
    return table + nesting + entry.upper()


def _setting_names() -> list[str]:
    """Return the name of every setting and table, and of each table's entries as `table.entry`."""
    names = list(schema().model_fields)
    for name, field in schema().model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, Table):
            names += [f"{name}.{entry}" for entry in field.annotation.model_fields]
    return names


def _without_unknown(flat: Values) -> Values:
    """Leave out the entries that no table has. Tables change between releases, which must not stop a start."""
    names = _setting_names()
    return {name: value for name, value in flat.items() if name in names}


def save(folder: Path, changes: Mapping[str, str | None]) -> Path:
    """Update `config.toml` in one step, keeping the rest of it. Only its owner can read it."""
    path = file_in(folder)
    document = tomlkit.parse(_read_text(path) if path.exists() else "")
    for name, value in changes.items():
        for key in [key for key in document if key.lower().removeprefix(_PREFIX.lower()) == name]:
            if key != name or value is None:
                del document[key]
        if value is not None:
            document[name] = value
    atomic.write_text(path, tomlkit.dumps(document))
    return path

"""Reads the host's settings: the environment, `.env`, `config.toml` and the defaults, in that order of precedence."""

import difflib
import os
from collections.abc import Collection, Mapping
from importlib.resources import files
from pathlib import Path

import platformdirs
import tomlkit
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bots import registry
from cli import setting_sources
from cli.setting_sources import Values
from core.base import atomic
from core.base.errors import Fault
from core.config.live import BadSetting, Source
from core.config.settings import PARTIAL, Settings, with_platforms
from core.config.tuning import SettingsGroup

_PREFIX = "BETHINK_"
_NESTING = "__"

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
    from_file = setting_sources.read_dotenv(dotenv) if exists else {}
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
    """Return each source's values, the weakest first."""
    defaults = setting_sources.read_packaged_toml(files("configs") / "defaults.toml")
    for platform in registry.PLATFORMS:
        defaults |= platform.defaults()
    return {
        "default": defaults | {"cache": _default_cache()},
        "config.toml": written_in(file_in(home(variables))),
        "dashboard": {},
        "environment": _from_variables(variables),
    }


def layer_of(texts: Mapping[str, str]) -> Values:
    """Return a layer of settings that are given by name. A table's entry is named as `table.entry`."""
    return setting_sources.read_texts(schema(), texts, ".")


def merged(layers: Layers) -> Values:
    return setting_sources.merge(layers.values())


def names_in(layer: Values) -> set[str]:
    """Return the names of what a layer sets. A table's entry is named as `table.entry`."""
    names: set[str] = set()
    for name, value in layer.items():
        names |= {f"{name}.{entry}" for entry in value} if isinstance(value, dict) else {name}
    return names


def without(layer: Values, names: Collection[str]) -> Values:
    """Return a layer less the named settings, and less any table that is then empty."""
    kept: Values = {}
    for name, value in layer.items():
        if not isinstance(value, dict):
            if name not in names:
                kept[name] = value
        elif entries := {entry: each for entry, each in value.items() if f"{name}.{entry}" not in names}:
            kept[name] = entries
    return kept


def sources_of(layers: Layers) -> dict[str, Source]:
    """Return the source that decides each setting."""
    return {name: source for source, layer in layers.items() for name in names_in(layer)}


def load(variables: Mapping[str, str] | None = None, changes: Mapping[str, str | None] | None = None) -> Settings:
    """Return the host's settings, with `changes` above everything. None in those means unset.

    Opening the install adds the stored settings, and checks that none lacks another.
    """
    variables = environment() if variables is None else variables
    settings = validated(home(variables), layers(variables), changes, is_partial=True)
    ours = (_PREFIX, *map(str.upper, _unprefixed()))
    relevant = {name: text for name, text in variables.items() if name.startswith(ours)}
    return settings.model_copy(update={"variables": relevant})


def validated(
    folder: Path, layers: Layers, changes: Mapping[str, str | None] | None = None, *, is_partial: bool = False
) -> Settings:
    """Return the layers as settings, or raise `BadSetting` for the first that is not valid."""
    context = PARTIAL if is_partial else None
    changes = changes or {}
    changed = layer_of({name: text for name, text in changes.items() if text is not None})
    values = setting_sources.merge([*layers.values(), {"home": folder, "left_out": ()}, changed])
    values = without(values, [name for name, text in changes.items() if text is None])
    values["cache"] = Path(str(values["cache"])).expanduser().resolve()
    try:
        return schema().model_validate(values, context=context)
    except ValidationError as error:
        from_file = {name for name, source in sources_of(layers).items() if source == "config.toml"} - changes.keys()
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
            return schema().model_validate(kept, context=context)
        except ValidationError as error:
            issue = error.errors()[0]
            raise BadSetting(_setting_at_fault(issue), _describe_error(issue, (), folder)) from None
    name, line = next(iter(faults.items()))
    raise BadSetting(name, line)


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
    ours = set(map(variable, schema().model_fields))
    texts = {name.removeprefix(_PREFIX): text for name, text in variables.items() if name.split(_NESTING)[0] in ours}
    return _without_unknown(setting_sources.read_texts(schema(), texts, _NESTING))


def written_in(path: Path) -> Values:
    """Return the settings in a `config.toml`, without the entries that are ignored."""
    return _without_unknown(_parse_file(path))


def _parse_file(path: Path) -> Values:
    written = setting_sources.read_toml(path)
    values = {key.lower().removeprefix(_PREFIX.lower()): value for key, value in written.items() if value != ""}
    for name, value in values.items():
        if name not in schema().model_fields and not isinstance(value, dict):
            raise Fault(f"{name} in {path} is not a setting.{_suggestion(name, list(schema().model_fields))}")
    return values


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
    for name in sorted(names_in(_parse_file(file)).difference(names)):
        lines.append(f"{name} in {file} is not a setting, and is ignored.{_suggestion(name, names)}")
    return lines


def _with_entry_in_capitals(name: str) -> str:
    table, nesting, entry = name.partition(_NESTING)
    return table + nesting + entry.upper()


def _setting_names() -> list[str]:
    """Return the name of every setting and table, and of each table's entries as `table.entry`."""
    names = list(schema().model_fields)
    for name, field in schema().model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, SettingsGroup):
            names += [f"{name}.{entry}" for entry in field.annotation.model_fields]
    return names


def _without_unknown(layer: Values) -> Values:
    """Leave out the entries that no table has. Tables change between releases, which must not stop a start."""
    return without(layer, names_in(layer).difference(_setting_names()))


def save(folder: Path, changes: Mapping[str, str | None]) -> Path:
    """Update `config.toml` in one step, keeping the rest of it. Only its owner can read it."""
    path = file_in(folder)
    document = tomlkit.parse(setting_sources.read_text(path) if path.exists() else "")
    for name, value in changes.items():
        for key in [key for key in document if key.lower().removeprefix(_PREFIX.lower()) == name]:
            if key != name or value is None:
                del document[key]
        if value is not None:
            document[name] = value
    atomic.write_text(path, tomlkit.dumps(document))
    return path

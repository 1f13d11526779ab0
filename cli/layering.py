"""Lays the stored settings between the environment and `config.toml`, and leaves out what cannot be used."""

from collections.abc import Mapping
from dataclasses import dataclass

from cli import config
from core.config.live import BadSetting, Source
from core.config.settings import Settings
from core.features.admin import encryption, settable
from core.features.admin.store import StoredSetting


@dataclass(frozen=True)
class Layered:
    settings: Settings
    stored: Mapping[str, StoredSetting]
    sources: Mapping[str, Source]
    faults: Mapping[str, str]
    """The settings that were left out because the whole was not valid with them, and why."""
    problems: list[str]
    withheld: list[str]
    """A line for each secret that is kept from a server. That is no fault where the server needs none."""


def layered(host: Settings, stored: Mapping[str, StoredSetting]) -> Layered:
    """Return the host's settings with the stored ones laid in.

    Nothing that is stored can stop Bethink. With nothing stored, the host's settings must be whole.
    """
    usable = dict(stored)
    faults: dict[str, str] = {}
    left_out: set[str] = set()
    while True:
        layers, withheld = _layers(host, usable)
        layers = {source: config.without(layer, left_out) for source, layer in layers.items()}
        try:
            validated = config.validated(host.home, layers)
            break
        except BadSetting as bad:
            if not stored or bad.name in left_out or bad.name not in settable.names(host):
                raise
            faults.setdefault(bad.name, str(bad))
            if usable.pop(bad.name, None) is None:
                left_out.add(bad.name)
    # What only the host may set stays as it was at the start, even if the file has changed since.
    names = {name.partition(".")[0] for name in settable.names(host)} | {"left_out"}
    settings = host.model_copy(update={name: getattr(validated, name) for name in names})
    problems = _undecryptable(host, stored) or [f"{line} It is left out until then." for line in faults.values()]
    return Layered(settings, stored, config.sources_of(layers), faults, problems, withheld)


def server_for(secret: str, host: Settings, stored: Mapping[str, StoredSetting]) -> str:
    layers, _ = _layers(host, stored)
    return settable.server_for(host, secret, config.merged(layers))


def _layers(host: Settings, stored: Mapping[str, StoredSetting]) -> tuple[config.Layers, list[str]]:
    """Return the layers, and a line for each secret that was withheld from them.

    A secret counts only for the server that it was given for. The host's were given for the host's addresses.
    """
    layers = config.layers(host.variables | {"BETHINK_HOME": str(host.home)})
    on_host = config.merged(layers)
    layers["dashboard"] = config.layer_of({name: each.text for name, each in stored.items() if each.text})
    values = config.merged(layers)
    withheld = []
    for secret in settable.sent_to(host).keys() & values.keys():
        for source, layer in layers.items():
            meant_for = settable.server_for(host, secret, on_host)
            if source == "dashboard" and secret in layer:
                meant_for = stored[secret].server
            if meant_for != settable.server_for(host, secret, values):
                layer.pop(secret, None)
        if not any(secret in layer for layer in layers.values()):
            withheld.append(
                f"{config.variable(secret)} was given for another server, and is not sent to this one."
                " If this one needs it, enter it in the dashboard."
            )
    return layers, sorted(withheld)


def _undecryptable(host: Settings, stored: Mapping[str, StoredSetting]) -> list[str]:
    if not (names := sorted(config.variable(name) for name, each in stored.items() if each.text is None)):
        return []
    key = "BETHINK_SECRET_KEY" if host.secret_key else encryption.key_file(host)
    return [
        f"The stored {', '.join(names)} cannot be decrypted with {key}."
        " Put back the key that they were stored with, or enter them again in the dashboard."
        " On several hosts, give each the same BETHINK_SECRET_KEY first."
    ]

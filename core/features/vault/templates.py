"""Which of a vault's notes are templates, by the settings of Obsidian and its plugins."""

import json
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from core.base.text import decode
from core.features.vault import folder

_PERIODS = ("daily", "weekly", "monthly", "quarterly", "yearly")
_LARGEST = 2**20
SETTINGS: dict[str, list[tuple[str, ...]]] = {
    ".obsidian/templates.json": [("folder",)],
    ".obsidian/daily-notes.json": [("template",)],
    ".obsidian/zk-prefixer.json": [("template",)],
    ".obsidian/plugins/templater-obsidian/data.json": [("templates_folder",)],
    ".obsidian/plugins/periodic-notes/data.json": [(period, "template") for period in _PERIODS],
}
"""Each file, with the keys that lead to the name of a template or of a folder of them."""


@dataclass(frozen=True)
class Templates:
    names: frozenset[str]

    def __contains__(self, path: str) -> bool:
        path = _comparable(path)
        return any(path == name or path.startswith(f"{name}/") for name in self.names)


def of_vault(root: Path) -> Templates:
    """Return the templates that its settings name. A file of settings that is missing or broken names none."""
    names = set()
    for path, ways in SETTINGS.items():
        try:
            settings = json.loads(decode(folder.read(root, path, _LARGEST)))
        except (OSError, ValueError, RecursionError):
            continue
        for keys in ways:
            value = settings
            for key in keys:
                value = value.get(key) if isinstance(value, dict) else None
            if isinstance(value, str):
                names.add(_comparable(value))
    return Templates(frozenset(names - {""}))


def _comparable(path: str) -> str:
    return (
        normalize("NFC", path).replace("\\", "/").strip().removeprefix("./").strip("/").casefold().removesuffix(".md")
    )

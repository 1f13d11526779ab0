"""Plain text for the structures that every platform has."""

import re
from collections.abc import Iterable
from typing import Any


def as_list(value: object) -> list[Any]:
    """Return the value if it is a list, and otherwise an empty one."""
    return value if isinstance(value, list) else []


def lines(parts: Iterable[str]) -> str:
    """Join the parts that say something, a line each."""
    return "\n".join(part.strip("\n") for part in parts if part.strip())


def table(rows: Iterable[Iterable[str]]) -> str:
    """Return a line for each row. Empty cells stay, so that the columns line up."""
    cleaned = ([" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in rows)
    return lines(f"| {' | '.join(row)} |" for row in cleaned if any(row))


def quotation(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.splitlines())


def code_block(text: str, language: str = "") -> str:
    return f"```{language}\n{text}\n```" if text.strip() else ""


def list_item(label: str, text: str) -> str:
    """Return the item with its further lines indented."""
    return f"{label} " + text.replace("\n", "\n  ")


def checkbox(*, is_ticked: bool) -> str:
    return "- [x]" if is_ticked else "- [ ]"


def poll(question: str, options: Iterable[str]) -> str:
    return lines([f"Poll: {question}", *(list_item("-", option) for option in options)])


def place(name: str, latitude: object, longitude: object) -> str:
    """Return a shared place. One with no name may be where its sender is, so it is kept to about a kilometre."""
    if name:
        return f"Place: {name}, at latitude {latitude}, longitude {longitude}"
    north, east = (re.sub(r"(?<=\.\d\d)\d+", "", str(degrees)) for degrees in (latitude, longitude))
    return f"Place: near latitude {north}, longitude {east}"

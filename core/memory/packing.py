"""Fits hits into a prompt. Each layer has its share, and each item says when it is from and whose word it is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from core.base.ids import Item
from core.base.text import clip
from core.memory.excerpts import excerpt
from core.memory.hits import Hit

_OVERHEAD = 30  # Characters for an item's date and label.
_SHORTEST_EXCERPT = 130
_ZONE = ZoneInfo("UTC")  # for measuring a label
_LAYERS = {"passage": "moment", "note": "fact", "trait": "fact"}
_NAMES = {
    "moment": "pinned moment",
    "passage": "from the file",
    "gist": "summary",
    "thought": "thought of your own",
    "document": "from the note",
}

EXCERPT_LENGTH = 400  # characters
_MESSAGE_ROOMS = (2000, 1200, 1200, 800, 800, 800)  # characters for each of the best messages
_MESSAGE_ROOM = 600
DEEP_SCALE = 3  # times the usual shares, for a deep search
_SHARES = {
    "rule": 2000,
    "profile": 1200,
    "hint": 500,
    "fact": 900,  # with traits and notes
    "moment": 2400,  # with passages of files
    "episode": 500,
    "gist": 500,
    "concept": 450,
    "thought": 300,
    "document": 1400,
    "message": 8000,
}
"""Characters of a prompt, for each layer."""


def pack(ranked: Sequence[Hit], *, scale: float = 1) -> list[Hit]:
    """Return the best of each layer that fit its share, in the order given. A text is shown once.

    A hit follows what replaced it, and its neighbours follow it, so that any beginning of the list can stand alone.
    """
    left = {layer: int(share * scale) for layer, share in _SHARES.items()}
    packed: dict[tuple[str, str | None, bool], Hit] = {}
    shown: set[Item] = set()
    # A note is its message word for word, unless that has been edited since.
    noted: dict[int | None, str] = {hit.message_id: hit.text for hit in ranked if hit.kind == "note"}
    places = {hit.item: place for place, hit in enumerate(hit for hit in ranked if hit.kind == "message")}

    def add(hit: Hit) -> bool:
        """Add a hit if it fits, and return whether what it says is shown."""
        if hit.item in shown or (hit.kind == "message" and hit.id in noted and noted[hit.id] in hit.text):
            return True
        layer = _LAYERS.get(hit.kind, hit.kind)
        if left[layer] < min(len(hit.text), _SHORTEST_EXCERPT):
            return False
        text = _text_of(hit, left[layer], places.get(hit.item, len(_MESSAGE_ROOMS)))
        cost = _cost(hit, text)
        key = (text, hit.author, hit.valid_to is None)
        if key not in packed:
            if cost > left[layer]:
                return False
            left[layer] -= cost
            packed[key] = replace(hit, text=text)
        shown.add(hit.item)
        return True

    for hit in ranked:
        if (hit.newer is None or add(hit.newer)) and add(hit):
            for neighbour in hit.neighbours:
                if neighbour.newer is None or add(neighbour.newer):
                    add(neighbour)
    return list(packed.values())


def _cost(hit: Hit, text: str) -> int:
    """Return the room that a hit takes. Messages are measured in bytes, as other scripts take more tokens a letter."""
    if hit.kind == "message":
        return len(f"- {label(hit, _ZONE)}: {text}\n".encode())
    return len(text) + len(hit.title) + _OVERHEAD


def _text_of(hit: Hit, left: int, place: int) -> str:
    """Return what to show of a hit. The better a message's place among the messages, the more that may be."""
    if hit.kind == "rule":
        return hit.text
    if hit.kind in ("profile", "moment", "passage"):
        return clip(hit.text, max(left - _OVERHEAD - len(hit.title), EXCERPT_LENGTH))
    if hit.kind != "message":
        return excerpt(hit, EXCERPT_LENGTH)
    return excerpt(hit, _MESSAGE_ROOMS[place] if place < len(_MESSAGE_ROOMS) else _MESSAGE_ROOM)


def pack_standing(hits: Sequence[Hit]) -> list[Hit]:
    """Pack profiles, rules and hints.

    Profiles divide their share, so that the install's cannot push out the person's.
    """
    profiles = sorted((hit for hit in hits if hit.kind == "profile"), key=lambda hit: len(hit.text))
    left = _SHARES["profile"]
    packed: list[Hit] = []
    for hit in profiles:
        unpacked = len(profiles) - len(packed)
        packed.append(replace(hit, text=clip(hit.text, left // unpacked)))
        left -= len(packed[-1].text)
    return packed + pack([hit for hit in hits if hit.kind != "profile"])


def label(hit: Hit, zone: ZoneInfo, own_name: str = "you") -> str:
    def day(instant: datetime) -> str:
        return f"{instant.astimezone(zone):%Y-%m-%d}"

    if hit.kind == "message":
        speakers: Mapping[str, str] = {"bethink": own_name, "outside": f"{hit.author or 'someone'}, unverified"}
        said = f"{day(hit.at)}, {speakers.get(hit.origin, hit.author or 'someone')}"
        if hit.valid_to:
            return f"{said} (outdated: this changed on {day(hit.valid_to)})"
        return f"{said} (may update what they said on {day(hit.replaces)})" if hit.replaces else said
    name = _NAMES.get(hit.kind, hit.kind)
    if hit.kind in ("moment", "passage", "document"):
        return f'{day(hit.at)}, {name} "{hit.title}"'
    if hit.title and hit.kind in ("episode", "concept"):
        name += f' "{hit.title}"'
    if hit.author:
        name += f" from {hit.author}"
    notes = {
        "no longer true": hit.valid_to is not None,
        f"replaces what was said on {day(hit.replaces or hit.at)}": hit.replaces is not None,
        "disputed": hit.is_disputed,
        "unverified": hit.origin == "outside",
        "archived": hit.is_archived,
    }
    marks = ", ".join(note for note, applies in notes.items() if applies)
    when = f"{day(hit.at)} to {day(hit.valid_to)}, past" if hit.valid_to else f"{day(hit.at)},"
    return f"{when} {name}" + (f" ({marks})" if marks else "")


def cite(hits: Sequence[Hit], zone: ZoneInfo) -> str:
    return "\n".join(f"- {label(hit, zone)}: {hit.text}" for hit in hits)

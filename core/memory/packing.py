"""Fits hits into a prompt. Each layer has its share, and each item says when it is from and whose word it is."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from core.base.text import clip
from core.memory.hits import Hit

_OVERHEAD = 30  # Characters for an item's date and label.
_LAYERS = {"passage": "moment", "note": "fact", "trait": "fact"}
_NAMES = {
    "moment": "pinned moment",
    "passage": "from the file",
    "gist": "summary",
    "thought": "thought of your own",
    "document": "from the note",
}

EXCERPT_LENGTH = 400  # characters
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
    "message": 1600,
}
"""Characters of a prompt, for each layer."""


def pack(ranked: Sequence[Hit], *, scale: float = 1) -> list[Hit]:
    """Return the best of each layer that fit its share, in the order given. A text is shown once."""
    left = {layer: int(share * scale) for layer, share in _SHARES.items()}
    packed: dict[tuple[str, str | None, bool], Hit] = {}
    # A note is its message word for word, unless that has been edited since.
    noted: dict[int | None, str] = {hit.message_id: hit.text for hit in ranked if hit.kind == "note"}
    for hit in ranked:
        layer = _LAYERS.get(hit.kind, hit.kind)
        if hit.kind == "message" and hit.id in noted and noted[hit.id] in hit.text:
            continue
        if hit.kind == "profile" or layer == "moment":
            text = clip(hit.text, max(left[layer] - _OVERHEAD - len(hit.title), EXCERPT_LENGTH))
        else:
            text = hit.text if hit.kind == "rule" else excerpt(hit, EXCERPT_LENGTH)
        cost = len(text) + len(hit.title) + _OVERHEAD
        key = (text, hit.author, hit.valid_to is None)
        if key not in packed and cost <= left[layer]:
            left[layer] -= cost
            packed[key] = replace(hit, text=text)
    return list(packed.values())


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


def excerpt(hit: Hit, size: int) -> str:
    """Return part of a hit's text on one line, around the longest term that matched."""
    text = " ".join(hit.text.split())
    stem = max(hit.matched or [""], key=len)
    # A stem's last letter is often not the word's: "citi" for "city".
    found = re.search(re.escape(stem[:-1] if len(stem) > 3 else stem), text, re.IGNORECASE)
    matched_at = found.start() if found else 0
    start = max(0, min(matched_at - size // 3, len(text) - size))
    before = "…" if start > 0 else ""
    after = "…" if start + size < len(text) else ""
    return before + text[start : start + size] + after


def label(hit: Hit, zone: ZoneInfo, own_name: str = "you") -> str:
    def day(instant: datetime) -> str:
        return f"{instant.astimezone(zone):%Y-%m-%d}"

    if hit.kind == "message":
        speakers: Mapping[str, str] = {"bethink": own_name, "outside": f"{hit.author or 'someone'}, unverified"}
        outdated = f" (outdated: this changed on {day(hit.valid_to)})" if hit.valid_to else ""
        return f"{day(hit.at)}, {speakers.get(hit.origin, hit.author or 'someone')}{outdated}"
    name = _NAMES.get(hit.kind, hit.kind)
    if hit.kind in ("moment", "passage", "document"):
        return f'{day(hit.at)}, {name} "{hit.title}"'
    if hit.title and hit.kind in ("episode", "concept"):
        name += f' "{hit.title}"'
    if hit.author:
        name += f" from {hit.author}"
    notes = {
        "no longer true": hit.valid_to is not None,
        "disputed": hit.is_disputed,
        "unverified": hit.origin == "outside",
        "archived": hit.is_archived,
    }
    marks = ", ".join(note for note, applies in notes.items() if applies)
    when = f"{day(hit.at)} to {day(hit.valid_to)}, past" if hit.valid_to else f"{day(hit.at)},"
    return f"{when} {name}" + (f" ({marks})" if marks else "")


def cite(hits: Sequence[Hit], zone: ZoneInfo) -> str:
    return "\n".join(f"- {label(hit, zone)}: {hit.text}" for hit in hits)

"""Takes out of an HTML document the text that its styles hide. In doubt, text stays."""

import re
from dataclasses import dataclass, replace

from lxml import etree

from core.chat.files.css import UNKNOWN, Sheet, Style

_LENGTH = re.compile(r"([+-]?(?:\d+(?:\.\d+)?|\.\d+))([a-z%]*)")
_PIXELS = {"em": 16, "rem": 16, "pt": 1.33, "vw": 10, "vh": 10}
_RELATIVE_SIZE = re.compile(r"[\d.]+(em|ex|ch|%)|inherit|smaller|larger")
_OFF_SCREEN = 999  # pixels


@dataclass(frozen=True)
class _Ink:
    """What an element hands down. Those inside it can undo each of these, and then are seen."""

    is_invisible: bool = False
    has_no_size: bool = False
    blends_into: tuple[int, ...] | None = None
    """The colour that both the text and its background have."""


def remove(root: etree._Element) -> None:
    sheet = Sheet(root)
    waiting = [(child, _Ink()) for child in root]
    while waiting:
        element, inherited = waiting.pop()
        style = {} if element.tag == "body" else sheet.style_of(element)  # Pages hide it until their scripts have run.
        if _is_gone(style) or ("hidden" in element.attrib and element.tag != "body"):
            element.clear(keep_tail=True)
            element.set("hidden", "")
            continue
        may_be_restyled = not sheet.is_whole and "class" in element.attrib
        ink = _ink(element, style, _Ink() if may_be_restyled else inherited)
        if ink != _Ink():
            element.text = _blanked(element.text)
            for child in element:
                child.tail = _blanked(child.tail)
        waiting += [(child, ink) for child in element]


def _blanked(text: str | None) -> str | None:
    return " " if text else None


def _is_gone(style: Style) -> bool:
    """Return whether nothing inside it can be seen."""
    fades_in = any(name.startswith(("animation", "transition", "transform")) for name in style)
    if style.get("display") == "none" or (_length(style.get("opacity")) == 0 and not fades_in):
        return True
    shifts = ["text-indent"]
    if not any(name.startswith("padding") and _length(value) != 0 for name, value in style.items()):
        shifts += ["margin-left", "margin-top"]
    if style.get("position") in ("absolute", "fixed", "relative"):
        shifts += ["left", "top", "right"]
    return any((_length(style.get(name)) or 0) <= -_OFF_SCREEN for name in shifts)


def _ink(element: etree._Element, style: Style, ink: _Ink) -> _Ink:
    if (visibility := style.get("visibility", "inherit")) != "inherit":
        ink = replace(ink, is_invisible=visibility in ("hidden", "collapse"))
    if (size := style.get("font-size") or style.get("font")) and not (
        ink.has_no_size and _RELATIVE_SIZE.fullmatch(size)
    ):
        ink = replace(ink, has_no_size=_length(re.split("[ /]", size)[0]) == 0)
    color = style.get("color") or element.get("color") or (UNKNOWN if element.tag == "a" else None)
    grounds = [style[name] for name in ("background", "background-color", "background-image") if name in style]
    grounds = grounds or ([element.get("bgcolor")] if "bgcolor" in element.attrib else [])
    if (color and ink.blends_into) or (grounds and (color or ink.blends_into)):
        front = _rgb(color) if color else ink.blends_into
        behind = {_rgb(ground) for ground in grounds} or {ink.blends_into}
        ink = replace(ink, blends_into=front if behind == {front} and "text-shadow" not in style else None)
    return ink


def _length(value: str | None) -> float | None:
    found = _LENGTH.fullmatch(value or "")
    return float(found[1]) * _PIXELS.get(found[2], 1) if found else None


def _rgb(color: str) -> tuple[int, ...] | None:
    """Return an opaque colour's red, green and blue, or None for anything else."""
    from PIL import ImageColor  # It is slow to import.

    try:
        channels = ImageColor.getrgb(color)
    except ValueError:
        return None
    return channels if len(channels) == 3 else None

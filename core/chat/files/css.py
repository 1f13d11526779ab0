"""The style that a page's own rules give an element. Only plain selectors are followed: a tag, classes and an id."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lxml import etree

Style = dict[str, str]

UNKNOWN = "unknown"
"""The value of a property that depends on the screen, or on a selector that is not followed."""

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_PIECE = re.compile(r"""((?:\\.|"[^"\n]*"|'[^'\n]*'|[^{}])*+)([{}]|\Z)""", re.DOTALL)
_NAME = re.compile(r"[.#]?(?:\\.|[\w-])+")
_BRACKETS = re.compile(r"(?<!\\)(?:\([^()]*\)|\[[^\[\]]*\])")
_PSEUDO_CLASS = re.compile(r"(?<!\\):[\w-]*")
_NOT_THE_ELEMENT = re.compile(r"::|:(?:before|after)\b")
_NOT_THE_SCREEN = re.compile(r"@(?:media\s+print\s*$|[\w-]*keyframes|font-face|page)", re.IGNORECASE)
_IMPORTANT = re.compile(r"!\s*important")
_INLINE = (1000, 0, 0)  # More specific than any selector.


@dataclass(frozen=True)
class _Declaration:
    name: str
    value: str
    rank: tuple[bool, tuple[int, ...], int]
    """Whether it is important, how specific its selector is, and its place."""
    is_certain: bool = True


_Merged = dict[tuple[str, bool, bool], _Declaration]
"""One declaration for each property, importance and certainty, as thousands of rules may end in the same tag."""


class Sheet:
    """The rules of a document's style elements."""

    def __init__(self, root: etree._Element) -> None:
        self._rules: dict[str, dict[frozenset[str], _Merged]] = defaultdict(dict)
        self._styles: dict[tuple[frozenset[str], str], Style] = {}
        self.is_whole = not any("stylesheet" in link.get("rel", "").lower() for link in root.iter("link"))
        for place, (selector, body, is_certain) in enumerate(_rules_of(root)):
            self._add(selector, body, place, is_certain=is_certain)

    def _add(self, selector: str, body: str, place: int, *, is_certain: bool) -> None:
        if _NOT_THE_ELEMENT.search(selector):
            return
        subject = re.split(r"[\s>+~]", _PSEUDO_CLASS.sub("", selector))[-1]
        names = [name.replace("\\", "") if name[0] in ".#" else name.lower() for name in _NAME.findall(subject)]
        is_certain = is_certain and bool(names) and not _NAME.sub("", selector)
        marks = [name[0] for name in names]
        specificity = (marks.count("#"), marks.count("."), len(names)) if is_certain else _INLINE
        merged = self._rules[names[-1] if names else "*"].setdefault(frozenset(names), {})
        for each in _declarations(body, specificity, place, is_certain=is_certain):
            key = (each.name, each.rank[0], is_certain)
            is_disputed = not is_certain and merged.get(key, each).value != each.value
            merged[key] = replace(each, value=UNKNOWN) if is_disputed else each

    def style_of(self, element: etree._Element) -> Style:
        names = {"*", element.tag, f"#{element.get('id', '')}", *(f".{c}" for c in element.get("class", "").split())}
        key = (frozenset(names), element.get("style", ""))
        if key not in self._styles:
            rules = (rule for name in names for rule in self._rules.get(name, {}).items())
            found = [each for needed, merged in rules if needed <= names for each in merged.values()]
            found += _declarations(_COMMENT.sub("", key[1]), (*_INLINE, 1), 0, is_certain=True)
            self._styles[key] = _cascade(found)
        return self._styles[key]


def _cascade(declarations: list[_Declaration]) -> Style:
    style: Style = {}
    for each in sorted(declarations, key=lambda each: each.rank):
        style[each.name] = each.value if each.is_certain or style.get(each.name) == each.value else UNKNOWN
    return style


def _declarations(body: str, specificity: tuple[int, ...], place: int, *, is_certain: bool) -> Iterator[_Declaration]:
    for declaration in body.lower().split(";"):
        name, _colon, value = declaration.partition(":")
        value, important = _IMPORTANT.subn("", value)
        if value.strip():
            yield _Declaration(name.strip(), value.strip(), (bool(important), specificity, place), is_certain)


def _rules_of(root: etree._Element) -> Iterator[tuple[str, str, bool]]:
    """Yield each selector with its declarations, and whether the rule holds on every screen."""
    for element in root.iter("style"):
        media = element.get("media", "").strip().lower()
        if media == "print" or next(element.iterancestors("noscript", "template"), None) is not None:
            continue
        opened: list[str] = []
        for text, brace in _PIECE.findall(_COMMENT.sub("", element.text or "")):
            if brace == "{":
                opened.append(text.rpartition(";")[2].strip())
            elif opened:
                selectors = opened.pop()
                if selectors.startswith("@") or (opened and _NOT_THE_SCREEN.match(opened[0])):
                    continue
                for selector in _BRACKETS.sub(":", selectors).split(","):
                    yield selector.strip(), text, not opened and media in ("", "all", "screen")

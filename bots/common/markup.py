"""Markdown, parsed once into plain text and the styled spans that lie over it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode

from core.base.text import is_too_intricate

Style = Literal["bold", "italic", "strike", "code", "pre", "link", "quote"]

LONGEST_LINK = 2000
"""A platform may refuse a message for a longer one, which is therefore shown as text."""

_DEEPEST = 60
_OPERATOR = re.compile(r"(?<=[0-9)])\*\*?(?=[0-9(])|(?<=[a-z0-9])\*(?=[a-z0-9])")
_INLINE: dict[str, Style] = {"strong": "bold", "em": "italic", "s": "strike", "heading": "bold", "blockquote": "quote"}


@dataclass(frozen=True)
class Span:
    style: Style
    start: int
    end: int
    detail: str = ""
    """A link's address, or a code block's language."""


@dataclass(frozen=True)
class Styled:
    text: str
    spans: tuple[Span, ...] = ()


def parser() -> MarkdownIt:
    """HTML stays text, and so do link definitions, which would otherwise vanish."""
    options = {"html": False, "breaks": True, "maxNesting": _DEEPEST}
    markdown = MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).disable("reference")
    markdown.inline.ruler.before("emphasis", "arithmetic", _arithmetic)
    return markdown


_shared_parser = cache(parser)


def _arithmetic(state: StateInline, silent: bool) -> bool:
    """2*3*4 is a product, and not a 3 in italics."""
    stars = _OPERATOR.match(state.src, state.pos, state.posMax)
    if stars:
        state.pending += "" if silent else stars[0]
        state.pos = stars.end()
    return bool(stars)


def flatten(markdown: str) -> Styled:
    if is_too_intricate(markdown):
        return Styled(markdown)
    tokens = _shared_parser().parse(markdown)
    if any(token.level >= _DEEPEST - 2 for token in tokens):  # The parser drops what lies deeper.
        return Styled(markdown)
    writer = _Writer()
    try:
        writer.blocks(SyntaxTreeNode(tokens), "\n\n")
    except RecursionError:
        return Styled(markdown)
    if not writer.text.strip():
        return Styled(markdown)
    return Styled(writer.text, tuple(sorted(writer.spans, key=lambda span: (span.start, -span.end))))


class _Writer:
    def __init__(self) -> None:
        self.text = ""
        self.spans: list[Span] = []
        self._open: list[Style] = []
        self._depth = 0

    @contextmanager
    def styled(self, style: Style, detail: str = "") -> Iterator[None]:
        # No platform nests a style in itself, or code in a link.
        wanted = style not in self._open and not (style == "code" and "link" in self._open)
        start = len(self.text)
        self._open.append(style)
        yield
        self._open.pop()
        if wanted and len(self.text) > start:
            self.spans.append(Span(style, start, len(self.text), detail))

    def blocks(self, node: SyntaxTreeNode, between: str) -> None:
        for index, child in enumerate(node.children):
            self.text += between * (index > 0)
            self.write(child)

    def write(self, node: SyntaxTreeNode) -> None:
        match node.type:
            case "text":
                self.text += node.content
            case "softbreak" | "hardbreak":
                self.text += "\n"
            case "hr":
                self.text += "———"
            case "code_inline":
                with self.styled("code"):
                    self.text += node.content
            case "fence" | "code_block":
                with self.styled("pre", node.info.strip().partition(" ")[0][:32]):
                    self.text += node.content.removesuffix("\n")
            case "link" | "image":
                self._link(node, str(node.attrs.get("href") or node.attrs.get("src") or ""))
            case "bullet_list" | "ordered_list":
                self._list(node)
            case "table":
                self._table(node)
            case kind if kind in _INLINE:
                with self.styled(_INLINE[kind]):
                    self.blocks(node, "\n\n" if kind == "blockquote" else "")
            case _:
                self.blocks(node, "")

    def _link(self, node: SyntaxTreeNode, address: str) -> None:
        start = len(self.text)
        if address.startswith(("http://", "https://")) and len(address) <= LONGEST_LINK:
            with self.styled("link", address):
                self.blocks(node, "")
                self.text += address * (len(self.text) == start)
        else:  # Other schemes can do more than open a page: tg://user mentions someone.
            self.blocks(node, "")
            self.text += f" ({address})" * (bool(address) and not address.endswith(self.text[start:] or "\n"))

    def _list(self, node: SyntaxTreeNode) -> None:
        for index, item in enumerate(node.children):
            mark = f"{int(node.attrs.get('start', 1)) + index}." if node.type == "ordered_list" else "•"
            self.text += "\n" * (index > 0) + "    " * self._depth + mark + " "
            self._depth += 1
            self.blocks(item, "\n")
            self._depth -= 1

    def _table(self, node: SyntaxTreeNode) -> None:
        rows = [[_plain(cell) for cell in row.children] for section in node.children for row in section.children]
        widths = [min(max(map(len, column)), 30) for column in zip(*rows, strict=True)]
        lines = [" | ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        with self.styled("pre"):
            self.text += "\n".join([lines[0], "-+-".join("-" * width for width in widths), *lines[1:]])


def _plain(node: SyntaxTreeNode) -> str:
    writer = _Writer()
    writer.write(node)
    return spell_out_links(Styled(writer.text, tuple(writer.spans)))


def spell_out_links(styled: Styled) -> str:
    """The text with no styles, and so with each link's address after it."""
    text = styled.text
    for span in sorted(styled.spans, key=lambda span: -span.end):
        if span.style == "link" and span.detail != styled.text[span.start : span.end]:
            text = f"{text[: span.end]} ({span.detail}){text[span.end :]}"
    return text

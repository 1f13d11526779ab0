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

_MAX_NESTING = 60
_OPERATOR = re.compile(r"(?<=[0-9)])\*\*?(?=[0-9(])|(?<=[a-z0-9])\*(?=[a-z0-9])")
_STYLE_BY_NODE_TYPE: dict[str, Style] = {
    "strong": "bold",
    "em": "italic",
    "s": "strike",
    "heading": "bold",
    "blockquote": "quote",
}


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
    """Return a new Markdown parser.

    HTML stays text, and so do link definitions, which would otherwise vanish.
    """
    options = {"html": False, "breaks": True, "maxNesting": _MAX_NESTING}
    markdown = MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).disable("reference")
    markdown.inline.ruler.before("emphasis", "arithmetic", _parse_multiplication)
    return markdown


_shared_parser = cache(parser)


def _parse_multiplication(state: StateInline, silent: bool) -> bool:  # noqa: FBT001 - markdown-it calls it
    """Keep the stars of 2*3*4 as text: it is a product, and not a 3 in italics."""
    stars = _OPERATOR.match(state.src, state.pos, state.posMax)
    if stars:
        if not silent:
            state.pending += stars[0]
        state.pos = stars.end()
    return bool(stars)


def flatten(markdown: str) -> Styled:
    """Return Markdown as plain text with spans. What cannot be parsed safely is returned as it stands."""
    if is_too_intricate(markdown):
        return Styled(markdown)
    tokens = _shared_parser().parse(markdown)
    if any(token.level >= _MAX_NESTING - 2 for token in tokens):  # The parser drops what lies deeper.
        return Styled(markdown)
    writer = _Writer()
    try:
        writer.write_children(SyntaxTreeNode(tokens), "\n\n")
    except RecursionError:
        return Styled(markdown)
    if not writer.text.strip():
        return Styled(markdown)
    return Styled(writer.text, tuple(sorted(writer.spans, key=lambda span: (span.start, -span.end))))


class _Writer:
    def __init__(self) -> None:
        self.text = ""
        self.spans: list[Span] = []
        self._open_styles: list[Style] = []
        self._depth = 0

    @contextmanager
    def styled(self, style: Style, detail: str = "") -> Iterator[None]:
        # No platform nests a style in itself, or code in a link.
        wanted = style not in self._open_styles and not (style == "code" and "link" in self._open_styles)
        start = len(self.text)
        self._open_styles.append(style)
        yield
        self._open_styles.pop()
        if wanted and len(self.text) > start:
            self.spans.append(Span(style, start, len(self.text), detail))

    def write_children(self, node: SyntaxTreeNode, separator: str) -> None:
        for index, child in enumerate(node.children):
            if index > 0:
                self.text += separator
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
                self._write_link(node, str(node.attrs.get("href") or node.attrs.get("src") or ""))
            case "bullet_list" | "ordered_list":
                self._write_list(node)
            case "table":
                self._write_table(node)
            case kind if kind in _STYLE_BY_NODE_TYPE:
                with self.styled(_STYLE_BY_NODE_TYPE[kind]):
                    self.write_children(node, "\n\n" if kind == "blockquote" else "")
            case _:
                self.write_children(node, "")

    def _write_link(self, node: SyntaxTreeNode, address: str) -> None:
        start = len(self.text)
        if address.startswith(("http://", "https://")) and len(address) <= LONGEST_LINK:
            with self.styled("link", address):
                self.write_children(node, "")
                if len(self.text) == start:
                    self.text += address
        else:  # Other schemes can do more than open a page: tg://user mentions someone.
            self.write_children(node, "")
            label = self.text[start:]
            if address and not address.endswith(label or "\n"):
                self.text += f" ({address})"

    def _write_list(self, node: SyntaxTreeNode) -> None:
        for index, item in enumerate(node.children):
            mark = f"{int(node.attrs.get('start', 1)) + index}." if node.type == "ordered_list" else "•"
            if index > 0:
                self.text += "\n"
            self.text += "    " * self._depth + mark + " "
            self._depth += 1
            self.write_children(item, "\n")
            self._depth -= 1

    def _write_table(self, node: SyntaxTreeNode) -> None:
        rows = [[_plain_text(cell) for cell in row.children] for section in node.children for row in section.children]
        widths = [min(max(map(len, column)), 30) for column in zip(*rows, strict=True)]
        lines = [" | ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        with self.styled("pre"):
            self.text += "\n".join([lines[0], "-+-".join("-" * width for width in widths), *lines[1:]])


def _plain_text(node: SyntaxTreeNode) -> str:
    writer = _Writer()
    writer.write(node)
    return spell_out_links(Styled(writer.text, tuple(writer.spans)))


def spell_out_links(styled: Styled) -> str:
    """Return the text without its styles, with each link's address after its label."""
    text = styled.text
    for span in sorted(styled.spans, key=lambda span: -span.end):
        if span.style == "link" and span.detail != styled.text[span.start : span.end]:
            text = f"{text[: span.end]} ({span.detail}){text[span.end :]}"
    return text

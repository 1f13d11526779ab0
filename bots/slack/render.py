"""Replies as Block Kit. Text travels as rich text, which Slack does not parse, so none of it can ping or restyle."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, Self

from pydantic import BaseModel

from bots.common.markup import LONGEST_LINK, Span, Styled, flatten, spell_out_links
from bots.common.split import split
from core.base.replies import Action, Reply
from core.base.text import clip

Block = dict[str, Any]

_MAX_LENGTH = 3000
_MAX_SPANS = 50
_MAX_BLOCKS_LENGTH = 11_000  # All the blocks of a message, buttons too, must stay within about 13,000 characters.
_MAX_FALLBACK_BYTES = 4000  # chat.update refuses more, and is said to count bytes.
_MAX_LABEL_LENGTH = 75
_BUTTONS_PER_ROW = 25
_MAX_HOME_BLOCKS = 100
_STYLES = ("bold", "italic", "strike", "code")
_URL = re.compile(r"https?://(?:[^\s<>()\"]|\([^\s<>()]*\))+(?<![.,;:!?'*_])")
_PING = re.compile(r"(?<=<)(?=[!@])|(?<=@)(?=(?:here|channel|everyone)\b)", re.IGNORECASE)
_JOINER = "\u2060"


class Body(BaseModel):
    """One message, as the outbox stores it."""

    styled: Styled = Styled("")
    actions: tuple[Action, ...] = ()
    reaction: str = ""

    def blocks(self) -> list[Block]:
        buttons = [_button(number, action) for number, action in enumerate(self.actions)]
        rows = [
            {"type": "actions", "elements": buttons[at : at + _BUTTONS_PER_ROW]}
            for at in range(0, len(buttons), _BUTTONS_PER_ROW)
        ]
        return [_rich_text(self.styled), *rows]

    def fallback(self) -> str:
        """Return the text for notifications and screen readers. Unlike the blocks, Slack does parse it."""
        text = spell_out_links(self.styled).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        data = _PING.sub(_JOINER, text).encode()
        if len(data) <= _MAX_FALLBACK_BYTES:
            return data.decode()
        return re.sub(r"&\w*$", "", data[: _MAX_FALLBACK_BYTES - len("…".encode())].decode(errors="ignore")) + "…"

    def unstyled(self) -> Self:
        text = spell_out_links(self.styled)
        text = text if len(text) <= 2 * _MAX_LENGTH else self.styled.text
        return self.model_copy(update={"styled": Styled(text)})


def render(reply: Reply) -> list[Body]:
    if reply.reaction:
        return [Body(styled=Styled(reply.reaction), reaction=reply.reaction)]
    *first, last = _parts(reply.markdown)
    return [*(Body(styled=part) for part in first), Body(styled=last, actions=reply.actions)]


def home(sections: Sequence[Reply]) -> list[Block]:
    blocks: list[Block] = []
    for section in sections:
        blocks += [{"type": "divider"}, *map(_rich_text, _parts(section.markdown))]
    return blocks[1:][:_MAX_HOME_BLOCKS]


def _parts(markdown: str) -> list[Styled]:
    return list(_split_to_fit(_with_bare_links(flatten(markdown)), _MAX_LENGTH)) or [Styled("…")]


def _split_to_fit(styled: Styled, units: int) -> Iterator[Styled]:
    """Yield parts whose blocks are small enough.

    Each stretch of a link repeats its address, so a short text can still make too large a block.
    """
    for part in split(styled, units=units, max_spans=_MAX_SPANS):
        if len(json.dumps(_rich_text(part), ensure_ascii=False)) <= _MAX_BLOCKS_LENGTH:
            yield part
        else:
            yield from _split_to_fit(part, max(2, units // 2))


def _with_bare_links(styled: Styled) -> Styled:
    """Mark each bare address as a link, since rich text does not detect them."""
    taken = {at for span in styled.spans if span.style in ("link", "code", "pre") for at in range(span.start, span.end)}
    links = [
        Span("link", *found.span(), found[0])
        for found in _URL.finditer(styled.text)
        if taken.isdisjoint(range(*found.span())) and len(found[0]) <= LONGEST_LINK
    ]
    return Styled(styled.text, tuple(sorted([*styled.spans, *links], key=lambda span: (span.start, -span.end))))


def _button(number: int, action: Action) -> Block:
    label = clip(_PING.sub(_JOINER, action.label).strip() or "…", _MAX_LABEL_LENGTH)
    text = {"type": "plain_text", "text": label, "emoji": False}
    return {"type": "button", "action_id": f"press.{number}", "text": text, "value": action.action}


def _rich_text(styled: Styled) -> Block:
    sections = []
    for kind, runs in groupby(_runs(styled), key=lambda run: run[0]):
        elements = [element for _, element in runs]
        if kind == "section":  # Slack starts a line of its own around a quote or a code block.
            elements[0]["text"] = elements[0]["text"].removeprefix("\n")
            elements[-1]["text"] = elements[-1]["text"].removesuffix("\n")
        if elements := [element for element in elements if element["text"]]:
            sections.append({"type": f"rich_text_{kind}", "elements": elements})
    return {"type": "rich_text", "elements": sections}


def _runs(styled: Styled) -> Iterator[tuple[str, Block]]:
    """Yield each stretch of one style, with the kind of section that it is in.

    What looks like a ping is also cut in two, which does not show, so that no string in a payload is one.
    """
    cuts = {0, len(styled.text), *(ping.start() for ping in _PING.finditer(styled.text))}
    cuts |= {edge for span in styled.spans for edge in (span.start, span.end)}
    for start, end in pairwise(sorted(cuts)):
        covering = {span.style: span for span in styled.spans if span.start <= start and end <= span.end}
        element: Block = {"type": "text", "text": styled.text[start:end]}
        if "link" in covering:
            element |= {"type": "link", "url": covering["link"].detail}
        if style := {name: True for name in covering if name in _STYLES}:
            element["style"] = style
        if "pre" in covering:
            yield "preformatted", element
        elif "quote" in covering:
            yield "quote", element
        else:
            yield "section", element

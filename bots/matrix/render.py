"""Replies as Matrix messages: HTML, a plain body, and numbers in place of buttons. Pure."""

import json
import re
from collections.abc import Iterator
from html import escape
from urllib.parse import unquote

from markdown_it.token import Token
from pydantic import BaseModel

from bots.common.markup import Span, Styled, flatten, parser, spell_out_links
from bots.common.split import split
from bots.matrix.payloads import Json
from core.base.i18n import _
from core.base.replies import Action, Reply
from core.base.text import clip, is_too_intricate, literal

ACTIONS = "org.bethink.actions"
"""The field in which a message carries what its numbers stand for."""

# An event may have 65,536 bytes. Encryption adds a third, and the envelope and an edit's fallback need the rest.
_MAX_BYTES = 38_000
_EDIT_FALLBACK_LENGTH = 300
_MAX_LENGTH = 16_000
_MAX_SPANS = 400
_MAX_LINK_LENGTH = 2000
_MAX_NESTING = 20
_MAX_INLINE_CHOICES = 3
_TAGS = {"bold": "strong", "italic": "em", "strike": "del", "code": "code", "quote": "blockquote"}


class Body(BaseModel):
    """One message, as the outbox stores it."""

    plain: str
    html: str = ""
    actions: tuple[str, ...] = ()
    is_reaction: bool = False

    def content(self) -> Json:
        """Return the event's content.

        Without `m.mentions`, even an empty one, a name in the text would notify its owner.
        """
        content: Json = {"msgtype": "m.text", "body": _without_room_ping(self.plain), "m.mentions": {}}
        if self.html:
            content |= {"format": "org.matrix.custom.html", "formatted_body": _without_room_ping(self.html)}
        return content | ({ACTIONS: list(self.actions)} if self.actions else {})

    def replacing(self, event_id: str) -> Json:
        fallback = Body(plain=f"* {clip(self.plain, _EDIT_FALLBACK_LENGTH)}").content()
        relation = {"rel_type": "m.replace", "event_id": event_id}
        return fallback | {"m.new_content": self.content(), "m.relates_to": relation}

    @property
    def fits(self) -> bool:
        """Return whether it fits in one event, measured as nio encrypts it: with all but ASCII escaped."""
        return len(json.dumps(self.content())) <= _MAX_BYTES


def render(reply: Reply) -> list[Body]:
    if reply.reaction:
        return [Body(plain=reply.reaction, is_reaction=True)]
    actions = tuple(action.action for action in reply.actions)
    # Each is parsed alone, so that an open code fence in the text cannot swallow the legend.
    pieces = [piece for piece in (reply.markdown, _legend(reply.actions)) if piece.strip()] or ["…"]
    styled = [flatten(piece) for piece in pieces]
    whole = Body(
        plain="\n\n".join(map(spell_out_links, styled)),
        html="".join(
            _html_from_markdown(piece) or _html_from_spans(flat) for piece, flat in zip(pieces, styled, strict=True)
        ),
        actions=actions,
    )
    if whole.fits:
        return [whole]
    *first, last = (body for flat in styled for body in _split_to_fit(flat, _MAX_LENGTH))
    return [*first, last.model_copy(update={"actions": actions})]


def keycap(number: int) -> str:
    """Return the emoji for a number, or above ten the number in brackets."""
    if number < 10:
        return f"{number}\ufe0f\u20e3"
    return "🔟" if number == 10 else f"({number})"


def _legend(actions: tuple[Action, ...]) -> str:
    choices = [f"{keycap(number)} {literal(action.label)}" for number, action in enumerate(actions, 1)]
    if len(choices) <= _MAX_INLINE_CHOICES:
        return " · ".join(choices)
    return "\n".join([*choices, f"*{_('React with a number, or reply to this message with it.')}*"])


def _without_room_ping(text: str) -> str:
    """Break up "@room" with a word joiner. Older clients ignore `m.mentions`, and would notify everyone."""
    return re.sub(r"@(?=room\b)", "@\u2060", text, flags=re.IGNORECASE)


def _may_link(address: str) -> bool:
    """Return whether an address may be a link.

    Clients show a matrix.to link as a pill. Only one to a message, such as a moment's original, may be that.
    """
    if "matrix.to" in unquote(address).lower():
        return bool(re.fullmatch(r"https://matrix\.to/#/![^/]+/\$.+", unquote(address)))
    return address.startswith(("http://", "https://"))


def _html_from_markdown(markdown: str) -> str:
    """Return HTML with real lists, headings and tables, or "" if only `flatten` can make the text safe."""
    if is_too_intricate(markdown):
        return ""
    markdown_it = parser()
    tokens = markdown_it.parse(markdown)
    depth = 0
    for token in _walk(tokens):
        depth += token.nesting
        is_unsafe = token.type == "image" or (token.type == "link_open" and not _may_link(str(token.attrs["href"])))
        if is_unsafe or depth > _MAX_NESTING:
            return ""
        token.attrs.pop("style", None)
        if token.tag == "s":
            token.tag = "del"
    return str(markdown_it.renderer.render(tokens, markdown_it.options, {})).strip()


def _walk(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from token.children or ()


def _split_to_fit(styled: Styled, units: int) -> Iterator[Body]:
    if any(len(span.detail) > _MAX_LINK_LENGTH for span in styled.spans):  # An address cannot be cut, but text can.
        styled = Styled(spell_out_links(styled))
    for part in split(styled, units=units, max_spans=_MAX_SPANS):
        body = Body(plain=spell_out_links(part), html=_html_from_spans(part))
        if body.fits or units <= 2:
            yield body
        else:
            yield from _split_to_fit(part, units // 2)


def _html_from_spans(styled: Styled) -> str:
    pieces: list[str] = []
    opened: list[Span] = []
    written = 0

    def write_to(end: int) -> None:
        nonlocal written
        text = escape(styled.text[written:end], quote=False)
        in_code = any(span.style == "pre" for span in opened)
        pieces.append(text if in_code else text.replace("\n", "<br>").replace("    ", "\u00a0" * 4))
        written = max(written, end)

    def close_to(position: int) -> None:
        while opened and opened[-1].end <= position:
            write_to(opened[-1].end)
            pieces.append(_tags(opened.pop())[1])

    for span in sorted(styled.spans, key=lambda span: (span.start, -span.end, span.style != "quote")):
        close_to(span.start)
        write_to(span.start)
        pieces.append(_tags(span)[0])
        opened.append(span)
    close_to(len(styled.text))
    write_to(len(styled.text))
    return f"<div>{''.join(pieces)}</div>"


def _tags(span: Span) -> tuple[str, str]:
    if span.style == "link":
        return (f'<a href="{escape(span.detail)}">', "</a>") if _may_link(span.detail) else ("", "")
    if span.style == "pre":
        language = f' class="language-{escape(span.detail)}"' if span.detail else ""
        return f"<pre><code{language}>", "</code></pre>"
    return f"<{_TAGS[span.style]}>", f"</{_TAGS[span.style]}>"

"""Replies as Telegram messages. Styles travel as entities, so there is no markup to escape or to break."""

from typing import Self

from pydantic import BaseModel
from telegram import InlineKeyboardButton, InlineKeyboardMarkup, MessageEntity

from bots.common.markup import Style, Styled, flatten, spell_out_links
from bots.common.split import split, utf16_length
from core.base.replies import Action, Reply

_MAX_LENGTH = 4096
_MAX_ENTITIES = 100  # Telegram silently drops the rest.
_BUTTONS_PER_ROW = 3
_ENTITIES: dict[Style, str] = {
    "bold": "bold",
    "italic": "italic",
    "strike": "strikethrough",
    "code": "code",
    "pre": "pre",
    "link": "text_link",
    "quote": "blockquote",
}


class Body(BaseModel):
    """One message, as the outbox stores it."""

    styled: Styled = Styled("")
    actions: tuple[Action, ...] = ()
    reaction: str = ""

    def entities(self) -> list[MessageEntity]:
        text = self.styled.text
        return [
            MessageEntity(
                _ENTITIES[span.style],
                offset=utf16_length(text[: span.start]),
                length=utf16_length(text[span.start : span.end]),
                url=span.detail if span.style == "link" else None,
                language=(span.detail or None) if span.style == "pre" else None,
            )
            for span in self.styled.spans
        ]

    def keyboard(self) -> InlineKeyboardMarkup | None:
        buttons = [InlineKeyboardButton(action.label, callback_data=action.action) for action in self.actions]
        rows = [buttons[start : start + _BUTTONS_PER_ROW] for start in range(0, len(buttons), _BUTTONS_PER_ROW)]
        return InlineKeyboardMarkup(rows) if rows else None

    def unstyled(self) -> Self:
        text = spell_out_links(self.styled)
        return self.model_copy(
            update={"styled": Styled(text if utf16_length(text) <= _MAX_LENGTH else self.styled.text)}
        )


def render(reply: Reply) -> list[Body]:
    if reply.reaction:
        return [Body(styled=Styled(reply.reaction), reaction=reply.reaction)]
    *first, last = split(flatten(reply.markdown), units=_MAX_LENGTH, max_spans=_MAX_ENTITIES) or [Styled("…")]
    return [*(Body(styled=part) for part in first), Body(styled=last, actions=reply.actions)]

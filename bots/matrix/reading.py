"""Looks up what an event refers to, so that it can be translated."""

from bots.matrix import translate
from bots.matrix.payloads import MESSAGE, REACTION, REDACTION, RoomEvent, items, table
from bots.matrix.render import ACTIONS
from bots.matrix.session import Session
from bots.matrix.translate import PIN, PLATFORM, EventContext
from core.base.events import Button, Deleted, Event


async def read(session: Session, event: RoomEvent, context: EventContext) -> Event | None:
    """Return what a decrypted event means to Bethink, if anything."""
    if event.type == REDACTION:
        return Deleted(PLATFORM, event.room, event.redacts) if event.redacts else None
    if event.sender == session.me:
        await _record_actions(session, event)
    elif event.type == REACTION and event.reacts_to:
        return await _reaction(session, event, context)
    elif event.type == MESSAGE and event.replaces:
        if original := await session.history.event(event.room, event.replaces):
            replied = await session.history.message(event.room, original.replies_to)
            return translate.edit(event, original, context, replied)
    elif location := translate.location(event, context):
        return location
    elif not event.replaces:
        replied = await session.history.message(event.room, event.replies_to)
        message = translate.message(event, context, replied)
        chosen = translate.choice(message.text) if message and not message.attachments else None
        if chosen and (press := await _press(session, event, replied, chosen, context)):
            return press
        return message
    return None


async def _record_actions(session: Session, event: RoomEvent) -> None:
    """Store what the numbers on one of the bot's own messages stand for.

    This is done from the timeline and not on sending, so a number means what it did when the person chose it.
    """
    if event.type == MESSAGE and event.replaces:
        await session.records.save_actions(event.replaces, items(table(event.content, "m.new_content"), ACTIONS))
    elif actions := items(event.content, ACTIONS):
        await session.records.save_actions(event.id, actions)


async def _reaction(session: Session, event: RoomEvent, context: EventContext) -> Event | None:
    key = translate.reaction_key(event)
    if key == PIN:
        return translate.pin(event, await session.history.message(event.room, event.reacts_to), context)
    if chosen := translate.choice(key):
        return await _press(session, event, await session.history.message(event.room, event.reacts_to), chosen, context)
    return None


async def _press(
    session: Session, event: RoomEvent, card: RoomEvent | None, chosen: int, context: EventContext
) -> Button | None:
    if card is None or card.sender != session.me:
        return None
    return translate.button(event, card, await session.records.actions(card.id), chosen, context)

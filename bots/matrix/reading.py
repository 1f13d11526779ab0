"""Looks up what an event refers to, so that it can be translated."""

from bots.matrix import translate
from bots.matrix.payloads import MESSAGE, REACTION, REDACTION, RoomEvent, items, table
from bots.matrix.render import ACTIONS
from bots.matrix.session import Session
from bots.matrix.translate import PIN, PLATFORM, EventContext
from core.base.events import Button, Deleted, Event


async def read(session: Session, event: RoomEvent, scene: EventContext) -> Event | None:
    """Takes a decrypted event."""
    if event.type == REDACTION:
        return Deleted(PLATFORM, event.room, event.redacts) if event.redacts else None
    if event.sender == session.me:
        await _note_offer(session, event)
    elif event.type == REACTION and event.reacts_to:
        return await _reaction(session, event, scene)
    elif event.type == MESSAGE and event.replaces:
        if original := await session.history.event(event.room, event.replaces):
            return translate.edit(
                event, original, scene, await session.history.message(event.room, original.replies_to)
            )
    elif location := translate.location(event, scene):
        return location
    elif not event.replaces:
        replied = await session.history.message(event.room, event.replies_to)
        message = translate.message(event, scene, replied)
        chosen = translate.choice(message.text) if message and not message.attachments else None
        return (await _press(session, event, replied, chosen, scene) if chosen else None) or message
    return None


async def _note_offer(session: Session, event: RoomEvent) -> None:
    """Noted from the timeline and not on sending, so a number means what it did when the person chose it."""
    if event.type == MESSAGE and event.replaces:
        await session.records.keep_offer(event.replaces, items(table(event.content, "m.new_content"), ACTIONS))
    elif actions := items(event.content, ACTIONS):
        await session.records.keep_offer(event.id, actions)


async def _reaction(session: Session, event: RoomEvent, scene: EventContext) -> Event | None:
    key = translate.reaction_key(event)
    if key == PIN:
        return translate.pin(event, await session.history.message(event.room, event.reacts_to), scene)
    if chosen := translate.choice(key):
        return await _press(session, event, await session.history.message(event.room, event.reacts_to), chosen, scene)
    return None


async def _press(
    session: Session, event: RoomEvent, card: RoomEvent | None, chosen: int, scene: EventContext
) -> Button | None:
    if card is None or card.sender != session.me:
        return None
    return translate.button(event, card, await session.records.offer(card.id), chosen, scene)

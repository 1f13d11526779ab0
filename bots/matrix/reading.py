"""Looks up what an event refers to, so that it can be translated."""

from bots.matrix import translate
from bots.matrix.payloads import MESSAGE, REACTION, REDACTION, RoomEvent, items, table
from bots.matrix.render import ACTIONS
from bots.matrix.shift import Shift
from bots.matrix.translate import PIN, PLATFORM, Scene
from core.events import Button, Deleted, Event


async def read(shift: Shift, event: RoomEvent, scene: Scene) -> Event | None:
    """Takes a decrypted event."""
    if event.type == REDACTION:
        return Deleted(PLATFORM, event.room, event.redacts) if event.redacts else None
    if event.sender == shift.me:
        await _note_offer(shift, event)
    elif event.type == REACTION and event.reacts_to:
        return await _reaction(shift, event, scene)
    elif event.type == MESSAGE and event.replaces:
        if original := await shift.history.event(event.room, event.replaces):
            return translate.edit(event, original, scene, await shift.history.message(event.room, original.replies_to))
    elif location := translate.location(event, scene):
        return location
    elif not event.replaces:
        replied = await shift.history.message(event.room, event.replies_to)
        message = translate.message(event, scene, replied)
        chosen = translate.choice(message.text) if message and not message.attachments else None
        return (await _press(shift, event, replied, chosen, scene) if chosen else None) or message
    return None


async def _note_offer(shift: Shift, event: RoomEvent) -> None:
    """Noted from the timeline and not on sending, so a number means what it did when the person chose it."""
    if event.type == MESSAGE and event.replaces:
        await shift.records.keep_offer(event.replaces, items(table(event.content, "m.new_content"), ACTIONS))
    elif actions := items(event.content, ACTIONS):
        await shift.records.keep_offer(event.id, actions)


async def _reaction(shift: Shift, event: RoomEvent, scene: Scene) -> Event | None:
    key = translate.reaction_key(event)
    if key == PIN:
        return translate.pin(event, await shift.history.message(event.room, event.reacts_to), scene)
    if chosen := translate.choice(key):
        return await _press(shift, event, await shift.history.message(event.room, event.reacts_to), chosen, scene)
    return None


async def _press(shift: Shift, event: RoomEvent, card: RoomEvent | None, chosen: int, scene: Scene) -> Button | None:
    if card is None or card.sender != shift.me:
        return None
    return translate.button(event, card, await shift.records.offer(card.id), chosen, scene)

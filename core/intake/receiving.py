"""Checks access and commits an event to the inbox. Only then may its platform be acknowledged."""

from dataclasses import replace

from core.base.events import Button, Change, Edit, Event, Location, Message, Pin
from core.chat import inbox
from core.db.runtime import Runtime
from core.intake import access_codes, changes, room_filter
from core.intake.arrival import Arrival, Receipt
from core.people import access


def receive(runtime: Runtime, event: Event, *, may_try_code: bool = True) -> Receipt:
    with runtime.database.transaction() as tx:
        now = runtime.clock.now()
        if isinstance(event, Change):
            changes.apply(tx, runtime, event, now)
            return Receipt()
        if known := inbox.find(tx, event):
            return Receipt(known)
        event = replace(event, sent_at=min(event.sent_at, now))  # The platform's clock may be ahead of ours.
        if isinstance(event, Message) and event.place.is_room:
            if (to_answer := room_filter.filter_message(tx, runtime, event, now)) is None:
                return Receipt()
            event = to_answer
        account = access.admit(tx, runtime.settings, event.place.platform, event.sender)
        if isinstance(event, Message) and (
            receipt := access_codes.redeem(tx, runtime, event, account, may_try=may_try_code)
        ):
            return receipt
        if account is None:  # Someone who pins a message has not spoken to Bethink, and is not refused.
            return Receipt(is_stranger=not isinstance(event, Pin))
        arrival = Arrival.of(tx, runtime, event, account)
        match event:
            case Button():
                return Receipt(arrival.add_button(event))
            case Pin():
                return Receipt(arrival.add_pin(event))
            case Location():
                return Receipt(arrival.add_location(event))
            case Edit():
                return Receipt(arrival.add_edit(event))
        return Receipt(arrival.add_message(event))

"""The page of reminders."""

from typing import Annotated, Literal

from fastapi import Form, Response

from core.language.time.formatting import format_time
from web.api.schemas import Id
from web.dashboard.sessions import Text, Visitor, page_router
from web.features.reminders import api

router = page_router()

Back = Annotated[Literal["", "/reminders"], Form()]
"""The page that the form is on, as Today has some of them too."""
Occurrence = Annotated[api.Occurrence, Form()]


@router.get("/reminders")
def show_reminders(visitor: Visitor) -> Response:
    return visitor.page("reminders/reminders.html", reminders=api.list_reminders(visitor.caller))


@router.post("/reminders")
def set_reminder(visitor: Visitor, text: Text, when: Text) -> Response:
    made = api.set_reminder(visitor.caller, api.NewReminder(text=text, when=when))
    return visitor.redirect("/reminders", f"Set for {format_time(made.next_at, visitor.zone)}." if made.next_at else "")


@router.post("/reminders/{id}/complete")
def complete_reminder(visitor: Visitor, id: Id, occurrence: Occurrence = None, back: Back = "") -> Response:
    api.complete_reminder(visitor.caller, id, api.Complete(occurrence=occurrence))
    return visitor.redirect(back)


@router.post("/reminders/{id}/snooze")
def snooze_reminder(visitor: Visitor, id: Id, occurrence: Occurrence = None) -> Response:
    api.snooze_reminder(visitor.caller, id, api.Snooze(minutes=60, occurrence=occurrence))
    return visitor.redirect("/reminders", "Put off by an hour.")


@router.post("/reminders/{id}/rename")
def rename_reminder(visitor: Visitor, id: Id, text: Text) -> Response:
    renamed = api.rename_reminder(visitor.caller, id, api.Rename(text=text))
    return visitor.redirect("/reminders", f"Renamed: {renamed.text}")


@router.post("/reminders/{id}/cancel")
def cancel_reminder(visitor: Visitor, id: Id) -> Response:
    return visitor.redirect("/reminders", f"Cancelled: {api.cancel_reminder(visitor.caller, id).text}")

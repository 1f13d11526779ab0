"""Today, and the pages of what is kept: reminders, lists, tasks, moments and the vault."""

from typing import Annotated, Literal

from fastapi import Form, Response

from core.features.agenda import today as days
from core.language.time.formatting import spell
from web.api import lists, memory, moments, reminders, tasks
from web.api.moments import Filter
from web.api.shapes import Before, Id
from web.dashboard.sessions import Text, Visitor, pages

router = pages()

Back = Annotated[Literal["", "/reminders", "/lists"], Form()]
"""The page that the form is on. Today has some of the others' forms."""
Shown = Annotated[reminders.Shown, Form()]

_PAGE = 30


@router.get("")
def today(visitor: Visitor) -> Response:
    with visitor.caller.asking() as request:
        day = days.gather(request.tx, request.audience, request.zone, request.now)
        due = [(each, reminders.Reminder.of(request, each.reminder)) for each in day.reminders]
    later = [each for each in reminders.list_reminders(visitor.caller) if each.id not in {shown.id for _, shown in due}]
    learned = memory.list_memories(visitor.caller, limit=5)
    return visitor.page(
        "today.html", day=day, due=due, later=[each for each in later if each.next_at][:3], learned=learned
    )


@router.get("/reminders")
def show_reminders(visitor: Visitor) -> Response:
    return visitor.page("reminders.html", reminders=reminders.list_reminders(visitor.caller))


@router.post("/reminders")
def set_reminder(visitor: Visitor, text: Text, when: Text) -> Response:
    made = reminders.set_reminder(visitor.caller, reminders.NewReminder(text=text, when=when))
    return visitor.go("/reminders", f"Set for {spell(made.next_at, visitor.zone)}." if made.next_at else "")


@router.post("/reminders/{id}/complete")
def complete_reminder(visitor: Visitor, id: Id, occurrence: Shown = None, back: Back = "") -> Response:
    reminders.complete_reminder(visitor.caller, id, reminders.Complete(occurrence=occurrence))
    return visitor.go(back)


@router.post("/reminders/{id}/snooze")
def snooze_reminder(visitor: Visitor, id: Id, occurrence: Shown = None) -> Response:
    reminders.snooze_reminder(visitor.caller, id, reminders.Snooze(minutes=60, occurrence=occurrence))
    return visitor.go("/reminders", "Put off by an hour.")


@router.post("/reminders/{id}/rename")
def rename_reminder(visitor: Visitor, id: Id, text: Text) -> Response:
    renamed = reminders.rename_reminder(visitor.caller, id, reminders.Rename(text=text))
    return visitor.go("/reminders", f"Renamed: {renamed.text}")


@router.post("/reminders/{id}/cancel")
def cancel_reminder(visitor: Visitor, id: Id) -> Response:
    return visitor.go("/reminders", f"Cancelled: {reminders.cancel_reminder(visitor.caller, id).text}")


@router.get("/lists")
def show_lists(visitor: Visitor) -> Response:
    return visitor.page("lists.html", lists=lists.list_lists(visitor.caller))


@router.post("/lists")
def create_list(visitor: Visitor, name: Text) -> Response:
    lists.create_list(visitor.caller, lists.NewList(name=name))
    return visitor.go("/lists")


@router.post("/lists/{id}/delete")
def delete_list(visitor: Visitor, id: Id) -> Response:
    lists.delete_list(visitor.caller, id)
    return visitor.go("/lists", "Deleted. In a chat, /list undo brings it back.")


@router.post("/lists/{id}/items")
def add_item(visitor: Visitor, id: Id, text: Text) -> Response:
    lists.add_items(visitor.caller, id, lists.Items(items=[text]))
    return visitor.go("/lists")


@router.post("/lists/{id}/items/{item_id}/tick")
def tick_item(visitor: Visitor, id: Id, item_id: Id, is_ticked: Annotated[bool, Form()], back: Back = "") -> Response:
    lists.tick_item(visitor.caller, id, item_id, lists.Tick(is_ticked=is_ticked))
    return visitor.go(back)


@router.post("/lists/{id}/items/{item_id}/remove")
def remove_item(visitor: Visitor, id: Id, item_id: Id) -> Response:
    lists.remove_item(visitor.caller, id, item_id)
    return visitor.go("/lists")


@router.get("/tasks")
def show_tasks(visitor: Visitor) -> Response:
    return visitor.page("tasks.html", tasks=tasks.list_tasks(visitor.caller))


@router.post("/tasks/{id}")
def steer_task(visitor: Visitor, id: Id, do: Annotated[tasks.Verb, Form()]) -> Response:
    tasks.steer_task(visitor.caller, id, tasks.Steering(do=do))
    return visitor.go("/tasks")


@router.get("/moments")
def show_moments(visitor: Visitor, query: Filter = "", before: Before = None) -> Response:
    found = moments.list_moments(visitor.caller, query, before, _PAGE)
    return visitor.page("moments.html", moments=found, query=query, has_more=len(found) == _PAGE and not query)


@router.post("/moments/{id}/unpin")
def unpin_moment(visitor: Visitor, id: Id) -> Response:
    moments.unpin_moment(visitor.caller, id)
    return visitor.go("/moments", "Unpinned.")


@router.get("/vault")
def show_vault(visitor: Visitor, tag: Filter = "") -> Response:
    caller = visitor.caller
    return visitor.page("vault.html", tags=moments.list_tags(caller), notes=moments.list_notes(caller, tag), tag=tag)

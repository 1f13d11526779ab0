"""The owner's page of members and invites."""

from fastapi import Response

from web.api.admin import people
from web.api.shapes import Id
from web.dashboard.sessions import OwnerVisitor, pages

router = pages("/people")


@router.get("")
def members(visitor: OwnerVisitor) -> Response:
    return visitor.page("people.html", members=people.list_people(visitor.caller), invite=None)


@router.post("")
def invite(visitor: OwnerVisitor) -> Response:
    return visitor.page("people.html", members=people.list_people(visitor.caller), invite=people.invite(visitor.caller))


@router.post("/{id}/remove")
def remove(visitor: OwnerVisitor, id: Id) -> Response:
    people.remove_person(visitor.caller, id)
    return visitor.go("/people", "Removed. A new invite would bring them back.")

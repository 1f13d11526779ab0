"""The owner lets people in, and removes them."""

from datetime import datetime
from typing import Literal

from fastapi import HTTPException

from core.base.ids import PersonId
from core.features.accounts import membership
from core.people import accounts
from web.api.shapes import Id, Shown, routes
from web.callers import Owner
from web.errors import missing

router = routes("People", "/admin")


class MemberAccount(Shown):
    platform: str
    address: str
    name: str


class Member(Shown):
    id: int
    role: Literal["owner", "member"]
    accounts: list[MemberAccount]


class Invite(Shown):
    code: str
    expires_at: datetime


@router.get("/people")
def list_people(caller: Owner) -> list[Member]:
    with caller.runtime.database.transaction() as tx:
        members = membership.members(tx, caller.runtime.settings)
    return [
        Member(id=own[0].person_id, role=own[0].role, accounts=[MemberAccount.model_validate(each) for each in own])
        for own in members
    ]


@router.post("/invites", status_code=201)
def invite(caller: Owner) -> Invite:
    """A code that lets in the first person to send it to Bethink in a private chat."""
    runtime = caller.runtime
    with runtime.database.transaction() as tx:
        code, expires_at = membership.invite(tx, caller.account, runtime.clock.now())
    return Invite(code=code, expires_at=expires_at)


@router.delete("/people/{id}", status_code=204)
def remove_person(caller: Owner, id: Id) -> None:
    """They lose access and their keys, and their reminders and tasks end. A new invite brings them back."""
    with caller.runtime.database.transaction() as tx:
        own = accounts.of_person(tx, PersonId(id))
        if not own or own[0].removed:
            raise missing("member")
        if own[0].role == "owner":
            raise HTTPException(409, "The owner cannot be removed.")
        membership.remove(tx, own, caller.runtime.clock.now())

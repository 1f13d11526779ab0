"""The caller, their usage and their keys, and the people whom the owner has let in.

No route makes a key: one that was made with another could outlive its revocation.
"""

from datetime import date, datetime, timedelta
from typing import Annotated, Literal

from fastapi import HTTPException, Query
from pydantic import BaseModel

from core.base.ids import PersonId
from core.features.accounts import membership
from core.features.knowledge import forgetting as knowledge_forgetting
from core.llm import budgets, usage
from core.people import accounts, credentials
from web.api.schemas import Id, ResponseBody, api_router
from web.callers import Owner, Person
from web.errors import not_found
from web.features.conversation.api import Spent

router = api_router("You")
keys_router = api_router("Keys", "/keys")
owner_router = api_router("People", "/admin")


class Me(BaseModel):
    name: str
    is_owner: bool
    timezone: str
    accounts: list[str]


class SpentOn(Spent):
    day: date


class SpentBy(Spent):
    person_id: int


class Budget(ResponseBody):
    kind: budgets.Kind
    unit: Literal["tokens", "calls", "dollars"]
    limit: float
    used: float
    lifts_at: datetime


class Key(ResponseBody):
    id: int
    name: str
    app: str
    created_at: datetime
    used_at: datetime | None


class MemberAccount(ResponseBody):
    platform: str
    address: str
    name: str


class Member(ResponseBody):
    id: int
    role: Literal["owner", "member"]
    accounts: list[MemberAccount]


class Invite(ResponseBody):
    code: str
    expires_at: datetime


@router.get("/me")
def me(caller: Person) -> Me:
    """Show who the key belongs to, with their linked accounts."""
    with caller.request() as request:
        asker = request.asker
        addresses = [f"{each.platform}:{each.address}" for each in knowledge_forgetting.own_accounts(request)]
        return Me(name=asker.name, is_owner=asker.runs_install, timezone=request.zone.key, accounts=addresses)


@router.get("/usage")
def daily_usage(caller: Person, days: Annotated[int, Query(ge=1, le=366)] = 30) -> list[SpentOn]:
    """List the tokens that you have used and their cost, by day and by the model's role."""
    with caller.request() as request:
        start = usage.day_start(request.settings, request.asker, request.now) - timedelta(days=days - 1)
        return [SpentOn.model_validate(each) for each in usage.by_day(request.tx, request.asker, start)]


@router.get("/budgets")
def list_budgets(caller: Person) -> list[Budget]:
    """List the daily budgets that hold for you, with what has been used of each."""
    with caller.request() as request:
        found = budgets.of_person(request.tx, request.settings, request.asker, request.now, with_unattended=True)
        return [Budget.model_validate(each) for each in found]


@owner_router.get("/usage")
def usage_by_person(caller: Owner, days: Annotated[int, Query(ge=1, le=366)] = 30) -> list[SpentBy]:
    """List the tokens that each person has used and their cost, by the model's role."""
    with caller.request() as request:
        start = usage.day_start(request.settings, request.asker, request.now) - timedelta(days=days - 1)
        return [SpentBy.model_validate(each) for each in usage.total_since(request.tx, start)]


@keys_router.get("")
def list_keys(caller: Person) -> list[Key]:
    """List your keys, without their secrets."""
    with caller.request() as request:
        return [Key.model_validate(key) for key in credentials.keys(request.tx, request.asker)]


@keys_router.delete("/{id}", status_code=204)
def revoke_key(caller: Person, id: Id) -> None:
    """Revoke one of your keys."""
    with caller.request() as request:
        if id not in {key.id for key in credentials.keys(request.tx, request.asker)}:
            raise not_found("key")
        credentials.revoke(request.tx, request.asker, id)


@owner_router.get("/people")
def list_people(caller: Owner) -> list[Member]:
    """List the owner and the members, with their accounts."""
    with caller.runtime.database.transaction() as tx:
        members = membership.members(tx, caller.runtime.settings)
    return [
        Member(id=own[0].person_id, role=own[0].role, accounts=[MemberAccount.model_validate(each) for each in own])
        for own in members
    ]


@owner_router.post("/invites", status_code=201)
def invite(caller: Owner) -> Invite:
    """Make a code that lets in the first person to send it to Bethink in a private chat."""
    runtime = caller.runtime
    with runtime.database.transaction() as tx:
        code, expires_at = membership.invite(tx, caller.account, runtime.clock.now())
    return Invite(code=code, expires_at=expires_at)


@owner_router.delete("/people/{id}", status_code=204)
def remove_person(caller: Owner, id: Id) -> None:
    """Remove a member.

    They lose access and their keys, and their reminders and tasks end. A new invite brings them back.
    """
    with caller.runtime.database.transaction() as tx:
        own = accounts.of_person(tx, PersonId(id))
        if not own or own[0].removed:
            raise not_found("member")
        if own[0].role == "owner":
            raise HTTPException(409, "The owner cannot be removed.")
        membership.remove(tx, own, caller.runtime.clock.now())

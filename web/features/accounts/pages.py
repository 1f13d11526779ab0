"""A person's account and usage, and the owner's page of members and invites."""

from collections import Counter
from datetime import date, timedelta
from typing import Annotated

from fastapi import Form, Response

from core.features.knowledge.forgetting import OWNER_WARNING
from core.llm import budgets
from core.llm.prices import format_dollars
from core.people import credentials
from web.api.schemas import Id
from web.callers import Caller
from web.dashboard import charts
from web.dashboard.sessions import OwnerVisitor, Visitor, page_router
from web.features.accounts import api

router = page_router()
owner_router = page_router("/people")

_DAYS = 30
_MILLIONTHS = 1_000_000  # A chart takes whole numbers.


@router.get("/account")
def show_account(visitor: Visitor) -> Response:
    return visitor.page("accounts/account.html", keys=api.list_keys(visitor.caller), made=None, warning=OWNER_WARNING)


@router.post("/account")
def create_key(visitor: Visitor, name: Annotated[str, Form()] = "", app: Annotated[str, Form()] = "") -> Response:
    with visitor.caller.request() as request:
        made = credentials.create_key(request.tx, request.settings, request.asker, request.now, name=name, app=app)
    return visitor.page("accounts/account.html", keys=api.list_keys(visitor.caller), made=made, warning=OWNER_WARNING)


@router.post("/account/keys/{id}/revoke")
def revoke_key(visitor: Visitor, id: Id) -> Response:
    api.revoke_key(visitor.caller, id)
    return visitor.redirect("/account", "That key no longer works.")


@router.get("/usage")
def show_usage(visitor: Visitor) -> Response:
    with visitor.caller.request() as request:
        limits = budgets.of_person(request.tx, request.settings, request.asker, request.now, with_unattended=True)
        runs_install = request.asker.runs_install
    spent = api.daily_usage(visitor.caller, _DAYS)
    today = request.now.astimezone(visitor.zone).date()
    days = [today - timedelta(days=ago) for ago in reversed(range(_DAYS))]
    roles = list(dict.fromkeys(["reply", *(each.role for each in spent)]))
    tokens = Counter({(each.day, each.role): each.prompt_tokens + each.completion_tokens for each in spent})
    calls = Counter({(each.day, each.role): each.calls for each in spent})
    costs = Counter({(each.day, each.role): round(each.cost * _MILLIONTHS) for each in spent if each.cost})

    def chart(amounts: Counter[tuple[date, str]]) -> charts.Bars:
        return charts.stacked_bars([[amounts[day, role] for role in roles] for day in days])

    return visitor.page(
        "accounts/usage.html",
        spent=spent,
        days=days,
        roles=roles,
        charts=[
            *([("Cost a day", chart(costs), lambda amount: format_dollars(amount / _MILLIONTHS))] if costs else []),
            ("Tokens a day", chart(tokens), "{:,}".format),
            ("Model calls a day", chart(calls), "{:,}".format),
        ],
        today=[each for each in spent if each.day == today],
        budgets=limits,
        assumed_price=budgets.describe_assumed_price(),
        people=_usage_of_people(visitor.caller) if runs_install else [],
    )


def _usage_of_people(caller: Caller) -> list[tuple[str, list[api.SpentBy], list[api.SpentBy]]]:
    """Return each person's name, with what they have spent today and in the month."""
    today, month = (api.usage_by_person(caller, days) for days in (1, _DAYS))
    return [
        (
            member.accounts[0].name,
            [each for each in today if each.person_id == member.id],
            [each for each in month if each.person_id == member.id],
        )
        for member in api.list_people(caller)
    ]


@owner_router.get("")
def members(visitor: OwnerVisitor) -> Response:
    return visitor.page("accounts/people.html", members=api.list_people(visitor.caller), invite=None)


@owner_router.post("")
def invite(visitor: OwnerVisitor) -> Response:
    return visitor.page(
        "accounts/people.html", members=api.list_people(visitor.caller), invite=api.invite(visitor.caller)
    )


@owner_router.post("/{id}/remove")
def remove(visitor: OwnerVisitor, id: Id) -> Response:
    api.remove_person(visitor.caller, id)
    return visitor.redirect("/people", "Removed. A new invite would bring them back.")

"""Whom a reminder is for, and where it rings."""

from dataclasses import dataclass, replace

from core.agent.request import Refused, Request
from core.base.i18n import _, format_list
from core.base.ids import ConversationId
from core.base.text import fold, literal
from core.chat import chats, rooms
from core.features.reminders import store
from core.features.reminders.drafts import Draft
from core.features.reminders.reading.parsed import ME, US
from core.features.reminders.store import Kind
from core.people import access, accounts
from core.people.accounts import Account


@dataclass(frozen=True)
class Recipient:
    kind: Kind
    account: Account
    rings_in: ConversationId
    passes_on_to: tuple[str, ...] = ()
    """People whom Bethink cannot tell from their description, so that the asker is to remind them."""
    only_passes_on: bool = False

    def text(self, subject: str) -> str:
        """Return what their reminder says."""
        if not self.passes_on_to:
            return subject
        if self.only_passes_on:
            # Translators: "remind my husband: buy bread". {people} is as it was typed after "remind".
            return _("remind {people}: {text}", people=format_list(self.passes_on_to), text=subject)
        # Translators: "buy bread (and remind my husband)". {people} is as it was typed after "remind".
        return _("{text} (and remind {people})", people=format_list(self.passes_on_to), text=subject)


class _Unreachable(Exception):
    """It says who cannot be reminded, and why."""


def find(request: Request, draft: Draft) -> tuple[list[Recipient], list[str]]:
    """Return those who can be reminded, and a sentence about each who cannot. Refuse if nobody can."""
    found, problems = [], []
    for who in (draft.who, *draft.others):
        try:
            found.append(_recipient(request, draft, who))
        except _Unreachable as problem:
            problems.append(str(problem))
    if not found:
        raise Refused(" ".join([*problems, _('So I set nothing. For yourself, say "remind me…".')]))
    people = {(each.kind, each.account.id): each for each in found}
    own = [each for each in found if each.kind == "own"]
    if described := tuple(name for each in own for name in each.passes_on_to):
        only_passes_on = all(each.only_passes_on for each in own)
        people["own", request.asker.id] = replace(own[0], passes_on_to=described, only_passes_on=only_passes_on)
        problems += [
            _('I don\'t know who "{name}" is, so I will remind you to pass it on.', name=literal(name))
            for name in described
        ]
    return list(people.values()), problems


def _recipient(request: Request, draft: Draft, who: str) -> Recipient:
    here = request.conversation
    if draft.is_prompt:
        return Recipient("prompt", request.asker, here.id)
    if who.lower() in (ME, US):
        return Recipient("room" if who.lower() == US and here.is_room else "own", request.asker, here.id)
    own = _members_called(request, who)
    if who in draft.described and not own:
        own = _members_called(request, who.split()[-1])  # "my friend Sam"
        if not own:
            return Recipient("own", request.asker, here.id, passes_on_to=(who,), only_passes_on=True)
    if not own:
        raise _Unreachable(_("I know no member called {name}.", name=literal(who)))
    if len({account.person_id for account in own}) > 1:
        raise _Unreachable(
            _("More than one member is called {name}. Use their full name or their id.", name=literal(who))
        )
    return _member(request, own)


def _member(request: Request, own: list[Account]) -> Recipient:
    """Return where to reach the one person whose accounts these are."""
    here, name = request.conversation, literal(own[0].name)
    if own[0].person_id == request.asker.person_id:
        return Recipient("own", request.asker, here.id)
    if store.refuses(request.tx, own[0], request.asker):
        raise _Unreachable(_("{name} has asked not to get reminders from you.", name=name))
    for whom in own:
        if here.is_room and whom.platform == here.platform and rooms.has(request.tx, here.chat_id, whom.address):
            return Recipient("other", whom, here.id)
    if (home := chats.home_of(request.tx, own[0].person_id)) and home.account_id:
        return Recipient("other", accounts.get(request.tx, home.account_id), home.id)
    raise _Unreachable(_("{name} has no private chat with me yet, so I can't reach them.", name=name))


def _members_called(request: Request, name: str) -> list[Account]:
    def names(account: Account) -> set[str]:
        full = fold(account.name)
        address = fold(account.address).lstrip("@")
        return {full, *full.split()[:1], address, address.partition(":")[0]}

    members = (account for account in accounts.everyone(request.tx) if access.is_member(request.settings, account))
    return [account for account in members if fold(name).lstrip("@") in names(account)]

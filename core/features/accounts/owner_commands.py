"""The owner lets people in, and removes them."""

from core.agent.request import Request
from core.base.i18n import _
from core.base.ids import PersonId
from core.base.replies import Action, Card, Reply
from core.base.text import literal
from core.features.accounts import membership
from core.people import accounts
from core.people.accounts import Account
from core.people.codes import INVITE_LIFETIME

_MOST_BUTTONS = 20


def invite(request: Request, _words: str) -> Reply:
    code, _until = membership.invite(request.tx, request.asker, request.now)
    text = _(
        "Give this code to the person you are inviting, to send to me in a private chat on any platform."
        " It works once, within {hours} hours.",
        hours=round(INVITE_LIFETIME.total_seconds() / 3600),
    )
    return Reply(f"{text}\n\n`{code}`", remembered=text)


def _describe(own: list[Account]) -> str:
    return ", ".join(literal(account.label) for account in own)


def people(request: Request, words: str) -> Reply:
    members = membership.members(request.tx, request.settings)
    verb, _space, who = words.partition(" ")
    if verb.lower() == "remove" and who:
        return _remove_by_name(request, members, who.strip())
    if words:
        return Reply(_("/people lists everyone, and /people remove NAME removes someone."))
    rows = [
        f"{number}. {_describe(own)}" + (f": {_('owner')}" if own[0].role == "owner" else "")
        for number, own in enumerate(members, 1)
    ]
    actions = [
        Action(_("Remove {number}", number=number), f"person.ask:{own[0].person_id}")
        for number, own in enumerate(members, 1)
        if own[0].role != "owner"
    ]
    how = _("/invite adds someone, and /people remove NAME removes them.")
    text = "\n".join([f"**{_('People')}**\n", *rows, f"\n{how}"])
    return Reply(text, Card(actions=tuple(actions[:_MOST_BUTTONS])) if actions else None)


def _remove_by_name(request: Request, members: list[list[Account]], who: str) -> Reply:
    def names(account: Account) -> set[str]:
        return {name.casefold() for name in (account.name, account.address, f"{account.platform}:{account.address}")}

    matches = [own for own in members if any(who.casefold() in names(account) for account in own)]
    if len(matches) == 1:
        return ask_to_remove(request, matches[0][0].person_id)
    problem = _("More than one person goes by that name.") if matches else _("Nobody goes by that name.")
    return Reply(f"{problem} {_('Use the id that /people shows, such as telegram:123.')}")


def _removable(request: Request, person_id: int) -> list[Account] | Reply:
    if not request.asker.runs_install or request.conversation.is_room:
        return Reply(_("Only the owner can remove someone, in a private chat."))
    own = accounts.of_person(request.tx, PersonId(person_id))
    if not own or own[0].removed:
        return Reply(_("They are no longer a member."))
    return Reply(_("The owner cannot be removed.")) if own[0].role == "owner" else own


def ask_to_remove(request: Request, person_id: int) -> Reply:
    if isinstance(own := _removable(request, person_id), Reply):
        return own
    return Reply(
        _(
            "Remove {name}? They lose access, whatever BETHINK_ALLOW says, and their reminders and tasks end.",
            name=_describe(own),
        ),
        Card(actions=(Action(_("Remove"), f"person.remove:{person_id}"),)),
    )


def remove(request: Request, person_id: int) -> Reply:
    if isinstance(own := _removable(request, person_id), Reply):
        return own
    membership.remove(request.tx, own, request.now)
    return Reply(_("Removed {name}. A new /invite would bring them back.", name=_describe(own)), in_place=True)

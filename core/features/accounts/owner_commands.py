"""The owner lets people in, and removes them."""

from core.agent.request import Request
from core.base.ids import PersonId
from core.base.replies import Action, Card, Reply
from core.base.text import literal, pluralize
from core.features.accounts import membership
from core.people import accounts
from core.people.accounts import Account
from core.people.codes import INVITE_LIFETIME

_MOST_BUTTONS = 20


def invite(request: Request, _: str) -> Reply:
    code, _until = membership.invite(request.tx, request.asker, request.now)
    text = (
        "Give this code to the person you are inviting, to send to me in a private chat on any platform."
        f" It works once, within {pluralize(round(INVITE_LIFETIME.total_seconds() / 3600), 'hour')}."
    )
    return Reply(f"{text}\n\n`{code}`", remembered=text)


def _describe(own: list[Account]) -> str:
    return ", ".join(literal(account.label) for account in own)


def people(request: Request, words: str) -> Reply:
    members = membership.members(request.tx, request.settings)
    verb, _, who = words.partition(" ")
    if verb.lower() == "remove" and who:
        return _remove_by_name(request, members, who.strip())
    if words:
        return Reply("/people lists everyone, and /people remove NAME removes someone.")
    rows = [
        f"{number}. {_describe(own)}{': owner' if own[0].role == 'owner' else ''}"
        for number, own in enumerate(members, 1)
    ]
    actions = [
        Action(f"Remove {number}", f"person.ask:{own[0].person_id}")
        for number, own in enumerate(members, 1)
        if own[0].role != "owner"
    ]
    text = "\n".join(["**People**\n", *rows, "\n/invite adds someone, and /people remove NAME removes them."])
    return Reply(text, Card(actions=tuple(actions[:_MOST_BUTTONS])) if actions else None)


def _remove_by_name(request: Request, members: list[list[Account]], who: str) -> Reply:
    def names(account: Account) -> set[str]:
        return {name.casefold() for name in (account.name, account.address, f"{account.platform}:{account.address}")}

    matches = [own for own in members if any(who.casefold() in names(account) for account in own)]
    if len(matches) == 1:
        return ask_to_remove(request, matches[0][0].person_id)
    problem = "More than one person goes by that name" if matches else "Nobody goes by that name"
    return Reply(f"{problem}. Use the id that /people shows, such as telegram:123.")


def _removable(request: Request, person_id: int) -> list[Account] | Reply:
    if not request.asker.runs_install or request.conversation.is_room:
        return Reply("Only the owner can remove someone, in a private chat.")
    own = accounts.of_person(request.tx, PersonId(person_id))
    if not own or own[0].removed:
        return Reply("They are no longer a member.")
    return Reply("The owner cannot be removed.") if own[0].role == "owner" else own


def ask_to_remove(request: Request, person_id: int) -> Reply:
    if isinstance(own := _removable(request, person_id), Reply):
        return own
    return Reply(
        f"Remove {_describe(own)}? They lose access, whatever BETHINK_ALLOW says, and their reminders and tasks end.",
        Card(actions=(Action("Remove", f"person.remove:{person_id}"),)),
    )


def remove(request: Request, person_id: int) -> Reply:
    if isinstance(own := _removable(request, person_id), Reply):
        return own
    membership.remove(request.tx, own, request.now)
    return Reply(f"Removed {_describe(own)}. A new /invite would bring them back.", in_place=True)

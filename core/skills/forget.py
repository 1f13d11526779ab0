"""Forgetting something, and erasing a person. Both show what will go, and wait for a confirmation."""

from datetime import datetime, timedelta

from core.act.request import Refused, Request
from core.delivery import transcript
from core.forgetting import erasure, leaving, matching
from core.forgetting.matching import Held, Match
from core.ids import Item, ScopeId
from core.people import accounts
from core.people.accounts import Account
from core.replies import Action, Card, Reply
from core.text import counted, literal, one_line

_SHOWN = 10
_OUT_OF_REACH = "Out of my reach: backups and exports, files in your own folders, and the chat platform's copy."


def _scopes(request: Request) -> list[ScopeId]:
    install = request.tx.value("SELECT scope_id FROM install")
    may_touch_install = request.asker.runs_install and not request.conversation.is_room
    return [scope for scope in request.audience.readable if scope != install or may_touch_install]


def _expiry(request: Request) -> datetime:
    return request.now + timedelta(seconds=request.settings.learning.confirm_within)


def forget(request: Request, words: str) -> Reply:
    if not (words or request.event.reply_to):
        raise Refused("Say what to forget, as in /forget my old address, or reply to the message with /forget.")
    return offer(request, words) or Reply("Nothing matches that. /recall may help you find its words.")


def offer(request: Request, words: str) -> Reply | None:
    """In a room, only what the asker said themselves."""
    only_by = request.asker.id if request.conversation.is_room else None
    if words:
        similar = request.settings.learning.forget_similar
        matches = matching.find(request.tx, _scopes(request), only_by, request.embedder, words[:500], similar)
    else:
        said = transcript.locate(request.tx, request.conversation.chat_id, request.event.reply_to)
        matches = (
            [Match(True, said.id, "message", said.text, said.at)] if said and only_by in (None, said.author_id) else []
        )
    if not matches:
        return None
    messages = [match.id for match in matches if match.is_message] + [item.id for item in request.sources]
    request_id = matching.hold(
        request.tx, request.asker.id, Held(messages, [m.id for m in matches if not m.is_message]), _expiry(request)
    )
    rows = [
        f"- {match.at.astimezone(request.zone):%Y-%m-%d}, {match.kind}: {literal(one_line(match.text, 140))}"
        for match in matches[:_SHOWN]
    ]
    rows += [f"- and {len(matches) - _SHOWN:,} more"] * (len(matches) > _SHOWN)
    return Reply(
        "\n".join(
            ["Forget these, with what they came from and all that came from them? It cannot be undone.\n", *rows]
        ),
        Card(actions=(Action("Forget", f"forget.yes:{request_id}"), Action("Keep", f"forget.no:{request_id}"))),
        about=tuple(Item("message" if match.is_message else "memory", match.id) for match in matches[:_SHOWN]),
    )


def _taken(request: Request, request_id: int) -> Held:
    held = matching.take(request.tx, request.asker.id, request_id, request.now)
    if held is None:
        raise Refused("That question has expired, was answered, or was put to someone else.")
    return held


def confirm(request: Request, request_id: int) -> Reply:
    held = _taken(request, request_id)
    erased = erasure.erase(request.tx, request.settings, request.now, held.message_ids, held.memory_ids)
    counts = [counted(erased.messages, "message"), counted(erased.memories, "remembered item")]
    counts += [counted(erased.reminders, "reminder")] * bool(erased.reminders)
    return Reply(f"Forgotten: {', '.join(counts)}. Lists are left as they are. {_OUT_OF_REACH}", in_place=True)


def keep(request: Request, request_id: int) -> Reply:
    _taken(request, request_id)
    return Reply("Nothing was erased.", in_place=True)


def _own_accounts(request: Request) -> list[Account]:
    """An account that may not read another may not erase it either."""
    own = accounts.of_person(request.tx, request.asker.person_id)
    return [account for account in own if account.scope_id in request.audience.readable]


def erase(request: Request, _: str) -> Reply:
    names = ", ".join(literal(account.label) for account in _own_accounts(request))
    request_id = matching.hold(request.tx, request.asker.id, Held([], []), _expiry(request))
    owner = " I will then have no owner, until the code of my next start is used." * request.asker.runs_install
    return Reply(
        f"Erase {names}? That is all that you said to me, in rooms too, and your memory, moments, reminders and lists."
        f" It cannot be undone, so /export first if you want a copy.{owner}",
        Card(
            actions=(Action("Erase everything", f"erase.yes:{request_id}"), Action("Keep", f"forget.no:{request_id}"))
        ),
    )


def confirm_erasure(request: Request, request_id: int) -> Reply:
    if _taken(request, request_id) != Held([], []) or request.conversation.is_room:
        raise Refused("That button no longer works.")
    own = [account.id for account in _own_accounts(request)]
    leaving.erase(request.tx, request.settings, request.now, own, request.conversation.chat_id)
    return Reply(f"Everything is erased. {_OUT_OF_REACH} Goodbye.", in_place=True)

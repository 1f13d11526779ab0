"""Forgetting something, and erasing a person. Both show what will go, and wait for a confirmation."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from core.act.request import Refused, Request
from core.delivery import transcript
from core.forgetting import erasure, leaving, matching, reach
from core.forgetting.matching import Held, Match
from core.forgetting.reach import Count
from core.ids import AccountId, Item, ScopeId
from core.memory import requests
from core.people import accounts
from core.people.accounts import Account
from core.replies import Action, Card, Reply
from core.text import counted, literal, one_line

_SHOWN = 10
_ESCAPE = re.compile(r"\\(?=\W)")
OUT_OF_REACH = "Out of my reach: backups and exports, files in your own folders, and the chat platform's copy."


def changeable(request: Request) -> list[ScopeId]:
    """All read the install's scope, and only the owner changes it."""
    install = request.tx.value("SELECT scope_id FROM install")
    may_touch_install = request.asker.runs_install and not request.conversation.is_room
    return [scope for scope in request.audience.readable if scope != install or may_touch_install]


def _expiry(request: Request) -> datetime:
    return request.now + timedelta(seconds=request.settings.learning.confirm_within)


def _only_by(request: Request) -> AccountId | None:
    """In a room, only what the asker said themselves."""
    return request.asker.id if request.conversation.is_room else None


def forget(request: Request, words: str) -> Reply:
    if reply := offer(request, words):
        return reply
    if not (words or request.event.reply_to):
        raise Refused("Say what to forget, as in /forget my old address, or reply to the message with /forget.")
    in_room = " In a room, I forget only what you said yourself." * request.conversation.is_room
    return Reply(f"Nothing matches that.{in_room} /recall may help you find its words.")


def _matches(request: Request, words: str) -> list[Match]:
    tx, only_by, reply_to = request.tx, _only_by(request), request.event.reply_to
    if reply_to and words.lower() in ("", "this", "that", "it"):
        said = transcript.locate(tx, request.conversation.chat_id, reply_to)
        is_theirs = said and only_by in (None, said.author_id)
        return [Match(True, said.id, "message", said.text, said.at)] if said and is_theirs else []
    if requests.means_last_message(words):
        return matching.last_said(tx, request.conversation.id, request.asker.id)
    similar = request.settings.learning.forget_similar
    return matching.find(tx, changeable(request), only_by, request.embedder, words[:500], similar) if words else []


def offer(request: Request, words: str) -> Reply | None:
    if words.lower() in ("everything", "all", "me", "myself"):
        return Reply("To erase all that I keep of you, send /erase in a private chat.")
    if not (matches := _matches(request, words)):
        return None
    messages = [match.id for match in matches if match.is_message] + [item.id for item in request.sources]
    held = Held(messages, [match.id for match in matches if not match.is_message])
    request_id = matching.hold(request.tx, request.asker.id, held, _expiry(request))
    rows = [
        f"- {match.at.astimezone(request.zone):%Y-%m-%d}, {match.kind}: {literal(one_line(_shown(match), 140))}"
        for match in matches[:_SHOWN]
    ]
    rows += [f"- and {len(matches) - _SHOWN:,} more"] * (len(matches) > _SHOWN)
    total = reach.count(request.tx, reach.of(request.tx, held.message_ids, held.memory_ids, _only_by(request)))
    total = replace(total, messages=total.messages + 1)  # The question quotes them, so it goes too.
    question = "Forget these, with what they came from and all that came from them? It cannot be undone.\n"
    return Reply(
        "\n".join([question, *rows, f"\nIn all, with my replies: {spelled(total)}."]),
        Card(actions=(Action("Forget", f"forget.yes:{request_id}"), Action("Keep", f"forget.no:{request_id}"))),
        about=tuple(Item("message" if match.is_message else "memory", match.id) for match in matches[:_SHOWN]),
    )


def _shown(match: Match) -> str:
    return _ESCAPE.sub("", match.text) if match.kind == "my reply" else match.text


def spelled(count: Count) -> str:
    numbers = {
        "message": count.messages,
        "remembered item": count.memories,
        "pinned moment": count.moments,
        "reminder": count.reminders,
        "task": count.tasks,
    }
    return ", ".join(counted(number, noun) for noun, number in numbers.items() if number) or "nothing that was left"


def _taken(request: Request, request_id: int) -> Held:
    held = matching.take(request.tx, request.asker.id, request_id, request.now)
    if held is None:
        raise Refused("That question has expired, was answered, or was put to someone else.")
    return held


def confirm(request: Request, request_id: int) -> Reply:
    held = _taken(request, request_id)
    erased = erasure.erase(
        request.tx, request.settings, request.now, held.message_ids, held.memory_ids, _only_by(request)
    )
    return Reply(f"Forgotten: {spelled(erased)}. Lists are left as they are. {OUT_OF_REACH}", in_place=True)


def keep(request: Request, request_id: int) -> Reply:
    _taken(request, request_id)
    return Reply("Nothing was erased.", in_place=True)


def own_accounts(request: Request) -> list[Account]:
    """An account that may not read another may not erase it either."""
    own = accounts.of_person(request.tx, request.asker.person_id)
    return [account for account in own if account.scope_id in request.audience.readable]


def erase(request: Request, _: str) -> Reply:
    names = ", ".join(literal(account.label) for account in own_accounts(request))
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
    own = [account.id for account in own_accounts(request)]
    leaving.erase(request.tx, request.settings, request.now, own, request.conversation.chat_id)
    return Reply(f"Everything is erased. {OUT_OF_REACH} Goodbye.", in_place=True)

"""Forgetting something, and erasing a person. Both show what will go, and wait for a confirmation."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from core.agent.request import Refused, Request
from core.base.i18n import N_, _, format_number, ngettext, pgettext
from core.base.ids import AccountId, ChatId, Item, ScopeId
from core.base.replies import Action, Card, Reply
from core.base.text import literal, one_line
from core.chat import transcript
from core.features.knowledge import intents, labels, remembering
from core.features.lists import forgetting as list_forgetting
from core.features.lists import service as list_service
from core.features.personal_data import erasure as personal_data_erasure
from core.language.time.formatting import format_local_date
from core.memory.forgetting import erasure, matching, reach, selection
from core.memory.forgetting.matching import ForgetMatch, PendingForget
from core.memory.forgetting.reach import Count
from core.memory.forgetting.selection import Selection
from core.people import accounts, codes
from core.people.accounts import Account

_SHOWN = 10
_ESCAPE = re.compile(r"\\(?=\W)")
OUT_OF_REACH = N_("Out of my reach: backups and exports, files in your own folders, and the chat platform's copy.")
OWNER_WARNING = N_(
    "You are my owner. Afterwards I will have no owner, and you will lose the dashboard and every key. Other members"
    " and my settings stay. To be the owner again, send me the code that I give you then, or the one of my next start."
)

_SIMILAR_ENOUGH = 0.6  # cosine
_CONFIRM_WITHIN = timedelta(minutes=15)


def changeable_scopes(request: Request) -> list[ScopeId]:
    """Return the scopes that the asker may change. All read the install's scope, and only the owner changes it."""
    install_scope = request.tx.value("SELECT scope_id FROM install")
    may_touch_install = request.asker.runs_install and not request.conversation.is_room
    return [scope for scope in request.audience.readable if scope != install_scope or may_touch_install]


def _expiry(request: Request) -> datetime:
    return request.now + _CONFIRM_WITHIN


def speaker_ids(request: Request) -> list[AccountId]:
    """Return the accounts whose words in rooms the asker may have forgotten."""
    return [request.asker.id] if request.conversation.is_room else [account.id for account in own_accounts(request)]


def _searched_scopes(request: Request) -> list[ScopeId]:
    """Return the scopes to search: from a private chat, also the rooms where the asker has spoken."""
    rooms = [] if request.conversation.is_room else matching.rooms_spoken_in(request.tx, speaker_ids(request))
    return changeable_scopes(request) + rooms


def forget(request: Request, words: str) -> Reply:
    if reply := offer(request, words):
        return reply
    if not (words or request.event.reply_to):
        raise Refused(_("Say what to forget, as in /forget my old address, or reply to the message with /forget."))
    in_room = [_("In a room, I forget only what you said yourself.")] if request.conversation.is_room else []
    return Reply(" ".join([_("Nothing matches that."), *in_room, _("/recall may help you find its words.")]))


def _message_meant(request: Request, words: str) -> list[ForgetMatch] | None:
    """Return the message that is meant as a whole, or None if the words are to be searched for."""
    tx, reply_to = request.tx, request.event.reply_to
    if reply_to and (not words or intents.only_points(words)):
        said = transcript.locate(tx, request.conversation.chat_id, reply_to)
        is_theirs = said and (said.author_id == request.asker.id or not request.conversation.is_room)
        if not (said and is_theirs):
            return []
        return [ForgetMatch(is_message=True, id=said.id, kind="message", text=said.text, at=said.at)]
    if intents.means_last_message(words):
        return matching.last_said(tx, request.conversation.id, request.asker.id)
    return None if words and not intents.only_points(words) else []


def _entries(request: Request, words: str, message_ids: list[int]) -> list[list_forgetting.ListEntry]:
    if words:
        return list_forgetting.with_words(request.tx, _searched_scopes(request), speaker_ids(request), words)
    return list_forgetting.added_by(request.tx, _searched_scopes(request), speaker_ids(request), message_ids)


def _selected(request: Request, held: PendingForget, entries: list[list_forgetting.ListEntry]) -> Selection:
    message_ids = [*held.message_ids, *list_forgetting.shown_in(request.tx, entries)]
    return selection.select(request.tx, message_ids, held.memory_ids, speaker_ids(request), held.words)


def offer(request: Request, words: str) -> Reply | None:
    words = intents.subject_of(words)
    if intents.means_everything(words):
        return Reply(_("To erase all that I keep of you, send /erase in a private chat."))
    if (matches := _message_meant(request, words)) is None:
        words = words[:500]
        matches = matching.find(
            request.tx,
            _searched_scopes(request),
            request.embedder,
            words,
            by=speaker_ids(request),
            similar=_SIMILAR_ENOUGH,
        )
    else:
        words = ""
    messages = [match.id for match in matches if match.is_message]
    entries = _entries(request, words, messages)
    if not (matches or entries):
        return None
    held = PendingForget(
        messages + [item.id for item in request.sources],
        [match.id for match in matches if not match.is_message],
        words,
        item_ids=[entry.item_id for entry in entries if entry.item_id],
        list_ids=[entry.list_id for entry in entries if not entry.item_id],
    )
    request_id = matching.hold(request.tx, request.asker.id, held, _expiry(request))
    return Reply(
        _question(request, matches, entries, _selected(request, held, entries)),
        Card(
            actions=(
                Action(pgettext("button", "Forget"), f"forget.yes:{request_id}"),
                Action(pgettext("button", "Keep"), f"forget.no:{request_id}"),
            )
        ),
        about=tuple(Item("message" if match.is_message else "memory", match.id) for match in matches[:_SHOWN]),
    )


def _question(
    request: Request, matches: list[ForgetMatch], entries: list[list_forgetting.ListEntry], chosen: Selection
) -> str:
    rows = [
        _("on the list {name}: {item}", name=entry.list_name, item=entry.text)
        if entry.item_id
        else _("the whole list {name}", name=entry.list_name)
        for entry in entries
    ]
    older = set(chosen.memory_ids) - {match.id for match in matches if not match.is_message}
    rows += [_("earlier version: {text}", text=known.text) for known in remembering.knowledge(request).get_many(older)]
    for match in matches:
        day = format_local_date(match.at, request.zone)
        rows.append(f"{day}, {labels.of_kind(match.kind)}: {_shown(match)}")
    lines = [_("Forget these, with what they came from and all that came from them? It cannot be undone."), ""]
    lines += [f"- {literal(one_line(row, 170))}" for row in rows[:_SHOWN]]
    if len(rows) > _SHOWN:
        lines.append("- " + _("and {number} more", number=format_number(len(rows) - _SHOWN)))
    total = reach.count(request.tx, reach.of(request.tx, chosen))
    total = replace(total, messages=total.messages + 1)  # The question quotes them, so it goes too.
    lines += ["", _("In all, with my replies: {counts}.", counts=spelled(total, entries))]
    facts = [each.text for each in chosen.spared if each.kind in ("fact", "trait")]
    if staying := facts + [remainder.text for remainder in chosen.remainders]:
        lines += ["", _("This was said with it, and stays:"), ""]
        lines += [f"- {literal(one_line(text, 140))}" for text in staying[:_SHOWN]]
    return "\n".join(lines)


def _shown(match: ForgetMatch) -> str:
    return _ESCAPE.sub("", match.text) if match.kind == "my reply" else match.text


def spelled(count: Count, entries: list[list_forgetting.ListEntry]) -> str:
    items = sum(bool(entry.item_id) for entry in entries)
    lists = len(entries) - items
    counted = [
        (count.messages, ngettext("{count} message", "{count} messages", count.messages)),
        (count.memories, ngettext("{count} remembered item", "{count} remembered items", count.memories)),
        (count.moments, ngettext("{count} pinned moment", "{count} pinned moments", count.moments)),
        (count.reminders, ngettext("{count} reminder", "{count} reminders", count.reminders)),
        (count.tasks, ngettext("{count} task", "{count} tasks", count.tasks)),
        (lists, ngettext("{count} list", "{count} lists", lists)),
        (items, ngettext("{count} list item", "{count} list items", items)),
    ]
    return ", ".join(words for number, words in counted if number) or _("nothing that was left")


def _taken(request: Request, request_id: int) -> PendingForget:
    held = matching.take(request.tx, request.asker.id, request_id, request.now)
    if held is None:
        raise Refused(_("That question has expired, was answered, or was put to someone else."))
    return held


def confirm(request: Request, request_id: int) -> Reply:
    held = _taken(request, request_id)
    entries = [
        entry
        for entry in _entries(request, held.words, held.message_ids)
        if (entry.item_id in held.item_ids if entry.item_id else entry.list_id in held.list_ids)
    ]
    erased = erasure.forget(request.tx, request.now, _selected(request, held, entries))
    list_forgetting.erase(request.tx, entries)
    list_service.refresh_cards(request, Reply(about=tuple({Item("list", entry.list_id) for entry in entries})))
    forgotten = _("Forgotten: {counts}.", counts=spelled(erased, entries))
    return Reply(f"{forgotten} {_(OUT_OF_REACH)}", in_place=True)


def decline(request: Request, request_id: int) -> Reply:
    _taken(request, request_id)
    return Reply(_("Nothing was erased."), in_place=True)


def own_accounts(request: Request) -> list[Account]:
    """Return the asker's accounts that this chat reads.

    An account that may not read another may not erase it either.
    """
    own = accounts.of_person(request.tx, request.asker.person_id)
    return [account for account in own if account.scope_id in request.audience.readable]


def erase(request: Request, _words: str) -> Reply:
    names = ", ".join(literal(account.label) for account in own_accounts(request))
    request_id = matching.hold(request.tx, request.asker.id, PendingForget([], []), _expiry(request))
    owner = f"\n\n{_(OWNER_WARNING)}" if request.asker.runs_install else ""
    question = _(
        "Erase {names}? That is all that you said to me, in rooms too, and all that I keep for you, such as your"
        " memory, moments, reminders and lists. It cannot be undone, so /export first if you want a copy.",
        names=names,
    )
    return Reply(
        question + owner,
        Card(
            actions=(
                Action(_("Erase everything"), f"erase.yes:{request_id}"),
                Action(pgettext("button", "Keep"), f"forget.no:{request_id}"),
            )
        ),
    )


def confirm_erasure(request: Request, request_id: int) -> Reply:
    if _taken(request, request_id) != PendingForget([], []) or request.conversation.is_room:
        raise Refused(_("That button no longer works."))
    code = erase_asker(request, request.conversation.chat_id)
    goodbye = " ".join([_("Everything is erased."), _(OUT_OF_REACH), _("Goodbye.")])
    if code:
        return Reply(f"{goodbye}\n\n{how_to_claim(f'`{code}`')}", in_place=True, remembered=goodbye)
    return Reply(goodbye, in_place=True)


def erase_asker(request: Request, goodbye_in: ChatId | None = None) -> str | None:
    """Erase the asker, and return the code that makes an owner if they were the last one."""
    personal_data_erasure.erase(request.tx, request.features, request.now, speaker_ids(request), goodbye_in)
    return codes.issue_claim(request.tx) if request.asker.runs_install else None


def how_to_claim(code: str) -> str:
    return _("To be my owner again, send me this code in a private chat: {code}", code=code)

"""Setting reminders. Plain words, /remind, a button and the tool all end in `settle`."""

from datetime import timedelta

from core.agent.request import Refused, Request
from core.base.i18n import N_, _, format_number, ngettext
from core.base.ids import ConversationId, Item
from core.base.replies import Reply
from core.base.text import clip, literal, storable, strip_markdown
from core.chat import chats, rooms, sources, transcript
from core.features.reminders import cards, drafts, intents, occurrences, store
from core.features.reminders.drafts import Draft
from core.features.reminders.intents import ReminderRequest
from core.features.reminders.store import Kind, Plan, Reminder, Reminders
from core.language.time import grammar
from core.language.time.describing import describe_gap
from core.language.time.grammar import Phrase
from core.language.time.recurrence import Timing, Unclear
from core.people import access, accounts
from core.people.accounts import Account

# Translators: only English, German and Spanish examples work with no model. In other languages, keep the English ones.
HOW_TO_ASK = N_('Try "remind me in 90 seconds to stir" or "remind me every Friday at 6 about the bins".')

_LONGEST_TEXT = 1000
_PROMPTS_PER_PERSON = 20
_SHORTEST_GAP = timedelta(minutes=1)
_SHORTEST_PROMPT_GAP = timedelta(minutes=15)  # also for reminders to someone else
_NAG_EVERY = timedelta(minutes=30)


def create(request: Request, wanted: ReminderRequest) -> Reply:
    """Set the reminder, or ask about its time. Relative times count from when the message was sent."""
    quote = _text_pointed_at(request) if wanted.points_back else (request.event.quote if not wanted.subject else "")
    draft = Draft(
        subject="" if wanted.points_back else wanted.subject,
        quote=clip(quote, _LONGEST_TEXT),
        who=wanted.who,
        nag_every=nag_gap(wanted.nag_every) if wanted.nags else None,
        is_prompt=wanted.is_prompt,
        said=wanted.when.text if wanted.when else "",
    )
    if wanted.when is None:
        return set_or_ask(request, draft, Unclear(_("When should I remind you?")))
    return set_or_ask(request, draft, grammar.resolve(wanted.when, request.event.sent_at, request.zone))


def nag_gap(asked: timedelta | None) -> timedelta:
    if asked is not None and asked < _SHORTEST_GAP:
        raise Refused(_("I can repeat a reminder {every} at most.", every=describe_gap(_SHORTEST_GAP)))
    return asked or _NAG_EVERY


def _text_pointed_at(request: Request) -> str:
    last = None if request.event.quote else transcript.last_substantial(request.tx, request.conversation.id)
    if not (quote := request.event.quote or (strip_markdown(last.text) if last else "")):
        raise Refused(_("What should it be about? Say so, or reply to the message that you mean."))
    return quote


def complete_draft(request: Request, draft: Draft, when: Phrase | int) -> Reply:
    """Complete a draft with the time that the asker has now given, or the reading that they chose."""
    if isinstance(when, int):
        return pick(request, None, when)
    earlier = grammar.parse(draft.said) if draft.said else None
    whole = grammar.complete(earlier, when) if earlier else when
    moving = Reminders(request.tx, request.audience).get(draft.moving) if draft.moving else None
    sent_at, zone = request.event.sent_at, request.zone
    timing = grammar.amend(whole, moving.timing, sent_at, zone) if moving else grammar.resolve(whole, sent_at, zone)
    drafts.drop(request.tx, request.conversation.id, request.asker.id)
    return set_or_ask(request, draft.model_copy(update={"said": whole.text}), timing)


def pick(request: Request, draft_id: int | None, number: int) -> Reply:
    draft = drafts.drop(request.tx, request.conversation.id, request.asker.id, draft_id)
    if draft is None or number >= len(draft.readings):
        raise Refused(_("That question is closed, or was put to someone else."))
    timing = draft.readings[number]
    return set_or_ask(
        request, draft, timing if timing.first > request.now else Unclear(_("That time has passed. When instead?"))
    ).in_its_place()


def set_or_ask(request: Request, draft: Draft, timing: Timing | Unclear) -> Reply:
    if request.event.kind == "prompt":
        raise Refused(_("A scheduled prompt cannot schedule anything."))
    if request.event.kind == "step" and draft.is_prompt:
        raise Refused(_("A task cannot schedule a prompt."))
    kind, whom, rings_in = _recipient(request, draft)
    if isinstance(timing, Unclear):
        asked = draft.model_copy(update={"readings": timing.readings})
        draft_id = drafts.save(
            request.tx,
            request.conversation.id,
            request.asker.id,
            request.event.message_id,
            draft=asked,
            now=request.now,
        )
        return cards.question(timing, draft_id, request.zone)
    reminders = Reminders(request.tx, request.audience)
    if draft.moving:
        if (moving := reminders.get(draft.moving)) is None:
            raise Refused(_("That reminder is gone."))
        check_gap(timing, moving.kind)
        return confirmation(
            request, reminders.save(moving, occurrences.retimed(moving, timing, request.zone)), _("Reminder moved")
        )
    _check_limits(request, draft, timing, kind)
    nags = request.settings.reminders.nags if draft.nag_every else 0
    plan = Plan(
        text=storable(draft.subject),
        due_at=timing.first,
        repeat=timing.repeat,
        zone=timing.zone,
        nag_every=draft.nag_every,
        nags_left=nags,
    )
    reminder = reminders.add(
        plan,
        kind,
        storable(draft.quote),
        request.now,
        author_id=request.asker.id,
        for_id=whom.id,
        asked_in=request.conversation.id,
        rings_in=rings_in,
    )
    sources.record(request.tx, Item("reminder", reminder.id), request.sources)
    return confirmation(request, reminder, _("Prompt scheduled") if kind == "prompt" else _("Reminder set"))


def confirmation(request: Request, reminder: Reminder, title: str, *, can_undo: bool = True) -> Reply:
    return cards.state(reminder, request.zone, request.now, title, can_undo=can_undo)


def refusal_if_too_often(timing: Timing, *, is_costly: bool) -> str | None:
    """Return a refusal if it repeats too often.

    A scheduled prompt costs tokens, and a reminder for someone else their patience.
    """
    least = _SHORTEST_PROMPT_GAP if is_costly else _SHORTEST_GAP
    if timing.repeat and timing.repeat.shortest_gap < least:
        # Translators: {every} is "every 15 minutes".
        return _("I can repeat that {every} at most, so I haven't set it.", every=describe_gap(least))
    return None


def check_gap(timing: Timing, kind: Kind) -> None:
    if refusal := refusal_if_too_often(timing, is_costly=kind in ("prompt", "other")):
        raise Refused(refusal)


def check_count(request: Request, kind: Kind) -> None:
    limits = request.settings.reminders
    is_prompt = kind == "prompt"
    most = _PROMPTS_PER_PERSON if is_prompt else limits.open_per_person
    if Reminders(request.tx, request.audience).count_open(request.asker)[is_prompt] < most:
        return
    if is_prompt:
        raise Refused(
            ngettext(
                "You have {count} scheduled prompt, which is the limit. See /reminders.",
                "You have {count} scheduled prompts, which is the limit. See /reminders.",
                most,
            )
        )
    raise Refused(
        ngettext(
            "You have {count} reminder waiting, which is the limit. See /reminders.",
            "You have {count} reminders waiting, which is the limit. See /reminders.",
            most,
        )
    )


def check_length(text: str) -> None:
    if len(text) > _LONGEST_TEXT:
        raise Refused(
            _("A reminder can hold {most} characters. Could you shorten it?", most=format_number(_LONGEST_TEXT))
        )


def _check_limits(request: Request, draft: Draft, timing: Timing, kind: Kind) -> None:
    check_length(draft.subject)
    check_gap(timing, kind)
    check_count(request, kind)


def _recipient(request: Request, draft: Draft) -> tuple[Kind, Account, ConversationId]:
    here = request.conversation
    if draft.is_prompt or draft.who.lower() in ("me", "us"):
        kind: Kind = "prompt" if draft.is_prompt else "room" if draft.who.lower() == "us" and here.is_room else "own"
        return kind, request.asker, here.id
    own = _member_called(request, draft.who)
    if own[0].person_id == request.asker.person_id:
        return "own", request.asker, here.id
    if store.refuses(request.tx, own[0], request.asker):
        raise Refused(_("{name} has asked not to get reminders from you.", name=literal(own[0].name)))
    for whom in own:
        if here.is_room and whom.platform == here.platform and rooms.has(request.tx, here.chat_id, whom.address):
            return "other", whom, here.id
    if (home := chats.home_of(request.tx, own[0].person_id)) and home.account_id:
        return "other", accounts.get(request.tx, home.account_id), home.id
    raise Refused(_("{name} has no private chat with me yet, so I can't reach them.", name=literal(own[0].name)))


def _member_called(request: Request, name: str) -> list[Account]:
    """Return the accounts of the one person who goes by this name."""
    wanted = name.casefold().lstrip("@")

    def names(account: Account) -> set[str]:
        full = account.name.casefold()
        address = account.address.casefold().lstrip("@")
        return {full, *full.split()[:1], address, address.partition(":")[0]}

    members = (account for account in accounts.everyone(request.tx) if access.is_member(request.settings, account))
    found = [account for account in members if wanted in names(account)]
    if not found:
        raise Refused(
            _('I know no member called {name}, so I set nothing. For yourself, say "remind me…".', name=literal(name))
        )
    if len({account.person_id for account in found}) > 1:
        raise Refused(_("More than one member is called {name}. Use their full name or their id.", name=literal(name)))
    return found


def follow_edit(request: Request, wanted: object) -> Reply | None:
    """Bring a reminder in line with the edited message that asked for it."""
    reminders = Reminders(request.tx, request.audience)
    made = sources.derived_from(request.tx, request.sources[0], "reminder")
    current = reminders.get(max(made)) if made else None
    if current is None:
        return create(request, wanted) if isinstance(wanted, ReminderRequest) and wanted.when else None
    if current.next_at is None:
        return None
    timing = (
        grammar.resolve(wanted.when, request.event.sent_at, request.zone)
        if isinstance(wanted, ReminderRequest) and wanted.when
        else None
    )
    if not (isinstance(wanted, ReminderRequest) and isinstance(timing, Timing)):
        return confirmation(request, current, _("Reminder unchanged"), can_undo=False)
    subject = storable(wanted.subject) if not wanted.points_back else ""
    if (current.text, current.timing) == (subject, timing):
        return None
    check_gap(timing, current.kind)
    subject = clip(subject, _LONGEST_TEXT)
    changed = occurrences.retimed(current, timing, request.zone).model_copy(update={"text": subject})
    return confirmation(request, reminders.save(current, changed), _("Reminder changed"))


def read_command(words: str) -> ReminderRequest | None:
    options = (intents.read(f"remind {lead}{words}") for lead in ("me ", ""))
    first, second = (option if isinstance(option, ReminderRequest) else None for option in options)
    return second if words.lower().startswith(("me ", "us ")) else first or second


def remind(request: Request, words: str) -> Reply:
    wanted = read_command(words) if words else None
    if wanted is None:
        return Reply(" ".join([_("I couldn't read a time and a subject in that."), _(HOW_TO_ASK)]))
    return create(request, wanted)

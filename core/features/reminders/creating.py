"""Setting reminders. Plain words, /remind, a button and the tool all end in `settle`."""

from dataclasses import replace
from datetime import timedelta

from core.agent.request import Refused, Request
from core.base.i18n import N_, _, format_number, ngettext, pgettext
from core.base.ids import Item
from core.base.replies import Reply
from core.base.text import clip, storable, strip_markdown
from core.chat import sources, transcript
from core.features.reminders import cards, drafts, events, intents, occurrences, planning, recipients
from core.features.reminders.drafts import Draft
from core.features.reminders.intents import ReminderRequest
from core.features.reminders.store import Kind, Plan, Reminder, Reminders
from core.language.detection import detect_language
from core.language.grammars import LANGUAGES, format_languages
from core.language.time import grammar
from core.language.time.describing import describe_gap
from core.language.time.formatting import format_time
from core.language.time.grammar import Phrase
from core.language.time.recurrence import Timing, Unclear

# Translators: only English, German and Spanish examples work with no model. In other languages, keep the English ones.
HOW_TO_ASK = N_('Try "remind me in 90 seconds to stir" or "remind me every Friday at 6 about the bins".')

_LONGEST_TEXT = 1000
_MOST_OFFERED = 3
_PROMPTS_PER_PERSON = 20
_SHORTEST_GAP = timedelta(minutes=1)
_SHORTEST_PROMPT_GAP = timedelta(minutes=15)  # also for reminders to someone else
_NAG_EVERY = timedelta(minutes=30)


def create(request: Request, wanted: ReminderRequest) -> Reply:
    """Set the reminder, or ask about its time. Relative times count from when the message was sent."""
    draft = _draft_of(request, wanted)
    timing = planning.stated_timing(wanted.when, wanted.lead, request.event.sent_at, request.zone)
    if wanted.lead is None or planning.is_exact_enough(wanted.when, wanted.lead):
        return set_or_ask(request, draft, timing)
    found = events.find(request, wanted.lead, wanted.when, LANGUAGES[wanted.language])
    if len(found) == 1:
        return _ahead_of(request, draft, found[0])
    if found:
        question = _('When is "{event}"? I will count back from that.', event=wanted.lead.event)
        timing = Unclear(question, tuple(Timing(each.at) for each in found[:_MOST_OFFERED]))
    return set_or_ask(request, draft, timing)


def create_ahead_of_last(request: Request, wanted: ReminderRequest) -> Reply | None:
    """Set a reminder ahead of the one that was just spoken of, if there is one: "and 10 minutes before that"."""
    ids = request.referenced_ids("reminder")
    last = Reminders(request.tx, request.audience).get(ids[0]) if len(ids) == 1 else None
    if last is None or last.next_at is None or wanted.lead is None:
        return None
    wanted = replace(wanted, subject=wanted.subject or last.text, lead=replace(wanted.lead, event=last.text))
    return _ahead_of(request, _draft_of(request, wanted), events.of_reminder(last, last.next_at))


def _draft_of(request: Request, wanted: ReminderRequest) -> Draft:
    quote = _text_pointed_at(request) if wanted.points_back else (request.event.quote if not wanted.subject else "")
    return Draft(
        subject="" if wanted.points_back else wanted.subject,
        quote=clip(quote, _LONGEST_TEXT),
        who=wanted.who,
        others=wanted.others,
        described=_described(wanted),
        nag_every=nag_gap(wanted.nag_every) if wanted.nags else None,
        is_prompt=wanted.is_prompt,
        said=wanted.when.text if wanted.when else "",
        language=wanted.language,
        lead=wanted.lead,
    )


def _described(wanted: ReminderRequest) -> tuple[str, ...]:
    return tuple(filter(LANGUAGES[wanted.language].requests.described.fullmatch, (wanted.who, *wanted.others)))


def _ahead_of(request: Request, draft: Draft, event: events.Event) -> Reply:
    """Set it ahead of an event that was looked up, and say what that went by."""
    reply = set_or_ask(request, draft, Timing(event.at))
    if not reply.about:
        return reply
    for reminder in reply.about:
        sources.record(request.tx, reminder, event.drawn_from)
    went_by = f"{format_time(event.at, request.zone)}: {event.source}"
    reply = cards.with_field(reply, pgettext("reminder field", "Going by"), went_by)
    return replace(reply, about=(*reply.about, *event.drawn_from))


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
    earlier = grammar.parse(draft.said, draft.language) if draft.said else None
    whole = grammar.complete(earlier, when) if earlier else when
    moving = Reminders(request.tx, request.audience).get(draft.moving) if draft.moving else None
    sent_at, zone = request.event.sent_at, request.zone
    if moving:
        timing = grammar.amend(whole, moving.timing, sent_at, zone)
    else:
        timing = planning.stated_timing(whole, draft.lead, sent_at, zone)
    drafts.drop(request.tx, request.conversation.id, request.asker.id)
    return set_or_ask(request, draft.model_copy(update={"said": whole.text, "language": whole.language}), timing)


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
    people, problems = recipients.find(request, draft)
    if draft.lead and isinstance(timing, Timing):
        subject = planning.with_event_time(draft.subject, timing, draft.lead, request.zone)
        timing = planning.counted_back(timing, draft.lead, request.now, request.zone)
        draft = draft.model_copy(update={"subject": subject, "lead": None, "said": ""})
    if isinstance(timing, Unclear):
        draft_id = keep_draft(request, draft.model_copy(update={"readings": timing.readings}))
        return cards.question(timing, draft_id, request.zone)
    if draft.moving:
        return _move(request, draft.moving, timing)
    added = [_add(request, draft, timing, recipient) for recipient in people]
    title = _("Prompt scheduled") if draft.is_prompt else _("Reminder set")
    return cards.together(added, request.zone, request.now, title).under(" ".join(problems))


def keep_draft(request: Request, draft: Draft) -> int:
    conversation_id, message_id = request.conversation.id, request.event.message_id
    return drafts.save(request.tx, conversation_id, request.asker.id, message_id, draft=draft, now=request.now)


def _move(request: Request, reminder_id: int, timing: Timing) -> Reply:
    reminders = Reminders(request.tx, request.audience)
    if (moving := reminders.get(reminder_id)) is None:
        raise Refused(_("That reminder is gone."))
    check_gap(timing, moving.kind)
    moved = reminders.save(moving, occurrences.retimed(moving, timing, request.zone))
    return confirmation(request, moved, _("Reminder moved"))


def _add(request: Request, draft: Draft, timing: Timing, recipient: recipients.Recipient) -> Reminder:
    _check_limits(request, draft, timing, recipient.kind)
    plan = Plan(
        text=storable(recipient.text(draft.subject)),
        due_at=timing.first,
        repeat=timing.repeat,
        zone=timing.zone,
        nag_every=draft.nag_every,
        nags_left=request.settings.reminders.nags if draft.nag_every else 0,
    )
    reminder = Reminders(request.tx, request.audience).add(
        plan,
        recipient.kind,
        storable(draft.quote),
        request.now,
        author_id=request.asker.id,
        for_id=recipient.account.id,
        asked_in=request.conversation.id,
        rings_in=recipient.rings_in,
    )
    sources.record(request.tx, Item("reminder", reminder.id), request.sources)
    return reminder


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


def follow_edit(request: Request, wanted: object) -> Reply | None:
    """Bring a reminder in line with the edited message that asked for it."""
    reminders = Reminders(request.tx, request.audience)
    made = sources.derived_from(request.tx, request.sources[0], "reminder")
    current = reminders.get(max(made)) if made else None
    if current is None:
        return create(request, wanted) if isinstance(wanted, ReminderRequest) and wanted.when else None
    if current.next_at is None:
        return None
    if not isinstance(wanted, ReminderRequest) or wanted.others or _described(wanted):
        return confirmation(request, current, _("Reminder unchanged"), can_undo=False)
    sent_at, zone = request.event.sent_at, request.zone
    timing = planning.ring_timing(wanted, sent_at, zone)
    if not isinstance(timing, Timing):
        return confirmation(request, current, _("Reminder unchanged"), can_undo=False)
    subject = storable(wanted.subject) if not wanted.points_back else ""
    if wanted.lead and isinstance(event := planning.stated_timing(wanted.when, wanted.lead, sent_at, zone), Timing):
        subject = planning.with_event_time(subject, event, wanted.lead, zone)
    if (current.text, current.timing) == (subject, timing):
        return None
    check_gap(timing, current.kind)
    subject = clip(subject, _LONGEST_TEXT)
    changed = occurrences.retimed(current, timing, request.zone).model_copy(update={"text": subject})
    return confirmation(request, reminders.save(current, changed), _("Reminder changed"))


def remind(request: Request, words: str) -> Reply:
    wanted = intents.read_command(words) if words else None
    if wanted and wanted.follows_the_last:
        reply = create_ahead_of_last(request, wanted)
    else:
        reply = create(request, wanted) if wanted else None
    if reply:
        return reply
    sentences = [_("I couldn't read a time and a subject in that."), _(HOW_TO_ASK)]
    if detect_language(words) not in (None, *LANGUAGES):
        sentences.append(
            _("/remind reads {languages}. For my model to read it, leave out /remind.", languages=format_languages())
        )
    return Reply(" ".join(sentences))

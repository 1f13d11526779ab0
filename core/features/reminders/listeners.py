"""Follows answers, edits and undos that concern a reminder."""

from datetime import timedelta
from functools import partial

from core import hooks
from core.base.i18n import ENGLISH, _
from core.base.ids import Item
from core.base.replies import Reply
from core.chat import sources
from core.features.reminders import cards, changing, creating, drafts, firing, intents, managing, matching, occurrences
from core.features.reminders.store import Reminders
from core.language import cues, other_languages, patterns
from core.language.grammars import LANGUAGES, format_languages
from core.language.phrasebook import likely_language
from core.routing.intents import Intent

_DRAFT_LIFETIME = timedelta(minutes=10)


def expect_time(hook: hooks.AnswerExpected) -> Intent | None:
    draft = drafts.peek(hook.tx, hook.chat_id, hook.account_id)
    return partial(matching.match_answer, draft) if draft else None


def lift_timeouts(hook: hooks.AnswerDue) -> Intent | None:
    request = hook.request
    since = request.event.sent_at - _DRAFT_LIFETIME
    draft = drafts.take_awaited(request.tx, request.conversation.id, request.asker.id, since)
    if draft is None:
        return None
    offered = map(Reminders(request.tx, request.audience).get, draft.choice.among if draft.choice else ())
    return partial(matching.match_answer, draft, subjects=[each.text if each else "" for each in offered])


def follow_edit(hook: hooks.MessageEdited) -> Reply | None:
    is_command = hook.command == "remind"
    wanted = intents.read_command(hook.words) if is_command else intents.read(hook.request.event.text)
    return creating.follow_edit(hook.request, wanted)


def undo(hook: hooks.UndoAsked) -> Reply | None:
    """Undo the last change to the one reminder that was just spoken of, unless a list was spoken of too."""
    request = hook.request
    ids = request.referenced_ids("reminder")
    found = list(filter(None, map(Reminders(request.tx, request.audience).get, ids)))
    if not (len(ids) == 1 or (found and changing.are_twins(found))) or request.referenced_ids("list"):
        return None
    replies = [managing.undo(request, managing.owned(request, each, must_be_open=False)) for each in ids]
    return replies[0] if len(replies) == 1 else cards.several_changed(replies)


def say_how_to_ask(hook: hooks.RequestUnread) -> str | None:
    """Say how to word a reminder. The classifier's label is only good for English."""
    language = likely_language(hook.text)
    is_mentioned = cues.mentions_reminding(hook.text) or patterns.search(other_languages.REMINDING, hook.text[:500])
    if hook.label != "reminder_set" and not (language != ENGLISH and is_mentioned):
        return None
    sentences = [_("I haven't set a reminder."), _(creating.HOW_TO_ASK)]
    if language not in LANGUAGES:
        # Translators: {languages} is "English, German and Spanish", in their dictionary form.
        sentences.insert(1, _("With no model, I read reminders only in {languages}.", languages=format_languages()))
    return " ".join(sentences)


def put_off_single_prompt(hook: hooks.PromptSkipped) -> None:
    """Move a prompt that has no later time to when the budget lifts."""
    request = hook.request
    stored = Reminders(request.tx, request.audience)
    for reminder_id in sources.of(request.tx, Item("message", request.event.message_id or 0), "reminder"):
        reminder = stored.get(reminder_id)
        if reminder and reminder.state != "cancelled" and reminder.rang_for and not reminder.next_at:
            moved = occurrences.moved(reminder, reminder.rang_for, hook.lifts_at, request.now, request.zone)
            stored.save(reminder, moved)


def rewind(hook: hooks.ClockSetBack) -> None:
    firing.rewind(hook.tx, hook.settings, hook.now)

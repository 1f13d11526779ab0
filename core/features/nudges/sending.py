"""Takes a person's waiting nudges to the gate, has the first that passes worded, and posts it."""

from datetime import date, datetime, timedelta

from core.base.i18n import N_, _, speaking
from core.base.ids import Item, PersonId
from core.base.replies import Action, Card, Reply
from core.chat import languages, outbox, parts, transcript
from core.chat.parts import DueReply
from core.db.database import Tx
from core.db.runtime import Runtime
from core.features.nudges import followups, store, task_proposals, wording
from core.features.nudges.gate_inputs import GatedNudge, judge
from core.features.nudges.store import Nudge
from core.features.nudges.wording import Worded
from core.features.persona import rapport
from core.llm.models import Models

_MOST_PASSES = 6  # of the gate, two for each wording. It bounds the model calls for one that keeps being withheld.
_FEEDBACK = ((N_("Useful"), "useful"), (N_("Less of this"), "less"), (N_("Stop"), "stop"))


def send_due(runtime: Runtime, models: Models, person_id: PersonId) -> datetime | None:
    """Send a person's most urgent nudge that passes the gate, and return when to consider them again."""
    with runtime.database.transaction() as tx:
        rapport.lock(tx, person_id)
        _clear_stranded(tx, person_id, runtime.clock.now())
        wakes: list[datetime | None] = []
        for nudge in sorted(store.waiting(tx, person_id), key=_urgency):
            judged = _judge_and_record(tx, runtime, nudge)
            if judged.verdict.has_passed:
                assert judged.destination
                language = languages.of(tx, runtime.settings, judged.destination)
                with speaking(language.locale):
                    request = wording.prepare(tx, runtime, models, judged, language.wanted)
                break
            wakes.append(_wake_for(judged, runtime.clock.now()))
        else:
            return min(filter(None, wakes), default=None)
    worded = wording.word(models, request)
    with runtime.database.transaction() as tx:
        rapport.lock(tx, person_id)
        if (again := store.get(tx, nudge.id)) and again.state == "waiting":
            rejudged = _judge_and_record(tx, runtime, again)
            if rejudged.verdict.has_passed and wording.is_current(tx, request, judged, rejudged):
                with speaking(language.locale):
                    _post(tx, runtime, rejudged, worded)
    return runtime.clock.now() + timedelta(seconds=1)


def _urgency(nudge: Nudge) -> tuple[bool, date]:
    """Return a sort key.

    An event can still be asked about on the next two days. A birthday or a commitment has only its own.
    """
    if nudge.day is None:
        return not nudge.is_dated, date.max
    grace = timedelta(days=2 if nudge.kind == "event" else 0)
    return not nudge.is_dated, nudge.day + grace


def _judge_and_record(tx: Tx, runtime: Runtime, nudge: Nudge) -> GatedNudge:
    now = runtime.clock.now()
    judged = judge(tx, runtime.settings, nudge, now)
    if not (judged.verdict.has_passed or judged.verdict.until):
        store.change(tx, nudge, state="dropped")
        if judged.verdict.reason != "repeat":
            followups.plan_next_year(tx, judged.account, nudge, now)
    return judged


def _wake_for(judged: GatedNudge, now: datetime) -> datetime | None:
    if judged.verdict.until and judged.window:
        return min(judged.verdict.until, judged.window.end)
    return now if judged.nudge.kind == "birthday" else None  # Next year's has just been added.


def _clear_stranded(tx: Tx, person_id: PersonId, now: datetime) -> None:
    """Drop nudges that left the outbox without coming to the gate again, so that they hold up no other.

    That happens when one is forgotten. A follow-up that only drew on something forgotten or unlinked is worded
    afresh.
    """
    for nudge in store.queued_or_sent(tx, person_id, now):
        if nudge.state == "queued" and not tx.run(
            "SELECT FROM outbox WHERE id = %(id)s AND state = 'pending'", id=nudge.outbox_id
        ):
            has_lost_only_words = nudge.is_dated and not nudge.is_forgotten and nudge.message_id is None
            if has_lost_only_words and store.verdicts(tx, nudge).count("passed") < _MOST_PASSES:
                _put_back(tx, nudge)
            else:
                store.change(tx, nudge, state="dropped")


def _put_back(tx: Tx, nudge: Nudge) -> None:
    store.change(tx, nudge, state="waiting", outbox_id=None, sent_at=None, is_wish=False)


def _post(tx: Tx, runtime: Runtime, judged: GatedNudge, worded: Worded) -> None:
    nudge = judged.nudge
    now = runtime.clock.now()
    assert judged.destination
    reply = Reply(worded.text)
    if nudge.kind == "plan" and not (reply := task_proposals.propose(tx, runtime, judged, worded.text) or Reply()).text:
        return store.change(tx, nudge, state="dropped")
    actions = [Action(_("Show it"), f"moment.open:{nudge.moment_id}")] if nudge.moment_id else []
    if nudge.kind == "question":
        actions.append(Action(_("Look it up"), f"nudge.look_up:{nudge.id}"))
    actions += [*reply.actions, *(Action(_(label), f"nudge.{verb}:{nudge.id}") for label, verb in _FEEDBACK)]
    pinned = tx.column("SELECT message_id FROM moments WHERE id = %(id)s", id=nudge.moment_id)
    messages = [*pinned, *(said.id for said in worded.drawn_from)]
    outbox_id = outbox.post(
        tx,
        runtime.signals,
        judged.destination,
        Reply(reply.text, Card(actions=tuple(actions)), about=reply.about),
        now,
        scopes=sorted({nudge.scope_id, *(said.scope_id for said in worded.drawn_from)}),
        drawn_from=[*nudge.sources, *(Item("message", each) for each in messages)],
        searchable=True,
    )
    return store.change(tx, nudge, state="queued", outbox_id=outbox_id, is_wish=judged.is_wish)


def may_send(tx: Tx, runtime: Runtime, due: DueReply) -> bool:
    """Put it to the gate once more, as the gateway is about to send. That may be long after it was posted."""
    if due.event_id or not (nudge := store.of_outbox(tx, due.outbox_id)):
        return True
    now = runtime.clock.now()
    rapport.lock(tx, nudge.person_id)
    judged = judge(tx, runtime.settings, nudge, now)
    # Good luck that was held up until after the event would have the wrong words.
    posted_at = tx.value("SELECT created_at FROM outbox WHERE id = %(id)s", id=due.outbox_id)
    may_go = judged.verdict.has_passed and judged.window is not None and judged.window.start <= posted_at
    store.plan_check(tx, nudge.person_id, now, nudge.chat_id)
    if may_go:
        store.change(tx, nudge, state="sent", sent_at=now)
        if nudge.state == "queued":
            followups.plan_question(tx, nudge)
            followups.plan_next_year(tx, judged.account, nudge, now)
        return True
    parts.close(tx, due.outbox_id, "withheld")
    if due.is_begun:  # It may have arrived, and so is never said again.
        store.change(tx, nudge, response="lost", responded_at=now)
    else:
        _put_back(tx, nudge)
        if nudge.message_id:
            transcript.erase(tx, nudge.message_id)
    return False

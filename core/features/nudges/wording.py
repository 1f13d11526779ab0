"""The words of a nudge that has passed the gate: the model's if it can be asked, and otherwise plain ones."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from pydantic import BaseModel, Field

from core.base.i18n import ENGLISH, N_, _
from core.base.ids import ScopeId
from core.base.text import clip, literal, storable
from core.chat import chats
from core.db.database import Tx
from core.db.runtime import Runtime
from core.features.nudges import background, mentions
from core.features.nudges.background import Said
from core.features.nudges.gate_inputs import GatedNudge
from core.features.persona import dimensions, rapport
from core.language import locales
from core.language.phrasebook import likely_language
from core.llm import budgets
from core.llm.models import Models
from core.llm.prompts import prompt_with_persona
from core.llm.types import ModelError
from core.memory.knowledge import Knowledge
from core.people.accounts import Account

# For each: its purpose, for the model; and its plain words.
_WAYS = {
    "before": (
        "wish them well, as it is {when}",
        # Translators: {when} is "today", "tomorrow" or "on Monday".
        N_('You said "{said}". That is {when}: I hope it goes well!'),
    ),
    "after": (
        "ask how it went, as it was {when}",
        # Translators: {when} is "earlier today", "yesterday" or "on Monday".
        N_('You said "{said}". That was {when}: how did it go?'),
    ),
    "before grief": ("say that you are thinking of them, as it is {when}", N_("I'm thinking of you {when}.")),
    "after grief": ("ask gently how they are, as it was {when}", N_("I have been thinking of you. How are you doing?")),
    "own birthday": ("wish them a happy birthday, which is today", N_("Happy birthday!")),
    "birthday": ("mention this birthday, which is today", N_("Today is {subject}.")),
    "commitment": (
        "lightly mention what they meant to do by today",
        N_('You said "{said}". That is today, in case it helps.'),
    ),
    "moment": (
        "point to this moment that they pinned, which bears on: {cause}",
        N_('You once pinned "{subject}". It may be of use now.'),
    ),
    "message": ("share this thought of yours", N_("A thought: {said}")),
    "suggestion": ("offer your help, for them to take or leave", N_("{said} I could help with that, if you like.")),
    "check_in": ("ask gently how they are", N_("I was thinking of what you told me. How are you doing?")),
    "plan": ("offer to work on this; the plan is shown below your words", N_("{said} Shall I work on it?")),
}
_DAYS = {1: N_("tomorrow"), 0: N_("today"), -1: N_("yesterday")}
_WEEKDAYS = (
    N_("on Monday"),
    N_("on Tuesday"),
    N_("on Wednesday"),
    N_("on Thursday"),
    N_("on Friday"),
    N_("on Saturday"),
    N_("on Sunday"),
)


class Wording(BaseModel):
    text: str = Field(min_length=1, max_length=600)


@dataclass(frozen=True)
class WordingRequest:
    plain: str
    payer: Account
    instructions: str = ""
    """Empty if no model is to be asked."""
    brief: str = ""
    shown: tuple[Said, ...] = ()
    """The messages that the brief holds."""
    epoch: int | None = None
    """Of the destination's scope, as the brief was written. Forgetting anything that it can read raises that."""


@dataclass(frozen=True)
class Worded:
    text: str
    drawn_from: tuple[Said, ...] = ()


def prepare(tx: Tx, runtime: Runtime, models: Models, judged: GatedNudge, language: str | None) -> WordingRequest:
    settings = runtime.settings
    now = runtime.clock.now()
    nudge = judged.nudge
    account = judged.account
    if nudge.kind == "finding":  # The model that found it has worded it.
        return WordingRequest(nudge.text, account)
    if nudge.kind == "question":  # What they agree to is shown exactly.
        wondered = _("I wondered: {question}", question=literal(nudge.text))
        asking = _('May I look that up? I would search for words like "{words}".', words=literal(nudge.subject))
        return WordingRequest(f"{wondered}\n{asking}", account)
    zone = account.zone(settings)
    knowledge = Knowledge.of_scope(tx, account.scope_id, now)
    purpose, plain = _WAYS[_way(judged)]
    if _way(judged) == "birthday" and likely_language(nudge.text) != ENGLISH:  # Only there can "my" be made "your".
        plain = _WAYS["commitment"][1]
    when = _when(judged, now.astimezone(zone).date())
    yours = re.sub(r"\b(my|our)\b", "your", nudge.subject, flags=re.IGNORECASE)
    plain = _(plain, said=literal(clip(nudge.text, 300)), subject=literal(yours), when=_(when) if when else "")
    if not models.has("background") or budgets.used_up(tx, settings, account, now, is_unattended=True):
        return WordingRequest(plain, account)
    assert judged.destination
    epoch = _epoch(tx, judged.destination.scope_id)
    shown = background.gather(tx, chats.audience_of(tx, judged.destination), nudge, zone)
    rules = [rule.text for rule in knowledge.current("rule") if not rule.category]
    cause = "".join(known.text for known in knowledge.get_many([nudge.memory_id or 0]))
    told_on = f" on {nudge.told_at.astimezone(zone):%A %d %B}" if nudge.told_at else ""
    rows = [
        f"To: {account.name}. It is {now.astimezone(zone):%A %d %B, %H:%M}.",
        f"Purpose: {purpose.format(when=when, cause=clip(cause, 300))}.",
        f"They said{told_on}: {nudge.text}" if nudge.is_dated else f"About: {nudge.subject}\n{clip(nudge.text, 600)}",
        f"The chat's language: {locales.display_name(language, 'en')}." if language else "",
        dimensions.tone(rapport.get(tx, account.person_id), rules),
        *(f"Their rule: {rule}" for rule in rules),
    ]
    if shown:
        rows += ["Also said, around then or about it:", *(said.line(zone) for said in shown)]
    brief = "\n".join(filter(None, rows))
    return WordingRequest(plain, account, prompt_with_persona("nudge", settings), brief, tuple(shown), epoch)


def _when(judged: GatedNudge, today: date) -> str:
    """Return its day in English words, which can be translated."""
    if not (day := judged.nudge.day):
        return ""
    if day == today and judged.window and judged.window.is_after:
        return N_("earlier today")
    return _DAYS.get((day - today).days, _WEEKDAYS[day.weekday()])


def _epoch(tx: Tx, scope_id: ScopeId) -> int:
    return int(tx.value("SELECT epoch FROM scopes WHERE id = %(id)s FOR SHARE", id=scope_id))


def is_current(tx: Tx, request: WordingRequest, before: GatedNudge, judged: GatedNudge) -> bool:
    """Return whether what was worded still fits: the same purpose and chat, and nothing forgotten or unlinked since."""
    assert before.destination
    assert judged.destination
    if _way(before) != _way(judged):
        return False
    if not request.shown:
        return True
    readable = chats.audience_of(tx, judged.destination).readable
    return (
        judged.destination.id == before.destination.id
        and _epoch(tx, judged.destination.scope_id) == request.epoch
        and all(said.scope_id in readable for said in request.shown)
    )


def _way(judged: GatedNudge) -> str:
    nudge = judged.nudge
    if nudge.kind == "event":
        stage = "after" if judged.window and judged.window.is_after else "before"
        return f"{stage} grief" if mentions.is_grievous(f"{nudge.subject} {nudge.text}") else stage
    return "own birthday" if judged.is_wish else nudge.kind


def word(models: Models, request: WordingRequest) -> Worded:
    if request.instructions:
        with suppress(ModelError):
            written = models.structured("background", Wording, request.instructions, request.brief, request.payer)
            if text := storable(written.text).strip():
                return Worded(text, request.shown)
    return Worded(request.plain)

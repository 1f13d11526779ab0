"""A person's say over nudges, quiet hours and the daily brief. None of it needs a model."""

import re
from datetime import datetime, time, timedelta
from typing import Annotated, Literal

from pydantic import Field

from core.agent.request import Refused, Request
from core.agent.tools import Arguments, Description, ToolOutcome, internal_tool
from core.base.i18n import N_, _, ngettext
from core.base.ids import MessageId
from core.base.replies import Reply
from core.base.text import literal, one_line
from core.chat import transcript
from core.features.agenda import brief
from core.features.nudges import activity, curiosity, feedback, gate, responses, store
from core.features.nudges.gate import MOST_IGNORED, NUDGE_GAPS, Kind
from core.features.nudges.store import Nudge
from core.features.persona import rapport
from core.features.persona.rapport import Rapport
from core.language.time.formatting import format_clock, format_day_and_month, format_zone

_CLOCK = re.compile(r"(\d{1,2})(?:[:.h]?(\d\d))?\s*(?:([ap])\.?m\.?)?", re.IGNORECASE)
_WHY = {
    "event": N_("I wrote first because you had told me of it"),
    "birthday": N_("I wrote first because you had told me of that birthday"),
    "commitment": N_("I wrote first because you had said that you meant to"),
    "moment": N_("I wrote first because something that you told me bears on a moment that you pinned"),
    "finding": N_("I wrote first because I had wondered about it, and looked it up"),
}
_OWN_THOUGHT = N_("I wrote first because of a thought of my own, from what you have told me")
_MUTED = {
    "event": N_("You'll get no words about your events until {day}, unless you say /nudges on."),
    "birthday": N_("You'll get no words about birthdays until {day}, unless you say /nudges on."),
    "commitment": N_("You'll get no words about what you meant to do until {day}, unless you say /nudges on."),
    "moment": N_("You'll get no pointers to your moments until {day}, unless you say /nudges on."),
    "message": N_("You'll get no thoughts of mine until {day}, unless you say /nudges on."),
    "suggestion": N_("You'll get no offers of help until {day}, unless you say /nudges on."),
    "check_in": N_("You'll get no check-ins until {day}, unless you say /nudges on."),
    "plan": N_("You'll get no proposed tasks until {day}, unless you say /nudges on."),
    "question": N_("You'll get no questions of mine until {day}, unless you say /nudges on."),
    "finding": N_("You'll get no things that I looked up until {day}, unless you say /nudges on."),
}


def _locked_rapport(request: Request) -> Rapport:
    if request.conversation.is_room:
        raise Refused(_("That is your own setting, so it works only in a private chat with me."))
    held = rapport.lock(request.tx, request.asker.person_id)
    store.plan_check(request.tx, held.person_id, request.now, request.conversation.chat_id)
    return held


def _pace(standing: Rapport) -> str:
    if standing.is_off:
        return _("Nudges are off. Reminders and your brief still come. /nudges on starts them again.")
    if standing.ignored >= MOST_IGNORED:
        return _("I have stopped nudging you, as my last few went unanswered. /nudges on starts them again.")
    days = gate.gap(standing.pace) / timedelta(days=1)
    if days == 1:
        return _("Nudges are on: at most one a day.")
    if days > 1:
        return ngettext(
            "Nudges are on: at most one every {count} day.",
            "Nudges are on: at most one every {count} days.",
            round(days),
        )
    return ngettext("Nudges are on: at most {count} a day.", "Nudges are on: at most {count} a day.", round(1 / days))


def _quiet(request: Request, standing: Rapport) -> str:
    start, end = standing.quiet(request.settings)
    if start == end:
        return _("You have no quiet hours.")
    return _(
        "Your quiet hours are {start} to {end} ({zone}). Reminders still come in them.",
        start=format_clock(start),
        end=format_clock(end),
        zone=format_zone(request.zone),
    )


def _muted(request: Request, kind: Kind, until: datetime) -> str:
    day = format_day_and_month(until.astimezone(request.zone).date())
    return _(_MUTED[kind], day=day)


def nudges_command(request: Request, words: str) -> Reply:
    held = _locked_rapport(request)
    word = words.lower()
    reach = len(NUDGE_GAPS) // 2
    if not word:
        how = _("/nudges on, off, less or more, and /quiet 22:00-07:00, change that.")
        ends = feedback.by_kind(request.tx, held.person_id, request.now).items()
        muted = [_muted(request, kind, each.muted_until) for kind, each in ends if each.muted_until]
        return Reply("\n".join([_pace(held), *muted, _quiet(request, held), how]))
    changes: dict[str, dict[str, object]] = {
        "on": {"is_off": False, "ignored": 0},
        "off": {"is_off": True},
        "less": {"pace": max(held.pace - 1, -reach)},
        "more": {"pace": min(held.pace + 1, reach), "is_off": False, "ignored": 0},
    }
    if word not in changes:
        raise Refused(_("Say /nudges on, off, less or more."))
    if word in ("on", "more"):
        feedback.unmute(request.tx, held.person_id)
    return Reply(_pace(rapport.update(request.tx, held, **changes[word])))


def _clock(written: str) -> time | None:
    written = {"noon": "12", "midnight": "0"}.get(written.strip().lower(), written.strip())
    if not (match := _CLOCK.fullmatch(written)):
        return None
    hour = int(match[1])
    minute = int(match[2] or 0)
    half = (match[3] or "").lower()
    if minute > 59 or hour * 60 + minute > 24 * 60 or (half and not 1 <= hour <= 12):
        return None
    return time(hour % 12 + (12 if half == "p" else 0) if half else hour % 24, minute)


def _quiet_or_usual(request: Request, held: Rapport) -> tuple[time, time]:
    start, end = held.quiet(request.settings)
    return (start, end) if start != end else (request.settings.nudges.quiet_from, request.settings.nudges.quiet_until)


def quiet(request: Request, words: str) -> Reply:
    held = _locked_rapport(request)
    if words.lower() in ("off", "none"):
        held = rapport.update(request.tx, held, quiet_from=time(), quiet_until=time())
    elif words:
        ends = [end.strip() for end in re.split(r"[-–—]|\bto\b|\buntil\b", words.lower().removeprefix("from "))]
        clocks = [_clock(end) for end in ends]
        if len(ends) == 2 and ends.count("") == 1:  # "22:00-" keeps the end, and "-07:00" the start.
            side = ends.index("")
            clocks[side] = _quiet_or_usual(request, held)[side]
        if len(clocks) != 2 or None in clocks or clocks[0] == clocks[1]:
            raise Refused(_("Give two different times, as in /quiet 22:00-07:00, or say /quiet off."))
        start, end = clocks
        # "10-7" is a night, and not 21 hours.
        if start and end and re.fullmatch(r"[1-9]\d?", ends[0]) and end < start < time(13):
            start = start.replace(hour=(start.hour + 12) % 24)
        held = rapport.update(request.tx, held, quiet_from=start, quiet_until=end)
    return Reply(_quiet(request, held))


def brief_command(request: Request, words: str) -> Reply:
    tx = request.tx
    settings = request.settings
    asker = request.asker
    word = words.lower().removeprefix("at ")
    _locked_rapport(request)
    if word == "now":
        empty = Reply(_("You have no reminders today, no open items and no tasks."))
        return brief.compose(tx, request.audience, request.zone, request.now) or empty
    if word:
        if (at := _clock(word)) is None and word != "off":
            raise Refused(_("Give a time, as in /brief 08:00, or say /brief off."))
        brief.set_time(tx, settings, asker, request.conversation.id, at=at, now=request.now)
    if chosen := brief.get(tx, asker):
        return Reply(
            _(
                "Your brief comes at {time} ({zone}), on days when it has something in it.",
                time=format_clock(chosen.time),
                zone=format_zone(request.zone),
            )
        )
    return Reply(_("You get no daily brief. /brief 08:00 starts one, and /brief now shows today's."))


def _pressed(request: Request, nudge_id: int) -> Nudge:
    nudge = store.get(request.tx, nudge_id)
    if nudge is None or nudge.chat_id != request.conversation.chat_id or nudge.person_id != request.asker.person_id:
        raise Refused(_("That button no longer works."))
    return nudge


def press_look_up(request: Request, nudge_id: int) -> Reply:
    nudge = _pressed(request, nudge_id)
    held = _locked_rapport(request)
    if held.is_off:
        raise Refused(_("Nudges are off, so I couldn't tell you what I find. Say /nudges on first."))
    if not (nudge.kind == "question" and nudge.memory_id and curiosity.agree(request.tx, nudge.memory_id)):
        raise Refused(_("That button no longer works."))
    activity.respond(request.tx, held, nudge, "replied", request.now)
    return Reply(_("I'll look, and tell you if I find something."))


def press(request: Request, nudge_id: int, *, response: Literal["useful", "less", "stop"]) -> Reply:
    nudge = _pressed(request, nudge_id)
    held = _locked_rapport(request)
    if nudge.response != response:
        held = activity.respond(request.tx, held, nudge, response, request.now)
    if response == "stop":
        return Reply(_pace(rapport.update(request.tx, held, is_off=True)))
    if response == "useful":
        return Reply(" ".join([_("Good to know."), _pace(held) if held.is_off else _("I'll keep that kind coming.")]))
    opinion = feedback.by_kind(request.tx, held.person_id, request.now).get(nudge.kind)
    until = opinion.muted_until if opinion else None
    understood = _("Understood.")
    return Reply(f"{understood} {_muted(request, nudge.kind, until)}" if until else understood)


def answer_typed_response(request: Request, text: str) -> Reply | None:
    """Handle what a nudge's button says, when it is written as the answer."""
    tx = request.tx
    event = request.event
    response = responses.response_in(text)
    if response not in ("useful", "less", "stop") or request.conversation.is_room:
        return None
    here = request.conversation
    said = (
        transcript.locate(tx, here.chat_id, event.reply_to)
        if event.reply_to
        else transcript.last_substantial(tx, here.id)
    )
    nudge = store.of_message(tx, said.id) if said else None
    return press(request, nudge.id, response=response) if nudge else None


def explain(request: Request, message_id: MessageId) -> Reply | None:
    """Explain why a message was sent, if it was a nudge."""
    if (nudge := store.of_message(request.tx, message_id)) is None:
        return None
    lines = [_(_WHY.get(nudge.kind, _OWN_THOUGHT))]
    is_readable = nudge.scope_id in request.audience.readable and nudge.told_at is not None
    if is_readable and nudge.told_at:
        day = nudge.told_at.astimezone(request.zone).date().isoformat()
        lines.append(_('From {day}: "{said}"', day=day, said=literal(one_line(nudge.text, 200))))
    waits = [
        _(gate.REASONS[reason]) for reason in dict.fromkeys(store.verdicts(request.tx, nudge)) if reason != "passed"
    ]
    if waits:
        lines.append(_("It had waited for these reasons: {reasons}", reasons="; ".join(waits)))
    lines.append(_("/nudges and /quiet change when I do that"))
    return Reply("\n".join(f"- {line}" for line in lines), about=tuple(nudge.sources) if is_readable else ())


_SETTING_TITLES = {
    "nudges": N_("Change how often I write first"),
    "quiet": N_("Change your quiet hours"),
    "brief": N_("Change your daily brief"),
}
_VALUES = {"on": N_("switched on"), "off": N_("switched off"), "less": N_("less often"), "more": N_("more often")}


def _describe(_request: Request, arguments: Arguments) -> Description:
    value = arguments["value"].strip()
    shown = _(_VALUES[value.lower()]) if value.lower() in _VALUES else value
    return Description(_(_SETTING_TITLES[arguments["setting"]]), ((_("New setting"), shown),))


@internal_tool(
    "keeps",
    describe=_describe,
    triggers=("stop nudging", "stop messaging me", "don't message me", "quiet hours", "daily brief", "fewer nudges"),
)
def nudges(
    request: Request,
    setting: Literal["nudges", "quiet", "brief"],
    value: Annotated[str, Field(description="nudges: on, off, less or more; quiet: 22:00-07:00; brief: 08:00 or off")],
) -> ToolOutcome:
    """Change when you may write first."""
    reply = {"nudges": nudges_command, "quiet": quiet, "brief": brief_command}[setting](request, value.strip())
    return ToolOutcome(reply.text, reply)

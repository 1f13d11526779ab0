"""A route in plain words, for /why and `bethink explain`."""

from core.base.i18n import N_, _
from core.routing.classifier import Label
from core.routing.router import Route
from core.routing.scoring import Mode

_MODES: dict[Mode, str] = {
    "respond": N_("answer it"),
    "act": N_("do something"),
    "clarify": N_("ask for what is missing"),
    "acknowledge": N_("only acknowledge it"),
}
_LABELS: dict[Label, str] = {
    "reminder_set": N_("a new reminder"),
    "reminder_query": N_("about existing reminders"),
    "list_change": N_("a change to a list"),
    "list_query": N_("a question about a list"),
    "social": N_("small talk"),
    "other": N_("a general message"),
}


def explain(route: Route) -> list[str]:
    signals = route.signals
    reasons = {
        _("a grammar accounted for every word"): signals.is_exact,
        _("it gave no time"): signals.lacks_time,
        _("all of it is social"): signals.is_social,
        _("it may answer a question of mine"): signals.question_pending,
        _("it speaks of reminding"): signals.mentions_reminding and not signals.is_exact,
        _("it points at something that I haven't seen"): signals.is_dangling,
        _("the classifier gave {percent} to reminders and lists", percent=f"{signals.acting:.0%}"): True,
    }
    ranked = sorted(route.scores.items(), key=lambda scored: -scored[1])
    scores = ", ".join(f"{_(_MODES[mode])} {value:.2f}" for mode, value in ranked)
    because = "; ".join(reason for reason, holds in reasons.items() if holds)
    kind = f" ({route.kind})" if route.kind else ""
    handled = _("with no model") if route.direct else _("with the model")
    margin = f"{route.margin:.2f}"
    return [
        _(
            "Read as: {reading}, {percent} sure",
            reading=_(_LABELS[route.intent]) + kind,
            percent=f"{route.confidence:.0%}",
        ),
        _("Decision: {decision}, {how}", decision=_(_MODES[route.mode]), how=handled),
        _("Because: {reasons}", reasons=because),
        _("Scores: {scores}. The margin was {margin}, a near tie", scores=scores, margin=margin)
        if route.doubtful
        else _("Scores: {scores}. The margin was {margin}", scores=scores, margin=margin),
    ]

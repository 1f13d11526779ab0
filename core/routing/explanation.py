"""A route in plain words, for /why and `bethink explain`."""

from core.routing.classifier import Label
from core.routing.router import Route
from core.routing.scoring import Mode

_MODES: dict[Mode, str] = {
    "respond": "answer it",
    "act": "do something",
    "clarify": "ask for what is missing",
    "acknowledge": "only acknowledge it",
}
_LABELS: dict[Label, str] = {
    "reminder_set": "a new reminder",
    "reminder_query": "about existing reminders",
    "list_change": "a change to a list",
    "list_query": "a question about a list",
    "social": "small talk",
    "other": "a general message",
}


def explain(route: Route) -> list[str]:
    signals = route.signals
    reasons = {
        "a grammar accounted for every word": signals.is_exact,
        "it gave no time": signals.lacks_time,
        "all of it is social": signals.is_social,
        "it may answer a question of mine": signals.question_pending,
        "it speaks of reminding": signals.mentions_reminding and not signals.is_exact,
        "it points at something that I haven't seen": signals.is_dangling,
        f"the classifier gave {signals.acting:.0%} to reminders and lists": True,
    }
    ranked = sorted(route.scores.items(), key=lambda scored: -scored[1])
    scores = ", ".join(f"{mode} {value:.2f}" for mode, value in ranked)
    because = "; ".join(reason for reason, holds in reasons.items() if holds)
    kind = f" ({route.kind})" if route.kind else ""
    handled = "with no model" if route.direct else "with the model"
    near_tie = ", a near tie" if route.doubtful else ""
    return [
        f"Read as: {_LABELS[route.intent]}{kind}, {route.confidence:.0%} sure",
        f"Decision: {_MODES[route.mode]}, {handled}",
        f"Because: {because}",
        f"Scores: {scores}. The margin was {route.margin:.2f}{near_tie}",
    ]

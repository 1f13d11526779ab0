"""Six dimensions that move slowly with a person's feedback, and the line of tone that they make."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.base.ids import PersonId
from core.db.database import Tx
from core.features.persona import rapport
from core.features.persona.rapport import Rapport
from core.language import patterns
from core.language.feedback import Feedback

Persona = Mapping[str, float]

# How each kind of feedback moves them, in steps.
_MOVES: dict[str, Persona] = {
    "laughter": {"playfulness": 1, "warmth": 0.25},
    "thanks": {"warmth": 0.25},
    "feeling": {"warmth": 0.5, "intensity": 0.5},
    "correction": {"assertiveness": -0.5, "skepticism": 0.5},
    "too playful": {"playfulness": -2},
    "too curious": {"curiosity": -2},
    "too gushing": {"intensity": -2, "warmth": -1},
    "too timid": {"assertiveness": 2, "skepticism": 1},
    "too doubting": {"skepticism": -2},
    "replied": {"curiosity": 0.25},
    "useful": {"curiosity": 0.5, "assertiveness": 0.5},
    "less": {"curiosity": -1, "assertiveness": -1},
    "stop": {"curiosity": -1, "assertiveness": -2},
    "ignored": {"curiosity": -0.5},
}
# What is said below 0.3, from 0.6 and from 0.8; and the words by which a person's own rule takes the matter over.
_TONES = {
    "warmth": ("matter-of-fact", "friendly", "affectionate", r"warm|friendl|formal|cold|curt|polite|small talk"),
    "playfulness": (
        "serious, with no jokes",
        "lightly humorous",
        "playful",
        r"jok|humou?r|funny|playful|serious|formal",
    ),
    "curiosity": ("ask nothing back", "interested", "ask a question back now and then", r"\bask|question"),
    "assertiveness": (
        "leave choices to them",
        "clear",
        "recommend firmly",
        r"opinion|recommend|suggest|advi[cs]|direct|blunt",
    ),
    "skepticism": (
        "take them at their word",
        "note doubts",
        "challenge weak claims",
        r"doubt|challeng|agree|argu|critic",
    ),
    "intensity": ("understated", "expressive", "enthusiastic", r"enthusias|exclam|emoji|calm|excit|dry"),
}
_FAMILIAR = {
    "connected": " You know each other fairly well.",
    "graduated": " You are old acquaintances: skip formalities.",
}

_STEP = 0.02
_DAILY_LIMIT = 0.06  # the most that a dimension moves in a day
_FURTHEST = 0.35  # from its baseline
BASELINE = {
    "curiosity": 0.7,
    "assertiveness": 0.6,
    "warmth": 0.6,
    "playfulness": 0.4,
    "skepticism": 0.5,
    "intensity": 0.4,
}


def feedback_in(text: str) -> str | None:
    languages = Feedback.all()
    for cause in languages[0].by_cause:
        if any(patterns.search(words.by_cause[cause], text[:500]) for words in languages):
            return cause
    return None


def moved(persona: Persona, cause: str, yesterday: Persona) -> dict[str, float]:
    def bounded(name: str, value: float) -> float:
        value = min(max(value, yesterday[name] - _DAILY_LIMIT), yesterday[name] + _DAILY_LIMIT)
        baseline = BASELINE[name]
        return min(max(value, baseline - _FURTHEST, 0.05), baseline + _FURTHEST, 0.95)

    after = {name: bounded(name, value + _MOVES[cause].get(name, 0) * _STEP) for name, value in persona.items()}
    # Jokes and strong feeling need warmth beside them, and so does being both firm and doubting.
    for name in ("playfulness", "intensity"):
        after[name] = min(after[name], after["warmth"] + 0.2)
    after["skepticism"] = min(after["skepticism"], 1 + after["warmth"] - after["assertiveness"])
    return {name: round(value, 4) for name, value in after.items()}


def learn(tx: Tx, held: Rapport, cause: str, now: datetime) -> Rapport:
    persona = {**BASELINE, **(held.persona or {})}
    yesterday = tx.value(
        """
        SELECT persona FROM persona_changes WHERE person_id = %(id)s AND at <= %(since)s ORDER BY at DESC LIMIT 1
        """,
        id=held.person_id,
        since=now - timedelta(days=1),
    )
    if (after := moved(persona, cause, yesterday or persona)) == persona:
        return held
    baseline = [] if yesterday else [("start", persona, now - timedelta(days=1))]
    for why, values, at in [*baseline, (cause, after, now)]:
        sql = "INSERT INTO persona_changes VALUES (%(id)s, %(why)s, %(values)s, %(at)s)"
        tx.run(sql, id=held.person_id, why=why, values=json.dumps(values), at=at)
    return rapport.update(tx, held, persona=json.dumps(after))


@dataclass(frozen=True)
class PersonaChange:
    cause: str
    persona: dict[str, float]
    """Afterwards."""
    at: datetime


def changes(tx: Tx, person_id: PersonId, most: int) -> list[PersonaChange]:
    """Return the latest changes, oldest first."""
    sql = "SELECT cause, persona, at FROM persona_changes WHERE person_id = %(id)s ORDER BY at DESC LIMIT %(most)s"
    return tx.all(PersonaChange, sql, id=person_id, most=most)[::-1]


def tone(standing: Rapport, rules: Sequence[str]) -> str:
    """Word the tone for the prompt.

    A dimension that one of their rules speaks of is left out, and the rest is told to give way.
    """
    persona = {**BASELINE, **(standing.persona or {})}
    ruled = " ".join(rules)
    words = []
    for name, (low, raised, high, subject) in _TONES.items():
        value = persona[name]
        if not (0.3 <= value < 0.6 or re.search(subject, ruled, re.IGNORECASE)):
            words.append(low if value < 0.3 else raised if value < 0.8 else high)
    lead = "Tone, where their rules allow" if rules else "Tone"
    return ((f"{lead}: {'; '.join(words)}." if words else "") + _FAMILIAR.get(standing.phase, "")).strip()

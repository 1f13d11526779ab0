"""How Bethink stands with a person: their phase, and what they have asked of its nudges."""

from dataclasses import dataclass
from datetime import datetime, time
from typing import Literal, get_args

from core.base.ids import PersonId
from core.config.settings import Settings
from core.config.tuning import PersonaTuning
from core.db.database import Tx

Phase = Literal["first_contact", "surface", "exploratory", "connected", "graduated"]
PHASES: tuple[Phase, ...] = get_args(Phase)

_PHASE_EXCHANGES = (1, 4, 12, 25)  # for each phase after the first
_PHASE_TRAITS = (0, 0, 3, 5)


@dataclass(frozen=True)
class Rapport:
    person_id: PersonId
    is_welcomed: bool = False
    exchanges: int = 0
    phase: Phase = "first_contact"
    is_off: bool = False
    pace: int = 0
    ignored: int = 0
    quiet_from: time | None = None
    quiet_until: time | None = None
    heard_at: datetime | None = None
    persona: dict[str, float] | None = None
    """Only the dimensions that have moved."""
    context: str = "{}"

    def quiet(self, settings: Settings) -> tuple[time, time]:
        if self.quiet_from is None or self.quiet_until is None:
            return settings.nudges.quiet_from, settings.nudges.quiet_until
        return self.quiet_from, self.quiet_until


def get(tx: Tx, person_id: PersonId) -> Rapport:
    columns = ", ".join(name for name in Rapport.__dataclass_fields__ if name != "context")
    sql = f"SELECT {columns}, context::text FROM rapports WHERE person_id = %(id)s"
    return tx.first(Rapport, sql, id=person_id) or Rapport(person_id)


def lock(tx: Tx, person_id: PersonId) -> Rapport:
    """Lock and return a person's rapport. Whoever changes it, or one of the person's nudges, does this first."""
    tx.run(
        "INSERT INTO rapports VALUES (%(id)s) ON CONFLICT (person_id) DO UPDATE SET person_id = %(id)s", id=person_id
    )
    return get(tx, person_id)


def update(tx: Tx, held: Rapport, **columns: object) -> Rapport:
    changes = ", ".join(f"{name} = %({name})s" for name in columns)
    tx.run(f"UPDATE rapports SET {changes} WHERE person_id = %(id)s", id=held.person_id, **columns)
    return get(tx, held.person_id)


def phase_for(so_far: Phase, exchanges: int, traits: int) -> Phase:
    """Return the phase that has been earned. It never goes back, whatever is forgotten."""
    needs = zip(_PHASE_EXCHANGES, _PHASE_TRAITS, strict=True)
    earned = sum(exchanges >= least and traits >= known for least, known in needs)
    return PHASES[max(earned, PHASES.index(so_far))]


def is_substantial(text: str, tuning: PersonaTuning) -> bool:
    """Return whether it is long enough to count. A script without spaces says as much in a few characters."""
    return len(text.split()) >= tuning.substantial or len(text.encode()) >= 8 * tuning.substantial

"""What a person's presses of "Useful" and "Less of this" say of each kind of nudge."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from core.base.ids import PersonId
from core.db.database import Tx
from core.features.nudges import store
from core.features.nudges.gate import Kind

_MUTED_FOR = timedelta(days=14)  # by each "less of this"
FEEDBACK_LIFETIME = timedelta(days=90)


@dataclass(frozen=True)
class Feedback:
    is_liked: bool = False
    muted_until: datetime | None = None


def by_kind(tx: Tx, person_id: PersonId, now: datetime) -> dict[Kind, Feedback]:
    """Return the feedback on each kind of nudge. The last press decides, and each dislike makes the silence longer."""
    spoken = store.queued_or_sent(tx, person_id, now - FEEDBACK_LIFETIME)
    pressed = [each for each in spoken if each.response in ("useful", "less")]
    found = {}
    for last in sorted(pressed, key=lambda each: each.responded_at or now):
        dislikes = sum(each.kind == last.kind and each.response == "less" for each in pressed)
        until = (last.responded_at or now) + _MUTED_FOR * dislikes
        found[last.kind] = (
            Feedback(is_liked=True)
            if last.response == "useful"
            else Feedback(muted_until=until if until > now else None)
        )
    return found


def unmute(tx: Tx, person_id: PersonId) -> None:
    sql = """
        UPDATE nudges n SET response = 'replied' FROM accounts a
        WHERE a.id = n.account_id AND a.person_id = %(id)s AND n.response = 'less'
    """
    tx.run(sql, id=person_id)

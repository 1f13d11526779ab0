"""Where a person is, as far as they have shared it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from core.base import geohash
from core.base.ids import AccountId, PersonId
from core.db.database import Tx
from core.features.persona.context import Sense

_SAME_PLACE = 2  # km, so that the edge of a cell is not a journey
_FRESH = timedelta(hours=2)

_SIGHTINGS_KEPT = 12
_SIGHTING_GAP = timedelta(minutes=5)  # A live location is noted no more often.
_LEARNED_AFTER = 20


@dataclass(frozen=True)
class _Sighting:
    geohash: str
    at: datetime


def record_sighting(tx: Tx, account_id: AccountId, cell: str, now: datetime, *, is_live: bool) -> None:
    """Record a sighting. A place that has not been learned is dropped with its last sighting."""
    names = {"id": account_id, "cell": cell, "now": now, "kept": _SIGHTINGS_KEPT, "learned": _LEARNED_AFTER}
    since = now - _SIGHTING_GAP
    if is_live and tx.run("SELECT FROM sightings WHERE account_id = %(id)s AND at > %(since)s", since=since, **names):
        return
    for statement in (
        "INSERT INTO sightings (account_id, geohash, at) VALUES (%(id)s, %(cell)s, %(now)s)",
        "INSERT INTO places AS p VALUES (%(id)s, %(cell)s, 1)"
        " ON CONFLICT (account_id, geohash) DO UPDATE SET seen = p.seen + 1",
        "DELETE FROM sightings WHERE id IN"
        " (SELECT id FROM sightings WHERE account_id = %(id)s ORDER BY id DESC OFFSET %(kept)s)",
        """
        DELETE FROM places WHERE account_id = %(id)s AND seen < %(learned)s
        AND geohash NOT IN (SELECT geohash FROM sightings WHERE account_id = %(id)s)
        """,
    ):
        tx.run(statement, **names)


def latest(tx: Tx, account_id: AccountId, now: datetime) -> tuple[float, float] | None:
    """Return the latitude and longitude that an account has lately shared, to about a kilometre."""
    sql = "SELECT geohash FROM sightings WHERE account_id = %(id)s AND at > %(since)s ORDER BY id DESC LIMIT 1"
    return next(map(geohash.centre, tx.column(sql, id=account_id, since=now - _FRESH)), None)


def sense(tx: Tx, person_id: PersonId, now: datetime) -> dict[str, Sense]:
    theirs = "JOIN accounts a ON a.id = account_id WHERE a.person_id = %(id)s"
    seen = tx.all(_Sighting, f"SELECT geohash, at FROM sightings s {theirs} ORDER BY s.id DESC", id=person_id)
    if not seen:
        return {}
    learned = tx.column(
        f"SELECT geohash FROM places {theirs} AND seen >= %(least)s", id=person_id, least=_LEARNED_AFTER
    )

    def is_here(cell: str) -> bool:
        return geohash.kilometres(geohash.centre(cell), geohash.centre(seen[0].geohash)) < _SAME_PLACE

    is_moving = any(now - each.at < _FRESH and not is_here(each.geohash) for each in seen)
    return {
        "mobility": Sense("moving" if is_moving else "still"),
        "place": Sense("familiar" if any(map(is_here, learned)) else "away", float(bool(learned))),
    }

"""What is kept of a person besides their own chats' words: preferences, whereabouts, and records."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from pydantic import JsonValue

from core.base import geohash
from core.base.ids import AccountId, ScopeId
from core.db.database import Tx
from core.db.tables import OF_ACCOUNTS, OF_PERSON, Records, Table
from core.features.personal_data.document import Location, Place, Preferences

AnyCell = TypeVar("AnyCell", Location, Place)


def records(
    tx: Tx, tables: Iterable[Table], account_ids: Sequence[AccountId], scope_ids: Sequence[ScopeId]
) -> dict[str, list[dict[str, JsonValue]]]:
    """Return the records that the tables declare, less those that have no rows."""
    names = {"accounts": list(account_ids), "scopes": list(scope_ids)}
    declared = (export for table in tables for export in table.exports if isinstance(export, Records))
    found = {each.name: tx.column(f"SELECT to_json(row) FROM ({each.query}) row", **names) for each in declared}
    return {name: rows for name, rows in found.items() if rows}


def preferences(tx: Tx, account_ids: Sequence[AccountId]) -> Preferences | None:
    return tx.first(
        Preferences,
        f"""
        SELECT timezone, language, quiet_from, quiet_until, coalesce(is_off, false) AS nudges_off,
               coalesce(pace, 0) AS nudge_pace, coalesce(persona, '{{}}') AS persona,
               coalesce(phase, 'first_contact') AS phase, coalesce(exchanges, 0) AS exchanges
        FROM (SELECT id AS person_id, timezone, language FROM people) p LEFT JOIN rapports USING (person_id)
        WHERE {OF_PERSON}
        """,
        accounts=list(account_ids),
    )


def locations(tx: Tx, account_ids: Sequence[AccountId]) -> list[Location]:
    sql = f"SELECT geohash, at FROM sightings WHERE {OF_ACCOUNTS} ORDER BY id"
    return [_located(each) for each in tx.all(Location, sql, accounts=list(account_ids))]


def places(tx: Tx, account_ids: Sequence[AccountId]) -> list[Place]:
    sql = f"SELECT geohash, sum(seen) AS visits FROM places WHERE {OF_ACCOUNTS} GROUP BY geohash ORDER BY geohash"
    return [_located(each) for each in tx.all(Place, sql, accounts=list(account_ids))]


def _located(cell: AnyCell) -> AnyCell:
    cell.latitude, cell.longitude = (round(degrees, 3) for degrees in geohash.centre(cell.geohash))
    return cell

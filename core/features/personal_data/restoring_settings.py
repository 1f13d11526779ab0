"""A person's preferences, whereabouts and lists coming back from their export. What is set here already stays."""

import json
from collections.abc import Collection
from datetime import datetime

from core.db.database import Tx
from core.features.lists import names, rekeying
from core.features.persona import rapport
from core.features.personal_data.document import List, Location, Place, Preferences
from core.language import locales
from core.language.time.zones import find_zone
from core.memory import tombstones
from core.people.accounts import Account


def restore_preferences(tx: Tx, account: Account, wanted: Preferences) -> None:
    """Restore the preferences that are not set here. A wish not to be nudged holds wherever it was made."""
    if wanted.timezone and (zone := find_zone(wanted.timezone)):
        sql = "UPDATE people SET timezone = %(zone)s WHERE id = %(id)s AND timezone IS NULL"
        tx.run(sql, zone=zone.key, id=account.person_id)
    if wanted.language and (locale := locales.normalize(wanted.language)):
        sql = "UPDATE people SET language = %(locale)s WHERE id = %(id)s AND language IS NULL"
        tx.run(sql, locale=locale, id=account.person_id)
    here = rapport.lock(tx, account.person_id)
    quiet = wanted if here.quiet_from is None else here
    rapport.update(
        tx,
        here,
        quiet_from=quiet.quiet_from,
        quiet_until=quiet.quiet_until,
        is_off=here.is_off or wanted.nudges_off,
        pace=here.pace or wanted.nudge_pace,
        persona=json.dumps(here.persona or wanted.persona),
        phase=max(here.phase, wanted.phase, key=rapport.PHASES.index),
        exchanges=max(here.exchanges, wanted.exchanges),
    )


def restore_whereabouts(tx: Tx, account: Account, locations: list[Location], places: list[Place]) -> None:
    """Restore places, only for someone of whom none are known, since the latest row counts as where they are."""
    theirs = "account_id IN (SELECT id FROM accounts WHERE person_id = %(id)s)"
    if tx.run(
        f"SELECT FROM places WHERE {theirs} UNION ALL SELECT FROM sightings WHERE {theirs}", id=account.person_id
    ):
        return
    tx.copy("sightings (account_id, geohash, at)", ((account.id, each.geohash, each.at) for each in locations))
    visits = {place.geohash: place.visits for place in places}
    tx.copy("places (account_id, geohash, seen)", ((account.id, *each) for each in visits.items()))


def restore_list(tx: Tx, account: Account, wanted: List, forgotten: Collection[bytes], now: datetime) -> None:
    """Restore a list, unless the person has, or once had, one of that name."""
    earlier_names = tx.column(
        """
        SELECT DISTINCT unnest(ARRAY[l.name, coalesce(c.old_name, l.name)]) FROM lists l
        JOIN accounts a USING (scope_id) LEFT JOIN list_changes c ON c.list_id = l.id WHERE a.person_id = %(id)s
        """,
        id=account.person_id,
    )
    key = names.key(wanted.name)
    if wanted.deleted or key in map(names.key, earlier_names) or tombstones.digest(wanted.name) in forgotten:
        return
    rekeying.rekey(tx, [account.scope_id])
    list_id = tx.value(
        """
        INSERT INTO lists (scope_id, author_id, name, key, changed_at)
        VALUES (%(scope_id)s, %(author_id)s, %(name)s, %(key)s, %(now)s) RETURNING id
        """,
        scope_id=account.scope_id,
        author_id=account.id,
        name=wanted.name,
        key=key,
        now=now,
    )
    items = (item for item in wanted.items if item.state != "removed" and tombstones.digest(item.text) not in forgotten)
    tx.copy(
        "list_items (list_id, author_id, origin, text, state)",
        ((list_id, account.id, "outside" if item.is_outside else "member", item.text, item.state) for item in items),
    )

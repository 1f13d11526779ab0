"""The errand that attends to one person: after they have written, and whenever one of their nudges may be due."""

from datetime import datetime

from core.errands import Errand
from core.ids import PersonId
from core.install import Install
from core.models.models import Models
from core.people import access, accounts
from core.proactive import curiosity, noticing, speaking


def run(install: Install, models: Models, errand: Errand) -> datetime | None:
    person_id = PersonId(errand.subject)
    with install.database.transaction() as tx:
        if not any(access.is_member(install.settings, account) for account in accounts.of_person(tx, person_id)):
            return None
        wakes = [noticing.catch_up(tx, install, person_id), curiosity.start_due(tx, install, person_id)]
    wakes.append(speaking.consider(install, models, person_id))
    return min(filter(None, wakes), default=None)

"""Steps that several stories share."""

import re

from core.people import codes
from tests.support.waiting import eventually

CODE = re.compile(r"\w{4}(-\w{4}){3}")
FROM_FIRST, FROM_SECOND = "Keep this account from that account", "Keep that account from this account"
"""One-way links on one platform, by which side reads the other."""


def code_in(text):
    return CODE.search(text)[0]


def make_owner(world, user):
    with world.runtime.database.transaction() as tx:
        code = codes.issue_claim(tx)
    user.asks(code), user.hears()
    return user


def link(first, second, how="Link both ways"):
    assert "confirm in the other chat" in second.asks(code_in(first.asks("!link")))
    first.presses(question := first.hears(), how)
    assert second.hears().text.startswith("Linked with")
    eventually(lambda: next(sent for sent in first.screen if sent.id == question.id).text.startswith("Linked with"))


def shown_for(world, user, question):
    """All that the model is shown when the user asks, from a fresh topic."""
    user.asks("!new")
    user.asks(question)
    return world.model.requests[-1].text

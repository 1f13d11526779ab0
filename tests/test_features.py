"""A feature declares itself once, and the engine finds it."""

from dataclasses import replace

import pytest

from core.agent.tools import ToolOutcome, internal_tool
from core.base.replies import Action, Card, Reply
from core.db import scheduled_jobs
from core.feature import Feature, Features, Job, ReplyPosted
from core.features.conversation.feature import FEATURE as CONVERSATION
from core.features.registry import FEATURES
from core.routing.commands import Command
from tests import inline
from tests.standins.model import call
from tests.waiting import eventually


@internal_tool("reads", triggers=("roll a die",))
def roll(request, sides: int) -> ToolOutcome:
    """Roll a die."""
    return ToolOutcome(f"It shows {sides}.")


def test_a_new_feature_needs_only_its_declaration(stopped, monkeypatch):
    posted, polished = [], []

    def offer(request, words):
        scheduled_jobs.plan(request.tx, "polish", 7, request.now)
        return Reply(f"Dice for {words}", Card(actions=(Action("Roll", "dice.roll:6"),)))

    dice = Feature(
        name="dice",
        commands=[Command("dice", "GAME", "Get the dice out", offer)],
        buttons={"dice.roll": lambda request, sides: Reply(f"Rolled {sides}")},
        tools=[roll],
        jobs=[Job("polish", lambda runtime, models, job: polished.append(job.subject))],
        listeners={ReplyPosted: lambda request, event: posted.append(event.reply.text)},
    )
    monkeypatch.setattr(inline, "FEATURES", Features(*FEATURES.declared, dice))
    ada = stopped.start().ada
    assert "/dice GAME: Get the dice out" in ada.asks("/help")
    ada.says("/dice ludo")
    ada.presses(ada.hears(), "Roll")
    assert ada.hears().text == "Rolled 6"
    stopped.model.will(call("roll", sides=4), lambda asked: asked.last)
    assert ada.asks("roll a die") == "It shows 4."
    assert posted[1:] == ["Dice for ludo", "Rolled 6", "It shows 4."]
    assert eventually(lambda: polished) == [7]


def test_a_name_cannot_be_declared_twice():
    with pytest.raises(ValueError, match="The command 'start' is declared twice"):
        Features(CONVERSATION, replace(CONVERSATION, name="other"))

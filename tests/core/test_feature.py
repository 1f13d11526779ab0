"""A feature declares itself once, and the engine finds it."""

import json
from dataclasses import replace

import pytest

from core.agent.tools import ToolOutcome, internal_tool
from core.base.replies import Action, Card, Reply
from core.chat import chats
from core.db import scheduled_jobs
from core.db.tables import OF_ACCOUNTS, ByAccount, ByParent, PartOf, Records, Table
from core.feature import Feature, Features, Job
from core.features.conversation.feature import FEATURE as CONVERSATION
from core.features.personal_data import erasure
from core.features.personal_data.document import Document
from core.features.personal_data.export import export
from core.features.registry import FEATURES
from core.hooks import ReplyPosted
from core.routing.commands import Command
from core.scheduler.engine import ENGINE
from tests.standins.model import call
from tests.support import inline
from tests.support.archives import BERLIN, NOW
from tests.support.waiting import eventually
from tests.support.world import FAMILY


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
        listeners={ReplyPosted: lambda hook: posted.append(hook.reply.text)},
    )
    monkeypatch.setattr(inline, "FEATURES", Features(*FEATURES.declared, dice))
    ada = stopped.start().ada
    assert "/dice GAME: Get the dice out" in ada.asks("/help all")
    ada.says("/dice ludo")
    ada.presses(ada.hears(), "Roll")
    assert ada.hears().text == "Rolled 6"
    stopped.model.will(call("roll", sides=4), lambda asked: asked.last)
    assert ada.asks("roll a die") == "It shows 4."
    assert posted[1:] == ["Dice for ludo", "Rolled 6", "It shows 4."]
    assert eventually(lambda: polished) == [7]


def without(name):
    return Features(*(feature for feature in FEATURES.declared if feature.name != name))


def test_without_lists_everything_else_works(stopped, monkeypatch):
    monkeypatch.setattr(inline, "FEATURES", without("lists"))
    ada, model = stopped.start().ada, stopped.model
    assert "shopping" not in ada.asks("/start")
    assert "/list " not in ada.asks("/help all")
    model.will(lambda asked: json.dumps(asked.tools))
    assert '"list"' not in ada.asks("add milk to the shopping list")
    assert "stretch" in ada.asks("remind me in 10 minutes to stretch").lower()
    assert "stretch" in ada.asks("/agenda").lower()


@pytest.mark.parametrize("name", [feature.name for feature in FEATURES.declared if feature is not ENGINE])
def test_the_engine_answers_without_any_one_feature(stopped, monkeypatch, name):
    monkeypatch.setattr(inline, "FEATURES", without(name))
    stopped.model.will("Lisbon.")
    assert stopped.start().ada.asks("What is the capital of Portugal?") == "Lisbon."


def test_a_name_cannot_be_declared_twice():
    with pytest.raises(ValueError, match="The command 'start' is declared twice"):
        Features(CONVERSATION, replace(CONVERSATION, name="other"))


def test_every_table_is_declared(archive):
    stored = {name for (name,) in archive.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")}
    assert stored == FEATURES.tables.keys(), "Declare its owner and its export in its feature's data.py"


def test_what_the_tables_declare_is_true_of_the_schema_and_the_export(archive):
    tables = FEATURES.tables.values()
    cascades = archive.rows(
        "SELECT conrelid::regclass::text, confrelid::regclass::text FROM pg_constraint WHERE confdeltype = 'c'"
    )
    assert {(each.name, each.owner.table) for each in tables if isinstance(each.owner, ByParent)} <= set(cascades)
    exports = [each for table in tables for each in table.exports]
    records = [each.name for each in exports if isinstance(each, Records)]
    assert len(records) == len(set(records))
    assert {each.name for each in exports if isinstance(each, PartOf)} <= {*Document.model_fields, *records}


def test_a_declared_table_is_exported_and_erased_with_no_code_of_its_own(separate_archive):
    archive = separate_archive
    query = f"SELECT sides FROM dice WHERE {OF_ACCOUNTS}"
    dice = Feature(name="dice", tables=[Table("dice", ByAccount(), Records("dice", query))])
    features = Features(*FEATURES.declared, dice)
    with archive.database.transaction() as tx:
        ada, bo = archive.account(tx), archive.account(tx, "Bo")
        tx.run("CREATE TABLE dice (account_id bigint REFERENCES accounts, sides int)")
        tx.run("INSERT INTO dice VALUES (%(ada)s, 6), (%(bo)s, 20)", ada=ada.id, bo=bo.id)
        exported = export(tx, features, chats.private_audience(tx, ada.id), BERLIN)
        assert exported.document.records["dice"] == [{"sides": 6}]
        erasure.erase(tx, features, NOW, [ada.id])
        assert tx.column("SELECT sides FROM dice") == [20]


def test_a_private_tool_is_not_offered_in_a_room(stopped, monkeypatch):
    dice = Feature(name="dice", tools=[replace(roll, is_private=True, is_everyday=True)])
    monkeypatch.setattr(inline, "FEATURES", Features(*FEATURES.declared, dice))
    world = stopped.start()
    world.ada.asks("roll a die")
    world.ada.in_group(FAMILY).mentions("roll a die")
    world.settle()
    assert ["roll" in asked.tools for asked in world.model.requests] == [True, False]

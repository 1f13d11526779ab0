import json

import pytest

from cli import config, exporting
from cli.chat import local_person
from core.base.audience import Audience
from core.base.errors import Fault
from core.base.events import Place
from core.base.ids import Item
from core.chat import chats, sources, transcript
from core.features.personal_data.export import export
from core.features.registry import FEATURES
from core.people import accounts
from tests.support.archives import BERLIN, NOW, counts, jsonl, row
from tests.support.waiting import eventually
from tests.support.world import FAMILY


@pytest.fixture
def elsewhere(separate_archive):
    return separate_archive


def remember(tx, scope_id, kind, text, *made_from, until=None):
    memory_id = tx.value(
        """
        INSERT INTO memories (kind, scope_id, origin, title, text, at, valid_to, confidence)
        VALUES (%(kind)s, %(scope_id)s, 'member', '', %(text)s, '2026-01-01', %(until)s, 0.8) RETURNING id
        """,
        kind=kind,
        scope_id=scope_id,
        text=text,
        until=until,
    )
    sources.record(tx, Item("memory", memory_id), made_from)
    return Item("memory", memory_id)


def live(archive, *, is_room=False):
    """Ada has moved, and Bethink has taken it in."""
    with archive.database.transaction() as tx:
        ada = archive.account(tx)
        chat = chats.ensure(tx, Place("terminal", "ada", is_room), ada, NOW)
        paris, lyon, reply = (
            Item("message", transcript.add_outgoing(tx, chat, text, NOW, None, searchable=True))
            for text in ("I live in Paris", "I moved to *Lyon*", "Lyon, then")
        )
        tx.run("UPDATE messages SET origin = 'member', author_id = %(a)s WHERE id < %(id)s", a=ada.id, id=reply.id)
        old = remember(tx, chat.scope_id, "fact", "Ada lives in Paris", paris, until=NOW)
        gist = remember(tx, chat.scope_id, "gist", "Ada told of a move", lyon)
        new = remember(tx, chat.scope_id, "fact", "Ada lives in Lyon", gist)
        remember(tx, chat.scope_id, "rule", "Answer in French")
        shared = remember(tx, tx.value("SELECT scope_id FROM install"), "fact", "The office is in Bern")
        tx.run("INSERT INTO memory_links VALUES (%(new)s, %(old)s, 'supersedes')", new=new.id, old=old.id)
        sources.record(tx, reply, [new, shared])
        return export(tx, FEATURES, chats.audience_of(tx, chat), BERLIN)


def test_an_export_has_what_is_the_persons_and_nothing_else(archive):
    archive.imports(jsonl(row("Bo's secret")), person="Bo")
    exported = live(archive)
    document = json.loads(exported.json)
    assert (document["format"], document["version"]) == ("bethink", 1)
    fact = document["memories"][0]
    assert (fact["confidence"], fact["valid_to"]) == (0.8, "2027-01-12T00:00:00Z")
    assert fact["sources"] == [{"kind": "message", "id": document["messages"][0]["id"]}]
    assert len(document["messages"][2]["sources"]) == 1
    assert b"confidence 80%; 2026-01-01 01:00 to 2027-01-12 01:00; from message" in exported.markdown
    assert rb"I moved to \*Lyon\*" in exported.markdown
    for other in (b"secret", b"Bern"):
        assert other not in exported.json + exported.markdown
    with archive.database.transaction() as tx:
        install_scope = tx.value("SELECT scope_id FROM install")
        assert b"Bern" in export(tx, FEATURES, Audience(install_scope, (install_scope,)), BERLIN).json


def test_moments_reminders_and_lists_are_exported(world, ada):
    for text in (
        "The wifi is in the hall",
        "/pin",
        "remind me every friday at 8am to call Bo",
        "add milk to my shopping list",
    ):
        ada.asks(text)
    with world.runtime.database.transaction() as tx:
        [account] = accounts.everyone(tx)
        exported = export(tx, FEATURES, chats.private_audience(tx, account.id), BERLIN)
    document = json.loads(exported.json)
    assert len(document["moments"]) == 1
    assert document["reminders"][0]["repeat"]["weekdays"] == [4]
    assert document["lists"][0]["items"] == [{"text": "milk", "state": "open", "is_outside": False}]
    for shown in (b"## Moments", b"- call Bo", b"- [ ] milk"):
        assert shown in exported.markdown


def test_another_install_restores_messages_and_memories_with_their_sources(archive, elsewhere):
    exported = live(archive).json
    assert elsewhere.imports(exported) == f"{counts(3)} {counts(3, of='Memories')}"
    assert [origin for (origin,) in elsewhere.said("origin")] == ["member", "member", "bethink"]
    assert elsewhere.rows(
        """
        SELECT y.text, y.valid_to, m.text FROM memories y JOIN sources s ON (s.kind, s.id) = ('memory', y.id)
        JOIN messages m ON (s.source_kind, s.source_id) = ('message', m.id) ORDER BY y.id
        """
    ) == [("Ada lives in Paris", NOW, "I live in Paris"), ("Ada lives in Lyon", None, "I moved to *Lyon*")]
    assert elsewhere.rows("SELECT relation FROM memory_links") == [("supersedes",)]
    assert elsewhere.rows("SELECT FROM sources WHERE kind = 'message' AND source_kind = 'memory'") == [()]
    unchanged = f"{counts(0, 3)} {counts(0, 3, of='Memories')}"
    assert elsewhere.imports(exported) == archive.imports(elsewhere.exports().json) == unchanged


def test_the_same_install_gains_nothing_even_where_a_fact_was_reworded(archive):
    exported = live(archive).json
    archive.rows("UPDATE memories SET text = 'Lyon is home' WHERE text = 'Ada lives in Lyon' RETURNING id")
    assert archive.imports(exported) == f"{counts(0, 3)} {counts(0, 3, of='Memories')}"


def test_history_is_known_again_after_passing_through_an_export(archive, elsewhere):
    history = jsonl(row("Hello"))
    archive.imports(history)
    elsewhere.imports(archive.exports().json)
    assert elsewhere.imports(history) == counts(0, 1)


def test_nothing_returns_whose_text_or_source_was_forgotten(archive, elsewhere):
    elsewhere.forgets("I moved to *Lyon*", "answer in french")
    assert elsewhere.imports(live(archive).json) == f"{counts(1, 0, 2)} {counts(1, 0, 2, of='Memories')}"
    assert b"Lyon" not in elsewhere.exports().json


def test_a_rooms_words_and_rules_do_not_become_the_persons(archive, elsewhere):
    elsewhere.imports(live(archive, is_room=True).json)
    assert elsewhere.said("origin") == [("outside",), ("outside",), ("bethink",)]
    assert elsewhere.rows("SELECT DISTINCT kind, origin FROM memories") == [("fact", "outside")]


def test_exporting_makes_nobody(stopped):
    settings = config.load(stopped.variables)
    assert json.loads(exporting.run(settings, local_person(None)).json)["messages"] == []
    with pytest.raises(Fault, match="no local person called Cy"):
        exporting.run(settings, local_person("Cy"))
    assert stopped.count("accounts") == 0


def settle_in(archive, person="Ada"):
    with archive.database.transaction() as tx:
        account = archive.account(tx, person)
        for statement in (
            "UPDATE people SET timezone = 'Asia/Tokyo' WHERE id = %(person_id)s",
            """
            INSERT INTO rapports (person_id, is_off, quiet_from, quiet_until, persona)
            VALUES (%(person_id)s, true, '21:30', '06:45', '{"warmth": 0.75}')
            """,
            "INSERT INTO sightings (account_id, geohash, at) VALUES (%(id)s, 'u33dc0', '2027-01-11 09:00Z')",
            "INSERT INTO places VALUES (%(id)s, 'u33dc0', 7)",
            "INSERT INTO nudges (account_id, kind, key, not_before) VALUES (%(id)s, 'check_in', '', now())",
            "INSERT INTO usage VALUES (%(id)s, 'reply', 1234, 56, false, '2027-01-11 09:00Z')",
            "INSERT INTO lists (scope_id, author_id, name, key, changed_at)"
            " VALUES (%(scope_id)s, %(id)s, 'a', 'a', now())",
            "INSERT INTO list_items (list_id, author_id, origin, text, state)"
            " SELECT max(id), %(id)s, 'member', unnest(ARRAY['milk', 'zolpidem']), 'open' FROM lists",
        ):
            tx.run(statement, **vars(account))


def test_locations_persona_quiet_hours_nudges_and_usage_are_exported(archive):
    settle_in(archive), settle_in(archive, "Bo")
    exported = archive.exports()
    document = json.loads(exported.json)
    assert (document["preferences"]["quiet_from"], document["preferences"]["persona"]) == ("21:30:00", {"warmth": 0.75})
    assert document["places"] == [{"geohash": "u33dc0", "latitude": 52.517, "longitude": 13.409, "visits": 7}]
    assert [len(rows) for rows in (document["locations"], *map(document["records"].get, ("nudges", "usage")))] == [
        1
    ] * 3
    markdown = exported.markdown.decode()
    for line in ("21:30 to 06:45", "warmth 0.75", "Near 52.517, 13.409", "at: 2027-01-11 10:00; role: reply"):
        assert line in markdown
    assert "Bo" not in markdown


def test_preferences_whereabouts_and_lists_come_back_once(archive, elsewhere):
    settle_in(archive)
    exported = archive.exports()
    elsewhere.forgets("zolpidem")
    elsewhere.imports(exported.json), elsewhere.imports(exported.json)
    restored = elsewhere.exports().document
    for field in ("preferences", "locations", "places"):
        assert getattr(restored, field) == getattr(exported.document, field)
    assert [[item.text for item in each.items] for each in restored.lists] == [["milk"]]


def test_an_export_without_the_later_fields_opens(archive, elsewhere):
    first = ("format", "version", "of", "timezone", "memories", "moments", "reminders", "lists", "tasks", "messages")
    document = json.loads(live(archive).json)
    assert elsewhere.imports({name: document[name] for name in first}) == f"{counts(3)} {counts(3, of='Memories')}"


def test_a_person_exports_their_own_words_in_rooms_and_a_room_nobodys_preferences(world, ada, bo):
    ada.asks("/nudges off")
    room = ada.in_group(FAMILY)
    room.mentions("I breed axolotls"), bo.in_group(FAMILY).mentions("I keep bees")
    world.settle()
    ada.asks("/export")
    eventually(lambda: len(ada.files) == 2)
    own = json.loads(ada.files["bethink-2027-01-12.json"])
    [(scope_id,)] = world.rows("SELECT id FROM scopes WHERE kind = 'room'")
    with world.runtime.database.transaction() as tx:
        shared = json.loads(export(tx, FEATURES, Audience(scope_id, (scope_id,)), world.runtime.settings.timezone).json)
    assert "I breed axolotls" in own["records"]["said_in_rooms"][0]["text"]
    assert "bees" not in json.dumps(own)
    assert (shared["preferences"], "usage" in shared["records"]) == (None, False)

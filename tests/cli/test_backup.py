"""Backing up, restoring, and the pause that follows."""

import itertools
import json
import os
import re
from contextlib import ExitStack, closing
from pathlib import Path
from zipfile import ZipFile

import psycopg
import pytest

from cli import config, doctor, stored
from cli.backups import archive, making, restoring, tables
from cli.servers.embedded import servers
from cli.servers.locks import Share
from core.base.errors import Fault
from core.db import schema
from core.db.schema import Migration
from tests.standins.matrix_stage import MatrixStage
from tests.standins.slack_stage import SlackStage
from tests.support.external_tools import echo, email
from tests.support.local_tools import put_tool
from tests.support.paths import DATA
from tests.support.waiting import eventually
from tests.support.web_clients import Site
from tests.support.world import FAMILY

pytestmark = pytest.mark.full_world

RELEASES = sorted(DATA.glob("release-*.backup"))
LATER = [
    "ALTER TYPE priority ADD VALUE 'urgent'",
    "ALTER TABLE lists ADD shouted text; UPDATE lists SET shouted = upper(name)",
    "UPDATE tasks SET priority = 'urgent'",
]


def back_up(world):
    return making.back_up(config.load(world.variables), None, world.clock)[0]


def restore(world, file, **options):
    return "\n".join(restoring.restore(config.load(world.variables), file, world.clock, **options))


def key_of(world):
    return (world.home / "recovery.key").read_text().strip()


def resume(world):
    return "\n".join(restoring.resume(config.load(world.variables), world.clock))


def files_in(home):
    found = (
        path for path in home.rglob("*") if path.relative_to(home).parts[0] not in ("backups", "logs", "recovery.key")
    )
    return {
        path.relative_to(home): (path.lstat().st_mode, path.is_file() and path.read_bytes(), path.is_symlink())
        for path in found
    }


def contents(file, *left_out):
    with ZipFile(file) as zipped:
        names = [name for name in zipped.namelist() if name.startswith("tables/") and name[7:] not in left_out]
        return {name: sorted(zipped.read(name).splitlines()) for name in names}


def release_later(monkeypatch, scripts=LATER):
    known = schema.migrations()
    later = [Migration(known[-1].version + number, sql) for number, sql in enumerate(scripts, 1)]
    monkeypatch.setattr(schema, "migrations", lambda: known + later)


@pytest.mark.parametrize("file", RELEASES, ids=lambda file: file.stem)
def test_the_data_of_every_release_is_restored_migrated_and_used(stopped, file, monkeypatch):
    release_later(monkeypatch)
    stopped.clock.set("2027-01-12T14:00:00+00:00")
    told = restore(stopped, file)
    assert "1 reminder overdue" in told
    assert "stretch" not in told  # It is Bo's.
    assert "is not on this host" in told
    assert stopped.count("lists WHERE shouted = 'SHOPPING'") == stopped.count("tasks WHERE priority = 'urgent'") == 1
    resume(stopped)
    stopped.telegram.message_ids = itertools.count(9000)  # Past those in the backup.
    stopped.ada.in_group(FAMILY), stopped.bo.in_group(FAMILY)
    with ExitStack() as clients:
        site, ada, bo = Site(stopped, clients).start(), stopped.ada, stopped.bo
        heard = bo.hears().text + bo.hears().text
        assert "stretch" in heard
        assert "You said: Name a river" in heard
        assert "water the ferns" in ada.asks("/reminders")
        assert "zanzibar" in site.api(ada).post("/v1/context", json={"query": "Where are my bees?"}).json()["text"]
        assert stored.layer_over(stopped.runtime.settings).stored["openai_api_key"].text == "not-a-real-key"
    # The expired approval's card was rewritten, but this stand-in never had it.
    assert "message to edit not found" in str(stopped.telegram.refused.pop())


def test_every_row_and_file_moves_to_another_server(stopped, cluster, tmp_path_factory):
    restore(stopped, RELEASES[-1])
    config.save(stopped.home, {"database_url": "postgresql://127.0.0.1:9/original", "model": "theirs"})
    (stopped.home / ".env").write_text("REDIS_URL=redis://127.0.0.1:9")
    tool = put_tool(stopped.home, "odd", "")
    (tool / os.fsdecode(b"caf\xe9 100%")).write_bytes(b"\0\xff"), (tool / "main.py").chmod(0o750)
    (tool / "link").symlink_to("main.py"), (tool / "empty").mkdir()
    file = back_up(stopped)
    assert file.stat().st_mode & 0o777 == 0o600
    home, url = tmp_path_factory.mktemp("moved"), cluster.new_database(migrated=False)
    config.save(home, {"database_url": url})
    variables = {"BETHINK_HOME": str(home), "REDIS_URL": cluster.redis_url, "BETHINK_RECOVERY_KEY": key_of(stopped)}
    assert "not set here: BETHINK_ALLOW" in "".join(restoring.restore(config.load(variables), file, stopped.clock))
    moved = config.load(variables)
    assert (moved.database_url.get_secret_value(), moved.model) == (url, "theirs")
    again, _ = making.back_up(moved, None, stopped.clock)
    assert contents(again, "install") == contents(file, "install")
    before, after = files_in(stopped.home), files_in(home)
    assert {str(path) for path in before | after if before.get(path) != after.get(path)} == {"config.toml", ".env"}


def test_a_backup_is_one_snapshot(world, ada, monkeypatch):
    def add(zipped, member):
        if member == "tables/messages":
            ada.asks("remind me tomorrow at 9 to call Bo")
        return archive.add(zipped, member)

    monkeypatch.setattr(tables, "add", add)
    assert not contents(back_up(world))["tables/reminders"]
    assert world.count("reminders")


def test_a_restored_install_repeats_nothing_until_it_is_resumed(stopped, owner, mail, monkeypatch):
    world, model, slack = stopped, stopped.model, stopped.add(SlackStage)
    owner.asks("remind me in 10 minutes to baste the goose")
    cards = []
    for body in ("Approved before the backup", "Never approved"):
        model.will(email(body)), owner.says("email Bo about dinner"), cards.append(owner.hears())
    world.start(["gateway"])
    owner.presses(cards[0], "Approve")
    eventually(lambda: world.count("inbox WHERE NOT finished"))
    with monkeypatch.context() as patch:  # The press is taken, and the turn that it opens has not begun.
        patch.setattr("core.turn.pipeline.resume", lambda *_: 1 / 0)
        world.start(BETHINK_TURNS__RETRY=60)
        eventually(lambda: world.count("inbox WHERE is_resumed AND failures = 1"))
    file = back_up(world)
    with pytest.raises(Fault, match="is running"):
        restore(world, file, replace=True)
    world.stop()
    with pytest.raises(Fault, match="add --replace"):
        restore(world, file)
    world.clock.advance(minutes=20)
    told = restore(world, file, replace=True)
    assert re.search(
        r"1 reminder overdue\n  .*: baste the goose\n(.*\n)*1 approval expired\n(.*\n)*.*bethink resume", told
    )
    assert contents(Path(re.search(r"before is in (.*)", told)[1]))["tables/reminders"]

    calls, approve = len(world.telegram.calls), cards[1].buttons["Approve"]
    world.start()
    owner.presses(cards[1], approve), slack.stranger.says("Hello?"), slack.bo.says("Name a river")
    eventually(lambda: world.count("outbox WHERE reply::text ~ 'Name a river'"))
    world.clock.advance(minutes=1)
    findings = "\n".join(finding.text for finding in doctor._check_servers(world.runtime.settings))
    assert "bethink resume" in findings
    assert len(world.telegram.calls) == calls
    assert (slack.bo.screen, slack.stranger.screen, world.count("rings")) == ([], [], 0)

    model.will(echo)
    assert "Resumed" in resume(world)
    assert slack.bo.hears().text == "You said: Name a river"
    world.settle()
    eventually(lambda: cards[1].text.startswith("Expired"))
    heard = "\n".join(sent.text for sent in owner.screen)
    assert "restarted meanwhile" in heard
    assert heard.count("goose") == 2
    assert not mail.messages
    assert resume(world) == "Sending is not paused."


def test_matrix_keeps_its_device_and_keys(stopped, cluster, tmp_path_factory):
    stage = stopped.add(MatrixStage)
    stopped.start()
    stage.ada.asks("Name a river"), stopped.settle()
    file = back_up(stopped)
    stopped.stop()
    stage.ada.says("Name a fruit")
    stopped.variables["BETHINK_RECOVERY_KEY"] = key_of(stopped)
    stopped.variables["BETHINK_HOME"] = str(tmp_path_factory.mktemp("moved"))
    restore(stopped, file, replace=True), resume(stopped), stopped.start()
    heard = stage.ada.hears()
    assert (heard.text, heard.was_encrypted) == ("You said: Name a fruit", True)
    assert len(stage.server.devices(stage.bot)) == 1


def test_a_bad_file_gives_one_line_and_changes_nothing(stopped, tmp_path_factory):
    whole, file = RELEASES[-1].read_bytes(), tmp_path_factory.mktemp("bad") / "x.backup"

    def altered(change):
        with ZipFile(RELEASES[-1]) as source, ZipFile(file, "w") as target:
            manifest = json.loads(source.read("manifest.json"))
            members = {name: source.read(name) for name in source.namelist()}
            change(manifest, members)
            for name, data in (members | {"manifest.json": json.dumps(manifest)}).items():
                target.writestr(name, data)
        return file.read_bytes()

    middle, outside = len(whole) // 2, {"name": "../out", "kind": "folder", "mode": 0o700}
    (stopped.home / "mcp.json").write_text("{}")
    before = stopped.dump(), files_in(stopped.home)
    for data, line in (
        (b"", "not made by bethink backup"),
        (b'{"speaker": "Ada"}', "not made by bethink backup"),
        (altered(lambda manifest, _: manifest.clear()), "not made by bethink backup"),
        (whole[:middle], "cut short"),
        (whole[:middle] + bytes(200) + whole[middle + 200 :], "damaged"),
        (altered(lambda manifest, _: manifest["files"].append(outside)), "damaged"),
        (altered(lambda manifest, _: manifest["database"].update(version=9999)), "newer Bethink"),
        (altered(lambda manifest, _: manifest.update(bethink_backup=2)), "newer Bethink"),
        (altered(lambda _, members: members.update({"tables/people": b""})), "changed nothing .*foreign key"),
    ):
        file.write_bytes(data)
        with pytest.raises(Fault, match=rf"\A.*{line}.*\Z"):
            restore(stopped, file, replace=True)
        assert (stopped.dump(), files_in(stopped.home)) == before
    assert not stopped.count("pg_namespace WHERE nspname ~ 'bethink'")


def test_a_restore_that_fails_at_the_last_step_puts_the_files_back(stopped):
    (stopped.home / "mcp.json").write_text("{}")
    before = stopped.dump(), files_in(stopped.home)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Fault, match="changed nothing"):  # noqa: PT012
        swap = tables.swap
        patch.setattr(tables, "swap", lambda connection, live: (swap(connection, live), connection.execute("no")))
        restore(stopped, RELEASES[-1], replace=True)
    assert (stopped.dump(), files_in(stopped.home)) == before


def test_an_embedded_install_backs_itself_up_before_migrating(settings, cluster, monkeypatch):
    url = cluster.new_database(migrated=False)
    making.migrate(settings, url), making.migrate(settings, url)
    assert not (settings.home / "backups").exists()
    for number in range(4):
        release_later(monkeypatch, [f"CREATE TABLE later_{number} (id int)"])
        making.migrate(settings, url)
    kept = sorted((settings.home / "backups").iterdir())
    assert [sum("later" in table for table in contents(file)) for file in kept] == [1, 2, 3]
    with psycopg.connect(url) as connection:
        assert not schema.pending(connection)


def test_servers_that_are_in_use_out_of_sight_are_not_started_again(stopped):
    """As from a second container on the same volume."""
    (run := stopped.home / "run").mkdir()
    settings = config.load(stopped.variables, {"database_url": None, "redis_url": None})
    with closing(Share(run / "users.lock")):
        with pytest.raises(Fault, match="another container"), servers(settings):
            pass
        with pytest.raises(Fault, match="is running"):
            restore(stopped, RELEASES[-1])


def test_a_missing_folder_is_not_taken_for_a_file(embedded):
    done = embedded.run("backup", "unmounted/")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "There is no folder unmounted/" in done.stderr

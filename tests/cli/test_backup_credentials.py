"""A backup holds no credential in the clear, and a killed one holds nothing."""

import json
import os
import re
import signal
import subprocess
import sys
from zipfile import ZipFile

import pytest

from cli import config, stored
from cli.backups import drafts, making, restoring
from core.base import atomic
from core.base.errors import Fault
from core.features.mcp import config as mcp
from tests.cli.test_backup import back_up, files_in, key_of, release_later
from tests.support.local_tools import put_secrets

pytestmark = pytest.mark.full_world

SERVERS = {
    "notes": {"command": "notes-server", "args": ["--root", "/srv/notes"]},
    "tracker": {"command": "tracker", "env": {"TRACKER": "hush-env"}},
    "sql": {"command": "sql-server", "args": ["-v", "--password", "hush-argument"]},
    "remote": {"url": "https://mcp.example.org/s/hush0123456789abcdef/mcp", "headers": {"X-Id": "hush-header"}},
}


@pytest.fixture
def backup(stopped):
    home = stopped.home
    config.save(home, {"openai_api_key": "hush-model", "name": "Bea", "embedding_base_url": "https://u:hush@x.example"})
    (home / "config.toml.bak").write_text('openai_api_key = "hush-old"')
    (home / "mcp.json").write_text(json.dumps({"mcpServers": SERVERS}))
    (home / "matrix").mkdir(), (home / "matrix" / "login.json").write_text("hush-matrix")
    put_secrets(home, tally={"webhook": "hush-tool"})
    stopped.start(["gateway", "worker"])
    stopped.runtime.configuration.store({"smtp_url": "smtp://a:hush@127.0.0.1:9", "email_from": "a@example.org"})
    stopped.ada.asks("add figs to the picnic list")
    stopped.stop()
    return back_up(stopped)


@pytest.fixture
def elsewhere(cluster, tmp_path_factory):
    home, url = tmp_path_factory.mktemp("moved"), cluster.new_database(migrated=False)
    return {"BETHINK_HOME": str(home), "DATABASE_URL": url, "REDIS_URL": cluster.redis_url}


def test_without_the_key_a_restore_brings_back_the_rest_and_names_what_is_missing(stopped, backup, elsewhere):
    with ZipFile(backup) as zipped:
        everything = b"".join(map(zipped.read, zipped.namelist()))
    for secret in (b"hush", key_of(stopped).encode(), (stopped.home / "secret.key").read_bytes().strip()):
        assert secret not in everything
    told = "\n".join(restoring.restore(config.load(elsewhere), backup, stopped.clock))
    for missing in ("OPENAI_API_KEY", "BETHINK_SMTP_URL", "server tracker", "server sql", "server remote", "tally"):
        assert missing in told.partition("Without the recovery key")[2]
    settings = config.load(elsewhere)
    assert (settings.name, settings.openai_api_key) == ("Bea", None)
    servers = mcp.read(settings.home)
    assert (list(servers.entries), servers.problems) == (["notes"], ())
    stopped.start(["gateway", "worker"], **elsewhere)
    restoring.resume(settings, stopped.clock)
    assert "figs" in stopped.ada.asks("/list picnic")


def test_with_the_key_as_a_person_types_it_everything_comes_back(stopped, backup, elsewhere):
    settings, key = config.load(elsewhere), key_of(stopped)
    for typed, fault in (("hunter2", "not a recovery key"), ("A" * 52, "not this backup's recovery key")):
        with pytest.raises(Fault, match=fault):
            restoring.restore(settings, backup, stopped.clock, ask=lambda typed=typed: typed)
    assert not files_in(settings.home)
    typed = f" {key.lower().replace('-', ' ').replace('o', '0')}\n"
    assert "Without" not in "".join(restoring.restore(settings, backup, stopped.clock, ask=lambda: typed))
    assert files_in(settings.home) == files_in(stopped.home)
    assert stored.layer_over(config.load(elsewhere)).stored["smtp_url"].text == "smtp://a:hush@127.0.0.1:9"
    assert (settings.home / "recovery.key").read_text().strip() == key


def test_an_upgrade_shows_the_key_once(stopped, monkeypatch, capsys):
    settings = config.load(stopped.variables)
    for number in range(2):
        release_later(monkeypatch, [f"CREATE TABLE later_{number} (id int)"])
        making.migrate(settings, stopped.variables["DATABASE_URL"])
    assert re.findall(r"recovery key is (\S+)", capsys.readouterr().err) == [key_of(stopped)]


def test_a_killed_backup_leaves_nothing(tmp_path):
    script = """if True:
        import os, pathlib, signal, sys
        from core.base.atomic import writing
        with writing(pathlib.Path(sys.argv[1], "whole.backup")) as stream:
            stream.write(b"whole")
        with writing(pathlib.Path(sys.argv[1], "killed.backup")) as stream:
            stream.write(bytes(100_000))
            os.kill(os.getpid(), signal.SIGKILL)
    """
    assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == -signal.SIGKILL
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"whole.backup": b"whole"}


def test_where_a_draft_needs_a_name_the_dead_ones_are_swept(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE")
    (tmp_path / f"{atomic.DRAFT}dead").write_text("data"), (tmp_path / f"{atomic.DRAFT}folder").mkdir()
    with atomic.writing(tmp_path / "live.backup") as stream:
        drafts.sweep(tmp_path)
        stream.write(b"whole")
    assert [file.name for file in tmp_path.iterdir()] == ["live.backup"]

from concurrent.futures import ThreadPoolExecutor

import pytest

from cli import config, layering
from cli.logs import redact
from core.base.errors import Fault
from core.db import schema
from core.features.admin.store import StoredSetting


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.environ", {"BETHINK_HOME": str(tmp_path)})
    return tmp_path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_environment_beats_dotenv_which_beats_the_file(home, encoding):
    (home / "config.toml").write_bytes(
        '# café\r\nhttp_port = 1\r\nhttp_host = "a"\r\ndaily_tokens = 5'.encode(encoding)
    )
    (home / ".env").write_bytes("BETHINK_HTTP_PORT=2\r\nBETHINK_HTTP_HOST='b'\r\nOTHER=x".encode(encoding))
    settings = config.load(config.environment() | {"BETHINK_HTTP_PORT": "3"})
    assert (settings.http_port, settings.http_host, settings.daily_tokens) == (3, "b", 5)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BETHINK_TIMEZONE", "Mars/Olympus"),
        ("BETHINK_TIMEZONE", "Europe"),
        ("BETHINK_ALLOW", "telegram:1,@ada"),
        ("BETHINK_ALLOW", "telegram:*"),
        ("BETHINK_HTTP_PORT", "70000"),
        ("BETHINK_DAILY_TOKENS", "-1"),
        ("BETHINK_MODEL", "with-nowhere-to-run"),
        ("BETHINK_FALLBACK_MODEL", "with-nothing-to-back"),
        ("BETHINK_LEASES__LIFETIME", "soon"),
        ("BETHINK_HOME", "/dev/null/below"),
        ("OPENAI_BASE_URL", "localhost:11434"),
        ("OPENAI_API_KEY", "s3cret with a space"),
        ("DATABASE_URL", "sqlite://s3cret"),
        ("DATABASE_URL", "postgresql://me:s3cret%pass@host/db"),
        ("REDIS_URL", "s3cret"),
        ("REDIS_URL", "redis://:s3cret/pass@host:1/0"),
        ("BETHINK_MODEL_TIMEOUT", "inf"),
        ("TELEGRAM_BOT_TOKEN", "s3cret"),
    ],
)
def test_a_bad_setting_is_named_and_a_secret_is_not_quoted(home, name, value):
    with pytest.raises(Fault, match=f"^{name} ") as fault:
        layering.layered(config.load(config.environment() | {name: value}), {})
    assert "\n" not in str(fault.value)
    assert "s3cret" not in str(fault.value)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("modle = 'x'", "Did you mean model"),
        ("model = ", "not valid TOML"),
        ("http_port = 'x'", "http_port in .*config.toml"),
    ],
)
def test_a_bad_file_is_named(home, text, complaint):
    (home / "config.toml").write_text(text)
    with pytest.raises(Fault, match=complaint):
        config.load()


def test_what_no_table_has_is_named_and_stops_nothing(home):
    file = home / "config.toml"
    file.write_text(
        "[memory]\nconversation_tokens = 500\nspread = 0.5\n[memory.shares]\nrule = 1\n[topics]\nleak = 0.1"
    )
    variables = config.environment() | {
        "BETHINK_FOCUS__STRAYS": "2",
        "BETHINK_WORKERS__TURN": "2",
        "BETHINK_WORKERS__QUICK": "3",
    }
    settings = layering.layered(config.load(variables), {}).settings
    assert (settings.memory.conversation_tokens, settings.workers.quick) == (500, 3)
    lines = config.unknown(variables, home)
    assert [line.partition(" is not a setting, and is ignored.")[0] for line in lines] == [
        "BETHINK_FOCUS__STRAYS",
        "BETHINK_WORKERS__TURN",
        f"memory.shares in {file}",
        f"memory.spread in {file}",
        f"topics.leak in {file}",
    ]
    assert lines[1].endswith("Did you mean BETHINK_WORKERS__TURNS?")


def test_a_table_is_merged_entry_by_entry_and_each_entry_knows_its_source(home):
    (home / "config.toml").write_text('[schedule]\ntags = "01:00"\nscan = "01:00"\npatterns = "01:00"')
    (home / ".env").write_text("BETHINK_SCHEDULE__PATTERNS=03:30")
    stored = {"schedule.scan": StoredSetting("02:00"), "schedule.patterns": StoredSetting("02:00")}
    layered = layering.layered(config.load(), stored)
    entries = ("tidy", "tags", "scan", "patterns")
    sources = [layered.sources[f"schedule.{entry}"] for entry in entries]
    assert sources == ["default", "config.toml", "dashboard", "environment"]
    plain = {"BETHINK_SCHEDULE__SCAN": "02:00"}
    assert layered.settings.schedule == config.load(config.environment() | plain).schedule


def test_only_a_settings_own_variable_sets_it(home):
    near_misses = {"MODEL": "a", "bethink_model": "b", "BETHINK_OPENAI_API_KEY": "c", "BETHINK_ALLOW__FIRST": "d"}
    settings = config.load(config.environment() | near_misses)
    assert (settings.model, settings.openai_api_key, settings.allow) == (None, None, ())


def test_a_folder_in_place_of_the_file_is_named(home):
    (home / "config.toml").mkdir()
    with pytest.raises(Fault, match=r"Cannot read .*config.toml \(Is a directory\)"):
        config.load()


def test_tokens_and_passwords_are_struck_out_even_if_they_are_not_ours():
    logged = "POST https://api.telegram.org/bot123%3Aabc-DEF/getMe via postgresql://me:p@ss@host/db"
    assert redact(logged) == "POST https://api.telegram.org/bot[secret]/getMe via postgresql://[secret]@host/db"


def test_migrations_started_together_are_applied_once(cluster):
    url = cluster.new_database(migrated=False)
    with ThreadPoolExecutor(4) as processes:
        assert sorted(processes.map(schema.migrate, [url] * 4)) == [0, 0, 0, len(schema.migrations())]

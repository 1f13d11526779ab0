"""What the owner stores takes effect with no restart, and its secrets stay secret."""

import logging
import stat
from contextlib import closing, contextmanager

import pytest

from cli import config, logs, wiring
from core.config.live import BadSetting
from tests.standins.model import ModelServer
from tests.support.waiting import eventually
from tests.support.world import inherited_cache

NO_MODEL = dict.fromkeys(("BETHINK_MODEL", "OPENAI_BASE_URL"))
KEY = "sk-stored-0123456789"


@pytest.fixture
def other():
    with closing(ModelServer()) as server:
        server.otherwise = lambda _: "The other one"
        yield server


def provider(server):
    return {"model": "stored", "openai_base_url": server.base_url, "openai_api_key": KEY}


@contextmanager
def elsewhere(world, **changes):
    """The same install, as another process has it."""
    variables = {name: value for name, value in (inherited_cache() | world.variables | changes).items() if value}
    with wiring.opened(config.load(variables)) as runtime:
        yield runtime.configuration


def test_a_stored_provider_answers_the_next_turn_and_its_key_is_not_in_the_database(stopped, other):
    world = stopped.start(**NO_MODEL, BETHINK_WEB_TOOLS=None, BETHINK_WORKERS__SETTINGS_EVERY=600)
    with elsewhere(world) as configuration:
        configuration.store(provider(world.model) | {"name": "Jeeves", "searxng_url": "http://me:hunter22@127.0.0.1"})
        assert world.ada.asks("Quasars") == "You said: Quasars"
        assert KEY in world.model.requests[0].key
        assert "Jeeves" in world.model.requests[0].system
        assert "search_web" in world.ada.asks("/tools")
        for secret in (KEY, "hunter22"):
            assert secret not in world.dump() + repr(configuration.shown())
        assert stat.S_IMODE((world.home / "secret.key").stat().st_mode) == 0o600

        configuration.store({"openai_base_url": other.base_url})
        assert world.ada.asks("Pulsars") == "The other one"
        assert KEY not in other.requests[0].key
        assert "OPENAI_API_KEY was given for another server" in configuration.problems[0]


def test_the_environment_beats_what_is_stored_which_beats_the_file(stopped, other):
    (stopped.home / "config.toml").write_text('name = "Filed"\nvoice = "Dry"\n[schedule]\ntidy = "off"\nscan = "off"')
    world = stopped.start()
    world.runtime.configuration.store(provider(other) | {"name": "Jeeves", "schedule.tidy": "every 2h"})
    assert world.ada.asks("Quasars") == "You said: Quasars"
    assert KEY in world.model.requests[0].key  # It was entered while the environment named this server.
    shown = world.runtime.configuration.shown()
    assert [(shown[name].value, shown[name].source) for name in ("model", "name", "voice", "schedule.scan")] == [
        ("scripted", "environment"),
        ("Jeeves", "dashboard"),
        ("Dry", "config.toml"),
        ("off", "config.toml"),
    ]
    eventually(lambda: world.rows("SELECT FROM chores WHERE name = 'tidy'"))


def test_the_hosts_key_does_not_follow_a_stored_address(stopped, other):
    world = stopped.start(**NO_MODEL, OPENAI_API_KEY="sk-of-the-host")
    world.runtime.configuration.store({"model": "stored", "openai_base_url": other.base_url})
    assert world.ada.asks("Quasars") == "The other one"
    assert "sk-of-the-host" not in other.requests[0].key


@pytest.mark.parametrize(
    ("changes", "name"),
    [
        ({"timezone": "Mars/Olympus"}, "timezone"),
        ({"schedule.tidy": "often"}, "schedule.tidy"),
        ({"slack_bot_token": "s3cret"}, "slack_bot_token"),
        ({"smtp_url": "smtp://me:s3cret@127.0.0.1"}, "smtp_url"),
        ({"fallback_base_url": "http://127.0.0.1/v1"}, "fallback_base_url"),
        ({"openai_base_url": "http://me:s3cret@127.0.0.1/v1"}, "openai_base_url"),
        ({"voice": "a\0b"}, "voice"),
        *[
            ({name: "true"}, name)
            for name in ("commands", "folders", "unsandboxed_tools", "private_hosts", "http_host")
        ],
    ],
)
def test_a_change_is_refused_whole_and_names_the_setting(stopped, changes, name):
    with elsewhere(stopped) as configuration, pytest.raises(BadSetting) as refusal:
        configuration.store({"name": "Jeeves"} | changes)
    assert (refusal.value.name, stopped.count("stored_settings")) == (name, 0)
    assert "s3cret" not in str(refusal.value)


@pytest.mark.full_world
def test_a_stored_token_starts_the_adapter_and_dropping_it_stops_it(stopped):
    world = stopped.start(TELEGRAM_BOT_TOKEN=None, BETHINK_ALLOW=None)
    with elsewhere(world) as configuration:
        configuration.store({"telegram_bot_token": world.telegram.token, "allow": f"telegram:{world.ada.id}"})
        assert world.ada.asks("Quasars") == "You said: Quasars"
        configuration.store({"allow": f"telegram:{world.bo.id}"})
        eventually(lambda: world.runtime.settings.allow == (f"telegram:{world.bo.id}",))
        assert world.bo.asks("Pulsars") == "You said: Pulsars"
        configuration.store({"telegram_bot_token": None})
    eventually(lambda: not world.count("leases WHERE name LIKE 'bot:%'"))


def test_a_stored_secret_is_struck_out_of_the_log_from_then_on(stopped, capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [logs._RedactingHandler(set())])
    with elsewhere(stopped) as configuration:
        configuration.store({"openai_api_key": KEY})
    logging.getLogger("core").error("A library quoted %s", KEY)
    assert "A library quoted [secret]" in capsys.readouterr().err


def test_a_lost_key_is_one_line_and_the_rest_runs(stopped, caplog):
    with elsewhere(stopped, **NO_MODEL) as configuration:
        configuration.store(provider(stopped.model) | {"smtp_url": "smtp://127.0.0.1", "email_from": "a@example.org"})
    (stopped.home / "secret.key").unlink()
    world = stopped.start(**NO_MODEL)
    assert world.ada.asks("Quasars") == "You said: Quasars"
    [line] = [line for line in caplog.messages if line.startswith("settings.")]
    assert "BETHINK_SMTP_URL, OPENAI_API_KEY cannot be decrypted" in line
    world.runtime.configuration.store({"openai_api_key": KEY, "smtp_url": None})
    assert world.runtime.configuration.problems == []


def test_doctor_sees_what_is_stored_and_setup_replaces_it(program, other):
    shared = NO_MODEL | {"BETHINK_SECRET_KEY": "one for every host"}
    with elsewhere(program, **shared) as configuration:
        configuration.store(provider(other))
    assert not (program.home / "secret.key").exists()
    assert f"stored at {other.base_url} answered" in program.run("doctor", **shared).stdout
    done = program.run("setup", typed=f"{program.model.base_url}\n\n\n", **shared)
    assert "replaces what the dashboard had stored for BETHINK_MODEL" in done.stderr
    with elsewhere(program, **shared) as configuration:
        assert configuration.settings.openai_base_url == program.model.base_url

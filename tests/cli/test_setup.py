"""`bethink setup` and `bethink doctor`."""

import stat
import tomllib

import psycopg

from cli import config
from tests.support.program import inherited

UNSET = dict.fromkeys(("BETHINK_MODEL", "OPENAI_BASE_URL", "TELEGRAM_BOT_TOKEN"))


def test_setup_checks_each_answer_and_saves_secrets_privately(program):
    """With pitfall 13: privacy mode is explained."""
    model, telegram = program.model, program.telegram
    model.key, telegram.privacy_mode = "sk-right-0123", True
    answers = ["9", "4", model.base_url, "sk-wrong-0123", "scripted", "n", model.base_url, model.key, ""]
    answers += ["not a token", "7000001:wrong", "n", telegram.token]
    done = program.run("setup", typed="\n".join(answers) + "\n", **UNSET)
    assert done.returncode == 0
    for expected in ("number from 1 to 5", "Check OPENAI_API_KEY", "must look like", "Telegram refused", "/setprivacy"):
        assert expected in done.stderr
    assert not any(secret in done.stdout + done.stderr for secret in (model.key, "sk-wrong-0123", telegram.token))
    assert stat.S_IMODE((program.home / "config.toml").stat().st_mode) == 0o600
    program.serve(**UNSET)
    assert program.ada.asks("Quasars") == "You said: Quasars"


def test_setup_can_choose_no_model_and_keeps_the_rest_of_the_file(program):
    program.home.mkdir()
    file = program.home / "config.toml"
    file.write_text('# mine\nmodel = "old"\nopenai_api_key = "sk-old"\n[memory]\nhistory = 900\n')
    done = program.run("setup", typed=f"none\n{program.telegram.token}\n", TELEGRAM_BOT_TOKEN=None)
    assert "BETHINK_MODEL is also set in the environment" in done.stderr
    assert tomllib.loads(file.read_text()) == {"telegram_bot_token": program.telegram.token, "memory": {"history": 900}}
    assert "# mine" in file.read_text()
    cut_short = program.run("setup", typed="1\n")
    assert (cut_short.returncode, "input ended" in cut_short.stderr) == (1, True)


def test_doctor_passes_a_healthy_install(program):
    done = program.run("doctor")
    assert done.returncode == 0
    assert all(part in done.stdout for part in ("pgvector", "Redis", "scripted", "@bethink_bot", "No faults found."))
    assert not program.telegram.called("getUpdates")


def test_doctor_names_every_fault_and_its_remedy(program):
    program.home.mkdir()
    (program.home / "config.toml").touch(0o644)
    (program.home / "config.toml").chmod(0o644)
    program.model.go_down()
    done = program.run(
        "doctor",
        DATABASE_URL=f"postgresql://me:hunter22@127.0.0.1:{program.model.port}/bethink",
        REDIS_URL=f"redis://127.0.0.1:{program.model.port}",
        TELEGRAM_BOT_TOKEN="7000001:wrong",
        BETHINK_TIMEZOME="UTC",
    )
    assert done.returncode == 1
    remedies = ("chmod 600", "Check REDIS_URL", "Check DATABASE_URL", "Check OPENAI_BASE_URL", "@BotFather")
    faults = [line for line in done.stdout.splitlines() if line.startswith("fault")]
    assert all(remedy in fault for remedy, fault in zip(remedies, faults, strict=True))
    assert "Did you mean BETHINK_TIMEZONE?" in done.stdout
    assert "hunter22" not in done.stdout + done.stderr


def test_a_bad_setting_is_one_line(program):
    done = program.run("run", BETHINK_HTTP_PORT="eighty")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert done.stderr.startswith("bethink: BETHINK_HTTP_PORT should be a valid integer")


def test_a_newer_database_is_refused(program):
    with psycopg.connect(program.variables["DATABASE_URL"]) as connection:
        connection.execute("INSERT INTO schema_versions VALUES (9999)")
    for command in ("migrate", "run", "doctor"):
        done = program.run(command)
        assert (done.returncode, "Upgrade Bethink" in done.stdout + done.stderr) == (1, True)


def test_a_database_that_is_not_utf8_is_refused(program, cluster):
    url = cluster.new_database(migrated=False, options="ENCODING 'SQL_ASCII' LOCALE 'C'")
    for command in ("doctor", "chat"):
        done = program.run(command, DATABASE_URL=url)
        assert done.returncode == 1
        assert "encoded as SQL_ASCII, and must be UTF8" in done.stdout + done.stderr


def test_the_embedder_reports_to_nobody(program, tmp_path):
    """With its telemetry on, onnxruntime makes a device id there."""
    (home := tmp_path / "user").mkdir()
    cache = config.load(inherited()).cache
    done = program.run("doctor", HOME=home, XDG_CACHE_HOME=home, BETHINK_CACHE=cache, ORT_DISABLE_TELEMETRY=None)
    assert "ok     embeddings" in done.stdout
    assert not list(home.rglob("*onnxruntime*"))

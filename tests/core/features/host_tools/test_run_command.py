import time

import psutil
import pytest

from core.agent.request import Refused
from core.agent.tools import InDoubt, Unavailable
from tests.support.tool_caller import Caller, problems_of


@pytest.fixture
def call(tmp_path):
    return Caller(tmp_path, commands="echo 'a, b' c,d, printf [%s] ..., env")


def script(call, tmp_path, text):
    path = tmp_path / "script"
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o700)
    call.variables["commands"] = path
    return call("run_command", command=str(path))


def has_ended(pid):
    for _ in range(100):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


def test_a_listed_command_runs_without_a_shell(call):
    assert call("run_command", command='echo  "a, b" c,d') == "Exit status 0. It wrote 1 line:\na, b c,d"
    said = call("run_command", command="printf [%s] $HOME '*' ; `id` | 'x y'")
    assert said.endswith("[$HOME][*][;][`id`][|][x y]")


@pytest.mark.parametrize(
    "command",
    [
        "echo",
        "echo 'a, b' c,d e",
        "env true",
        "./env",
        "d",
        "printf x",
        "printf [%s] --help",
        "printf [%s] a\nb",
        "'",
        "",
    ],
)
def test_any_other_is_refused(call, command):
    with pytest.raises(Refused):
        call("run_command", command=command)


def test_it_is_given_no_secrets_and_shows_none(call, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-hush")
    said = call("run_command", command="env")
    assert "TZ=Europe/Berlin" in said
    assert "OPENAI" not in said
    call.variables["background_api_key"] = "sk-quiet"
    assert script(call, tmp_path, "echo sk-quiet").endswith("\n[secret]")


def test_a_failure_comes_with_its_status_and_words(call, tmp_path):
    said = script(call, tmp_path, r"cat; printf '\033[31mbad\377\0' >&2; exit 3")
    assert said == "Exit status 3. It wrote 1 line:\nbad\ufffd"


def test_a_command_that_takes_too_long_is_ended_with_all_that_it_started(call, tmp_path):
    call.timeout = 1.5
    with pytest.raises(InDoubt, match="took too long") as doubt:
        script(call, tmp_path, "trap '' TERM; sleep 60 & echo $!; wait")
    assert has_ended(int(str(doubt.value).split()[-1]))


def test_what_a_command_leaves_running_does_not_hold_up_its_answer(call, tmp_path):
    said = script(call, tmp_path, "sleep 60 & echo $!")
    assert said.startswith("Exit status 0.")
    assert has_ended(int(said.split()[-1]))


def test_a_command_that_writes_without_end_is_stopped(call, tmp_path):
    with pytest.raises(InDoubt, match="wrote too much") as doubt:
        script(call, tmp_path, "yes")
    assert len(str(doubt.value)) < 2000


def test_a_missing_program_is_named(call):
    assert problems_of(call.settings)["run_command"] is None
    call.variables["commands"] = "env, no-such-program now"
    assert problems_of(call.settings)["run_command"].startswith("no-such-program is not a program")
    with pytest.raises(Unavailable):
        call("run_command", command="no-such-program now")

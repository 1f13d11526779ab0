import importlib
import json
import pkgutil
import shutil
import socket
import subprocess
import sys
import time
import uuid
from contextlib import closing

import psutil
import pytest

from cli import sandbox as installer
from core import features
from core.agent import tool_names
from core.agent.request import Refused
from core.agent.tools import BadArguments, ExternalTool, InDoubt, Unavailable
from core.base.errors import Fault
from core.features.local_tools import examples, sandbox
from core.llm.types import ModelUnavailable
from tests.standins.feeds import FeedServer
from tests.support.local_tools import Workshop, put_secrets, put_tool
from tests.support.paths import ROOT
from tests.support.waiting import eventually

ATTEMPTS = """
import socket
def works(attempt):
    try:
        eval(attempt)
    except OSError:
        return False
    return True
say(result=[attempt for attempt in call["arguments"]["attempts"] if works(attempt)])
"""


@pytest.fixture
def shop(tmp_path):
    with closing(Workshop(tmp_path)) as shop:
        yield shop


def is_running(mark):
    return any(mark in (process.info["cmdline"] or ()) for process in psutil.process_iter(["cmdline"]))


def test_a_tool_is_told_what_it_needs_and_keeps_its_state(shop):
    program = """
        with open(call["state"] + "/runs", "a+") as file:
            file.write("x"), file.seek(0)
            say(progress="Counting"), say(result=call | {"runs": file.read(), "rest": sys.stdin.read()})
    """
    shop.put("counter", program, parameters={"properties": {"n": {"type": "integer"}}}, triggers=["count this"])
    tool = shop.tools["counter"]
    assert (tool.effect, tool.is_private, tool.triggers) == ("acts", True, ("count this",))
    shop.use("counter")
    assert json.loads(shop.use("counter", n=3)) == {
        "trigger": "demand",
        "arguments": {"n": 3},
        "body": "",
        "secrets": {},
        "state": "/state",
        "id": "key-1",
        "now": "2027-01-12T11:15:00+01:00",
        "runs": "xx",
        "rest": "",
    }
    assert shop.progress == ["Counting", "Counting"]
    with pytest.raises(BadArguments):
        shop.use("counter", n="three")


def test_folders_are_followed_without_a_restart(shop):
    assert shop.tools == {}
    folder = shop.put("hello", "", command="./run", read_only=True, shared=True)
    (folder / "run").write_text("""#!/bin/sh\nprintf '{"result": "hi"}'""")
    assert "chmod +x" in shop.problems
    (folder / "run").chmod(0o755)
    before = shop.tools["hello"]
    assert (before.effect, before.is_private, shop.use(before)) == ("reads", False, "hi")
    shop.put("hello", "", read_only=True, network=True)
    assert (shop.tools["hello"].effect, shop.use("hello")) == ("fetches", "")
    with pytest.raises(Unavailable, match="changed"):
        shop.use(before)
    shutil.rmtree(folder)
    assert (shop.tools, shop.problems) == ({}, "")


@pytest.mark.parametrize(
    ("name", "manifest", "complaint"),
    [
        ("recall", {}, "has that name"),
        ("desk__add", {}, "needs a name"),
        ("my tool", {}, "needs a name"),
        ("x", {"netwrok": True}, "netwrok is not a key"),
        ("x", {"command": ""}, "command:"),
        ("x", {"command": "main.py"}, "written ./main.py"),
        ("x", {"timeout": 601}, "600 seconds at most"),
        ("x", {"schedule": "tomorrow at 5pm"}, "not a clear repeat"),
        ("x", {"schedule": "every 5 seconds"}, "60 seconds between"),
        ("x", {"parameters": {"type": "string"}}, "parameters must have the type"),
        ("x", {"secrets": ["key"]}, 'key = "..." under [x]'),
        ("x", {"webhook": "token"}, 'webhook = "..." under [x]'),
        ("x", {"on_demand": False}, "needs a schedule or a webhook"),
    ],
)
def test_a_tool_that_is_set_up_wrongly_is_named_and_others_work(shop, name, manifest, complaint):
    shop.put(name, "", **manifest), shop.put("good", "")
    assert complaint in shop.problems
    assert list(shop.tools) == ["good"]


def test_every_built_in_tool_keeps_its_name_while_it_is_off():
    found = pkgutil.walk_packages(features.__path__, f"{features.__name__}.")
    things = [thing for module in found for thing in vars(importlib.import_module(module.name)).values()]
    assert {"send_email"} <= {thing.name for thing in things if isinstance(thing, ExternalTool)} <= tool_names.RESERVED


def test_a_dialogue_is_bounded_and_outlives_the_model(shop):
    program = """
        answers = []
        for number in range(9):
            say(ask=f"question {number}")
            answers.append(json.loads(input()))
        say(result=answers)
    """
    shop.put("curious", program, dialogue=True)
    answers = json.loads(shop.use("curious"))
    assert answers[:8] == [{"answer": f"Thought about question {number}"} for number in range(8)]
    assert answers[8] == {"error": "A run may ask only 8 questions."}

    def away(_):
        raise ModelUnavailable("it is down")

    shop.think = away
    assert "it is down" in json.loads(shop.use("curious"))[0]["error"]


def test_secrets_come_on_standard_input_alone_and_are_struck_from_what_is_said(shop, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-bethinks-own")
    put_secrets(shop.home, teller={"key": "tellers-secret", "spare": "undeclared"}, other={"key": "others-secret"})
    program = """
        import glob
        visible = "".join(open(path).read() for part in ("environ", "cmdline") for path in glob.glob(f"/proc/*/{part}"))
        say(result=[call["secrets"], call["secrets"]["key"][::-1], "tellers-secret" in visible, "sk-beth" in visible])
    """
    shop.put("teller", program, secrets=["key"])
    assert json.loads(shop.use("teller")) == [{"key": "[secret]"}, "terces-srellet", False, False]


@pytest.mark.parametrize("network", [False, True])
def test_the_sandbox_shows_only_what_is_listed(shop, tmp_path_factory, network):
    put_secrets(shop.home, other={"key": "others-secret"})
    other = shop.put("other", "")
    shop.put("nosy", ATTEMPTS, network=network)
    path = str(tmp_path_factory.mktemp("s") / "s")
    with socket.create_server(("127.0.0.1", 0)) as port, socket.create_server(path, family=socket.AF_UNIX):
        connect = f"socket.create_connection({port.getsockname()})"
        allowed = ["open('main.py')", "open('/tmp/x', 'w')", "open('/state/x', 'w')", "open('/dev/null', 'w')"]
        forbidden = [
            f"socket.socket(socket.AF_UNIX).connect({path!r})",
            f"open({str(shop.home / 'tool-secrets.toml')!r})",
            f"os.listdir({str(other)!r})",
            "open('/state/../tool-secrets.toml')",
            *(f"open({path!r}, 'a')" for path in ("tool.toml", "/x", "/dev/x")),
            "os.stat('/etc/passwd')",
        ]
        worked = json.loads(shop.use("nosy", attempts=[*allowed, *forbidden, connect]))
    assert worked == allowed + [connect] * network


def test_a_data_folder_inside_a_system_folder_stays_hidden(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "_SYSTEM", (*sandbox._SYSTEM, str(tmp_path)))
    shop = Workshop(tmp_path / "home")
    shop.put("nosy", ATTEMPTS)
    put_secrets(shop.home), (tmp_path / "public").touch()
    attempts = [f"open({str(path)!r})" for path in (tmp_path / "public", shop.home / "tool-secrets.toml")]
    assert json.loads(shop.use("nosy", attempts=attempts)) == attempts[:1]


@pytest.mark.parametrize(
    ("program", "complaint"),
    [
        ("raise ValueError('no luck')", r"ended with status 1 \(ValueError: no luck\)"),
        ("print('Hello')", "not JSON with one of .*: Hello"),
        ("say(ask='Why?')", "needs dialogue = true"),
        ("while True: sys.stdout.write('x' * 9999)", "wrote more than 1,000,000 bytes"),
        ("while True: sys.stderr.write('x' * 9999)", "wrote more than 1,000,000 bytes"),
        ("b'x' * 100_000_000", "MemoryError"),
        ("os.fork(), os.fork(); held = b'x' * 30_000_000; time.sleep(60)", "used more than 64 MB"),
        ("os.system('for n in $(seq 70); do sleep 60 & done; wait')", "more than 64 processes"),
        ("open('/state/big', 'w').truncate(100_000_000)", "too large"),
    ],
)
def test_a_program_that_goes_wrong_is_ended_and_explained(shop, program, complaint):
    shop.put("wild", program, memory=64)
    with pytest.raises(InDoubt, match=complaint):
        shop.use("wild")


def test_an_error_is_a_refusal_and_a_failure_that_changed_nothing_is_not_in_doubt(shop):
    shop.put("polite", "say(error='No *such* city'); sys.exit(1)")
    with pytest.raises(Refused, match=r"^No \\\*such\\\* city$"):
        shop.use("polite")
    shop.put("reader", "sys.exit(3)", read_only=True)
    with pytest.raises(Unavailable, match="status 3"):
        shop.use("reader")
    folder = shop.put("stillborn", "", command="./main.py")
    (folder / "main.py").write_text("#!/no/such/interpreter")
    (folder / "main.py").chmod(0o755)
    with pytest.raises(Unavailable, match="could not be started"):
        shop.use("stillborn")


def test_time_runs_out_for_a_program_that_reads_nothing_and_for_all_that_it_started(shop):
    mark = f"600.{uuid.uuid4().int % 10**9}"
    shop.put("sleepy", "", command=["sh", "-c", f"sleep {mark} & sleep {mark}"], timeout=0.5)
    began = time.monotonic()
    with pytest.raises(InDoubt, match=r"took more than 0\.5 s"):
        shop.use("sleepy", padding="x" * 500_000)
    assert time.monotonic() - began < 5
    eventually(lambda: not is_running(mark))


def test_a_program_dies_with_a_worker_that_is_killed(shop):
    mark = f"600.{uuid.uuid4().int % 10**9}"
    shop.put("sleepy", "", command=["sh", "-c", f"sleep {mark} & wait"])
    script = "import pathlib, sys, tests.support.local_tools as w; w.Workshop(pathlib.Path(sys.argv[1])).use('sleepy')"
    with subprocess.Popen([sys.executable, "-c", script, shop.home], cwd=ROOT) as worker:
        eventually(lambda: is_running(mark), 60)
        worker.kill()
    eventually(lambda: not is_running(mark))


def test_a_result_stands_though_the_program_lingers(shop):
    shop.put("lingering", "say(result='Done'); time.sleep(60)")
    assert shop.use("lingering", timeout=1.5) == "Done"


@pytest.mark.parametrize(
    ("bwrap", "why"),
    [
        (None, "not installed"),
        ("echo 'bwrap: No permissions to create a new namespace' >&2; exit 1", "No permissions"),
        ('while [ "$1" != -- ]; do shift; done; shift; exec "$@"', "does not isolate"),
    ],
)
def test_without_a_working_sandbox_tools_are_refused_unless_the_owner_opts_out(tmp_path, monkeypatch, bwrap, why):
    monkeypatch.setenv("PATH", str(tmp_path))
    if bwrap:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\n{bwrap}")
        (tmp_path / "bwrap").chmod(0o755)
    put_tool(tmp_path, "bare", "say(result=call['state'])", read_only=True)
    careful = Workshop(tmp_path, BETHINK_CACHE=tmp_path / "cache")
    assert careful.tools == {}
    assert why in careful.problems
    assert "BETHINK_UNSANDBOXED_TOOLS" in careful.problems
    bold = Workshop(tmp_path, BETHINK_CACHE=tmp_path / "cache", BETHINK_UNSANDBOXED_TOOLS=True)
    assert (bold.problems, bold.tools["bare"].effect) == ("", "fetches")
    assert bold.use("bare") == str(tmp_path / "tool-state" / "bare")
    with pytest.raises(Unavailable, match="no sandbox"):
        careful.use(bold.tools["bare"])


def test_bubblewrap_is_not_installed_before_there_is_a_tool(tmp_path):
    installer.provide(Workshop(tmp_path, BETHINK_CACHE=tmp_path / "cache").settings)
    assert not (tmp_path / "cache").exists()


def test_the_example_shows_the_latest_of_each_feed(shop):
    folder = examples.add(shop.settings, "feeds")
    installer.provide(shop.settings)
    assert "No feeds are listed" in shop.use("feeds")
    with closing(FeedServer("Otters", "Badgers")) as site:
        (folder / "feeds.txt").write_text("\n".join(f"{site.url}/{path}" for path in ("rss", "atom", "gone")))
        assert shop.use("feeds", about="badger").split("\n\n") == [
            f"The Wire\n• Badgers {site.url}/Badgers",
            f"The Blog\n• Badgers {site.url}/Badgers",
            "Could not read 127.0.0.1: Not Found",
        ]
    for name, complaint in (("feeds", "exists already"), ("..", "Choose from: feeds")):
        with pytest.raises(Fault, match=complaint):
            examples.add(shop.settings, name)

import json
import re
import socket
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from core.agent.request import Refused
from core.agent.tools import BadArguments, InDoubt, Unavailable
from tests.support.local_tools import Workshop
from tests.support.paths import ROOT
from tests.support.program import free_port
from tests.support.waiting import eventually

SERVER = str(ROOT / "tests" / "standins" / "mcp_server.py")
STDIO = {"command": sys.executable, "args": ["-P", SERVER]}  # Or its neighbour http.py would hide Python's.
KEY = {"Authorization": "Bearer open-sesame"}


@pytest.fixture
def shop(tmp_path):
    with closing(Workshop(tmp_path, BETHINK_CHORES__RETRY=0.02)) as shop:
        yield shop


class Remote:
    def __init__(self):
        self.port, self.process = free_port(), None
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self, kind):
        self.process = subprocess.Popen([sys.executable, "-P", SERVER, str(self.port), kind], stderr=subprocess.DEVNULL)
        eventually(self._listens, 60)

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def close(self):
        if self.process:
            self.process.kill()
            self.process.wait()


@pytest.fixture
def remote():
    with closing(Remote()) as remote:
        yield remote


def pid_of(shop, server):
    return json.loads(shop.use(f"{server}__surroundings"))["pid"]


def test_a_program_offers_its_tools_and_learns_none_of_bethinks_secrets(shop, monkeypatch, capfd, caplog):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-for-servers")
    shop.connect(desk=STDIO | {"env": {"COLOUR": "teal", "PORT": 80, "DESK_TOKEN": "its-own-secret"}})
    tools = shop.tools
    assert shop.problems == ""
    assert all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name) for name in tools)
    assert (tools["desk__add"].effect, tools["desk__paint"].effect) == ("fetches", "acts")
    assert tools["desk__add"].is_private
    assert tools["desk__add"].summary == "Adds two numbers"
    assert shop.use("desk__add", a=2, b=3) == "5"
    assert shop.use("desk__paint") == "A sunset\n[image, not shown]"
    assert shop.progress == ["Mixing colours"]
    with pytest.raises(BadArguments, match="b: is required"):
        shop.use("desk__add", a=2)
    with pytest.raises(Refused, match=re.escape(r"The disk is \*locked\*")):
        shop.use(next(name for name in tools if "delete" in name))

    seen = json.loads(shop.use("desk__surroundings"))
    assert "OPENAI_API_KEY" not in seen["env"]
    assert [seen["env"][name] for name in ("COLOUR", "PORT", "DESK_TOKEN")] == ["teal", "80", "[secret]"]
    assert seen["cwd"] == str(shop.home)
    assert "Grumbling" in (shop.home / "logs" / "mcp-desk.log").read_text()
    assert (capfd.readouterr().err, caplog.text) == ("", "")
    shop.close()
    assert not psutil.pid_exists(seen["pid"])
    with pytest.raises(Unavailable):
        shop.use(tools["desk__add"], a=1, b=1)


def test_servers_that_fail_are_named_and_hold_up_no_other(shop):
    mute = {"command": sys.executable, "args": ["-c", "import sys; sys.stdin.read()"]}
    servers = {
        "mute": mute,
        "absent": {"command": "no-such-program"},
        "quitter": {"command": sys.executable, "args": ["-c", "pass"]},
        "away": {"url": f"http://127.0.0.1:{free_port()}/mcp?key=hush-hush"},
        "muddled": {"args": "x"},
        "resting": STDIO | {"disabled": True},
        "good": STDIO | {"shared": True},
    }
    (shop.home / "mcp.json").write_text(json.dumps({"mcpServers": servers}), encoding="utf-16")
    shop.toolbox.prepare()
    assert not eventually(lambda: shop.tools.get("good__add")).is_private
    assert shop.use("good__add", a=1, b=1) == "2"
    assert {name.partition("__")[0] for name in shop.tools} == {"good"}
    for line in ("absent cannot be started", "quitter has stopped", "away cannot be reached", "muddled is set up"):
        eventually(lambda line=line: line in shop.problems)
    assert "hush" not in shop.problems


def test_a_server_that_never_starts_is_given_up_on_until_tools_are_wanted(tmp_path):
    starts = tmp_path / "starts"
    with closing(Workshop(tmp_path, BETHINK_CHORES__RETRY=0.01, BETHINK_TOOLS__START_TIMEOUT=0.1)) as shop:
        shop.connect(mute={"command": "sh", "args": ["-c", "echo >> starts; cat > /dev/null"]})
        assert "mute did not answer in time" in shop.problems
        eventually(lambda: len(starts.read_text()) == 5)
        time.sleep(1)
        assert len(starts.read_text()) == 5
        assert shop.tools == {}
        eventually(lambda: len(starts.read_text()) == 6)


def test_a_server_that_dies_is_started_again_and_its_call_is_in_doubt(shop):
    shop.connect(desk=STDIO)
    with pytest.raises(InDoubt, match="desk has stopped"):
        shop.use("desk__crash")
    eventually(lambda: "desk has stopped" in shop.problems)
    eventually(lambda: not shop.problems)
    psutil.Process(pid_of(shop, "desk")).kill()  # With no call to show it.
    eventually(lambda: shop.problems and not shop.tools)
    eventually(lambda: shop.tools)
    assert shop.use("desk__add", a=1, b=2) == "3"


def test_a_slow_call_is_given_up_and_only_a_frozen_server_is_replaced(shop):
    shop.connect(desk=STDIO)
    first, began = pid_of(shop, "desk"), time.monotonic()
    with pytest.raises(Unavailable, match="in time"):
        shop.use("desk__dawdle", timeout=0.2)
    assert time.monotonic() - began < 2
    assert pid_of(shop, "desk") == first
    tuning = vars(shop.settings.tools)
    tuning["start_timeout"] = 0.5  # Too short to start in, and so only for now.
    with pytest.raises(InDoubt, match="in time"):
        shop.use("desk__freeze", timeout=0.2)
    eventually(lambda: not shop.tools)
    tuning["start_timeout"] = 30
    eventually(lambda: shop.tools)
    assert pid_of(shop, "desk") != first
    assert not psutil.pid_exists(first)


def test_the_file_is_followed_without_a_restart_and_a_slip_in_it_stops_nothing(shop):
    shop.connect(desk=STDIO)
    pid = pid_of(shop, "desk")
    for slip, complaint in (('{"mcpServers": {,}}', "line 1"), ("[]", "must look like")):
        (shop.home / "mcp.json").write_text(slip)
        assert complaint in shop.problems
        assert pid_of(shop, "desk") == pid
    shop.connect()
    assert shop.tools == {}
    eventually(lambda: not psutil.pid_exists(pid))


def test_over_http_headers_are_sent_and_an_outage_did_nothing(shop, remote):
    remote.start("new")
    shop.connect(far={"url": f"{remote.url}/mcp", "headers": KEY}, keyless={"url": f"{remote.url}/mcp"})
    assert re.fullmatch(r"MCP server keyless answered with HTTP 401\..*", shop.problems)
    assert shop.use("far__add", a=20, b=22) == "42"
    paint = shop.tools["far__paint"]
    remote.close()
    with pytest.raises(Unavailable, match="cannot be reached"):
        shop.use(paint)
    eventually(lambda: "far cannot be reached" in shop.problems)
    remote.start("new")
    eventually(lambda: "far__crash" in shop.tools)
    with pytest.raises(InDoubt):
        shop.use("far__crash")


def test_a_session_that_an_older_server_has_forgotten_is_renewed_unnoticed(shop, remote):
    remote.start("old")
    shop.connect(far={"url": f"{remote.url}/mcp", "headers": KEY})
    paint = shop.tools["far__paint"]
    remote.close()
    remote.start("old")
    assert shop.use(paint).startswith("A sunset")


def test_the_older_sse_transport_works_too(shop, remote):
    remote.start("sse")
    shop.connect(far={"type": "sse", "url": f"{remote.url}/sse", "headers": KEY})
    assert shop.use("far__add", a=1, b=2) == "3"


def test_without_a_server_the_sdk_is_not_loaded(tmp_path):
    script = f"""
import sys
from cli import config
from core.features.registry import FEATURES
box = FEATURES.toolbox(config.load({{"BETHINK_HOME": {str(tmp_path)!r}}}))
box.prepare(), box.wait(5), box.tools(), box.problems(), box.close()
sys.exit("mcp" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

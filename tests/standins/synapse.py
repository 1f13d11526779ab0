"""A real Synapse on loopback, started once for each test process."""

import atexit
import functools
import hmac
import json
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from dataclasses import dataclass
from pathlib import Path

import httpx

from tests.support.waiting import eventually

SERVER_NAME = "bethink.test"
PASSWORD = "correct-horse-battery"

_SECRET = "only-for-tests"
_UNLIMITED = {"per_second": 1000, "burst_count": 1000}
# If the tests are killed, their end of the pipe closes and the server goes with them.
_LAUNCH = """
import os, runpy, sys, threading
threading.Thread(target=lambda: (os.read(0, 1), os._exit(0)), daemon=True).start()
runpy.run_module("synapse.app.homeserver", run_name="__main__")
"""


@dataclass(frozen=True)
class Login:
    user: str
    device: str
    token: str


def _config(folder, port):
    """`rc_message` is left as it ships. Users are freed from it one by one."""
    listener = {"port": port, "bind_addresses": ["127.0.0.1"], "type": "http", "resources": [{"names": ["client"]}]}
    return {
        "server_name": SERVER_NAME,
        "listeners": [listener],
        "database": {"name": "sqlite3", "args": {"database": ":memory:"}},
        "media_store_path": str(folder / "media"),
        "signing_key": "ed25519 test " + "A" * 43,
        "macaroon_secret_key": _SECRET,
        "registration_shared_secret": _SECRET,
        "report_stats": False,
        "trusted_key_servers": [],
        "federation_domain_whitelist": [],
        "bcrypt_rounds": 4,
        "presence": {"enabled": False},
        "push": {"enabled": False},
        "rc_registration": _UNLIMITED,
        "rc_room_creation": _UNLIMITED,
        "rc_joins_per_room": _UNLIMITED,
        "rc_login": dict.fromkeys(("address", "account", "failed_attempts"), _UNLIMITED),
        "rc_joins": dict.fromkeys(("local", "remote"), _UNLIMITED),
        "rc_invites": dict.fromkeys(("per_room", "per_user", "per_issuer"), _UNLIMITED),
    }


class Synapse:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self._http = httpx.Client(base_url=self.url, trust_env=False, timeout=30)
        self._folder = Path(tempfile.mkdtemp(prefix="synapse-"))
        config, self._log = self._folder / "homeserver.yaml", self._folder / "log"
        config.write_text(json.dumps(_config(self._folder, port)))
        python = Path(sys.prefix) / "synapse" / "bin" / "python"
        assert python.exists(), "Synapse is not installed. Run: make .venv/.synapse"
        with self._log.open("w") as log:
            command = [python, "-c", _LAUNCH, "-c", config]
            self._process = subprocess.Popen(command, cwd=self._folder, stdin=subprocess.PIPE, stdout=log, stderr=log)
        atexit.register(self._stop)
        eventually(self._is_up, patience=90)
        self._admin = self._register("admin", "admin")

    def _is_up(self):
        assert self._process.poll() is None, self._log.read_text()[-2000:]
        try:
            return self._http.get("/health").is_success
        except httpx.TransportError:
            return False

    def _stop(self):
        self._process.kill()
        self._process.communicate()
        shutil.rmtree(self._folder)

    def call(self, login, method, path, body=None):
        """A path that does not start with a slash is under the client API."""
        headers = {"Authorization": f"Bearer {login.token}"} if login else {}
        path = path if path.startswith("/") else f"/_matrix/client/v3/{path}"
        response = self._http.request(method, path, json=body, headers=headers)
        assert response.is_success, response.text
        return response.json()

    def as_admin(self, method, path, body=None):
        return self.call(self._admin, method, f"/_synapse/admin/{path}", body)

    def _register(self, username, role, **more):
        nonce = self.call(None, "GET", "/_synapse/admin/v1/register")["nonce"]
        mac = hmac.new(_SECRET.encode(), "\0".join((nonce, username, PASSWORD, role)).encode(), "sha1").hexdigest()
        account = {"nonce": nonce, "username": username, "password": PASSWORD, "admin": role == "admin", "mac": mac}
        return _login(self.call(None, "POST", "/_synapse/admin/v1/register", account | more))

    def new_user(self, name):
        login = self._register(f"{name.lower()}-{uuid.uuid4().hex[:8]}", "notadmin", displayname=name)
        self.as_admin("POST", f"v1/users/{login.user}/override_ratelimit", {})
        return login

    def limit(self, user):
        """Puts the user back under the stock limit on messages."""
        self.as_admin("DELETE", f"v1/users/{user}/override_ratelimit")

    def log_in(self, user):
        login = {"type": "m.login.password", "identifier": {"type": "m.id.user", "user": user}, "password": PASSWORD}
        return _login(self.call(None, "POST", "login", login))

    def devices(self, user):
        return [device["device_id"] for device in self.as_admin("GET", f"v2/users/{user}/devices")["devices"]]


def _login(answer):
    return Login(answer["user_id"], answer["device_id"], answer["access_token"])


@functools.cache
def synapse():
    return Synapse()

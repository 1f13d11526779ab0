"""The embedded Valkey. It saves nothing: all that matters is in PostgreSQL."""

import subprocess
from pathlib import Path

import redis

from cli.servers.server import Server


class Valkey(Server):
    name = "valkey"

    @property
    def _socket(self) -> Path:
        return self.sockets / "valkey.sock"

    @property
    def url(self) -> str:
        return f"unix://{self._socket}"

    def is_answering(self) -> bool:
        try:
            with redis.Redis.from_url(self.url, socket_timeout=10) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False

    def launch(self) -> subprocess.Popen[bytes]:
        self._socket.unlink(missing_ok=True)
        return self.spawn(
            "valkey-server",
            *("--port", "0", "--unixsocket", str(self._socket), "--unixsocketperm", "600"),
            *("--save", "", "--appendonly", "no", "--loglevel", "warning"),
            *("--hz", "2"),  # Its housekeeping is most of what it costs while idle.
        )

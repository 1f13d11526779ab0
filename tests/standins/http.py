"""The little that the stand-ins share: a threaded HTTP server on loopback."""

import json
import socket
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.body = self.rfile.read(length := int(self.headers.get("content-length", 0)))
        return self.server.owner.handle(self) if len(self.body) == length else self.hang_up()

    def do_GET(self):
        self.do_POST()

    def do_PUT(self):
        self.do_POST()

    def log_message(self, *_):
        pass

    def answer(self, status, payload, content_type="application/json", headers=()):
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        self.send_response(status)
        for name, value in (("content-type", content_type), ("content-length", len(data)), *headers):
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def hang_up(self):
        self.close_connection = True


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def get_request(self):
        connection, address = super().get_request()
        self.owner.connections.append(connection)
        return connection, address

    def handle_error(self, request, address):
        if not isinstance(sys.exception(), OSError):  # Clients are killed on purpose.
            super().handle_error(request, address)


class StandIn:
    def __init__(self):
        self.port = 0
        self.connections = []
        self.closed = threading.Event()
        self._server = None
        self.come_up()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def come_up(self):
        self._server = _Server(("127.0.0.1", self.port), Exchange)
        self._server.owner = self
        self.port = self._server.server_port
        self._accepting = threading.Thread(target=self._accept, args=(self._server,), daemon=True)
        self._accepting.start()

    def _accept(self, server):
        """Sleep until someone connects. `serve_forever` would poll, and be slow to stop."""
        while self._server is server:
            server.handle_request()

    def go_down(self):
        """Refuses connections until `come_up`."""
        server, self._server = self._server, None
        if server:
            socket.create_connection(server.server_address).close()  # Wakes `_accept`.
            self._accepting.join()
            server.socket.close()
        while self.connections:
            with suppress(OSError):
                self.connections.pop().shutdown(socket.SHUT_RDWR)

    def close(self):
        self.closed.set()
        self.go_down()

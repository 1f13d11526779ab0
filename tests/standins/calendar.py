"""Radicale on loopback, with one user."""

import threading
from wsgiref.simple_server import WSGIRequestHandler, make_server

import httpx
import radicale
import radicale.config

_MAKE = """<mkcalendar xmlns="urn:ietf:params:xml:ns:caldav" xmlns:d="DAV:"><d:set><d:prop>
<supported-calendar-component-set><comp name="{}"/></supported-calendar-component-set>
</d:prop></d:set></mkcalendar>"""


class _Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


class CalendarServer:
    def __init__(self, folder):
        folder.mkdir()
        (folder / "users").write_text("ada:open/sesame")
        configuration = radicale.config.load()
        auth = {"type": "htpasswd", "htpasswd_filename": str(folder / "users"), "htpasswd_encryption": "plain"}
        storage = {"filesystem_folder": str(folder / "store")}
        configuration.update({"auth": auth | {"delay": "0"}, "storage": storage}, "test")
        self.radicale = radicale.Application(configuration)
        self.application = self.radicale
        """A test may put its own WSGI function in front."""
        self._server = make_server("127.0.0.1", 0, lambda *call: self.application(*call), handler_class=_Quiet)
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        host = f"127.0.0.1:{self._server.server_port}"
        self.root = f"http://ada:open%2Fsesame@{host}"
        self.url = f"{self.root}/ada/diary/"
        self.client = httpx.Client(base_url=f"http://{host}/ada/", auth=("ada", "open/sesame"), trust_env=False)
        self.make("diary")

    def make(self, name, kind="VEVENT"):
        self.client.request("MKCALENDAR", f"{name}/", content=_MAKE.format(kind)).raise_for_status()

    def put(self, uid, *events):
        """Each event is its lines, with a space between them."""
        parts = (f"BEGIN:VEVENT UID:{uid} DTSTAMP:20300101T000000Z {event} END:VEVENT" for event in events)
        lines = f"BEGIN:VCALENDAR VERSION:2.0 PRODID:test {' '.join(parts)} END:VCALENDAR".split()
        self.client.put(f"diary/{uid}.ics", content="\r\n".join(lines)).raise_for_status()

    def text(self, name="diary"):
        return self.client.get(f"{name}/").text

    def close(self):
        self.client.close()
        self._server.shutdown()
        self._server.server_close()

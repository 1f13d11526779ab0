"""Ada, who owns the install, at its API."""

from contextlib import ExitStack

from core.base.events import Sender
from core.people import links
from tests.support.program import free_port
from tests.support.web_clients import Site


class Administrator:
    def __init__(self, world):
        self._clients, self._port = ExitStack(), free_port()
        self.site = Site(world, self._clients)
        self.site.url = f"http://127.0.0.1:{self._port}"

    def start(self, roles=("gateway", "worker", "clock"), **changes):
        """With the web role, and these."""
        world = self.site.world.start(("web", *roles), BETHINK_HTTP_PORT=self._port, **changes)
        with world.runtime.database.transaction() as tx:
            links.make_owner(tx, "telegram", Sender(world.ada.address, world.ada.name))
        self.client = self.site.api(world.ada)
        return self

    def failures(self):
        return self.client.get("/v1/admin/failures").raise_for_status().json()

    def retry(self, failure):
        return self.client.post(f"/v1/admin/failures/{failure['id']}/retry")

    def close(self):
        self._clients.close()

"""Programs and browsers that talk to a world over HTTP."""

import re
from contextlib import ExitStack

import httpx
import pytest

from core.base.events import Sender
from core.people import accounts, credentials, links
from tests.support.program import free_port
from tests.support.waiting import eventually

EVERY_ROLE = ("gateway", "worker", "clock", "web")


class Site:
    """Ada owns the install, and Bo is a member."""

    def __init__(self, world, clients):
        self.world, self._clients = world, clients

    def start(self, **changes):
        port = self.world.variables["BETHINK_HTTP_PORT"]
        port = free_port() if port == "0" else port
        self.url = f"http://127.0.0.1:{port}"
        self.world.start(EVERY_ROLE, BETHINK_HTTP_PORT=port, **changes)
        self.anonymous = self.client()
        eventually(lambda: self.anonymous.get("/health").is_success)
        with self.world.runtime.database.transaction() as tx:
            links.make_owner(tx, "telegram", Sender(self.world.ada.address, self.world.ada.name))
        return self

    def client(self, **options):
        return self._clients.enter_context(httpx.Client(base_url=self.url, timeout=60, trust_env=False, **options))

    def _as(self, user, issue, **details):
        runtime = self.world.runtime
        with runtime.database.transaction() as tx:
            account = accounts.ensure(tx, "telegram", Sender(user.address, user.name), "listed")
            return issue(tx, runtime.settings, account, runtime.clock.now(), **details)

    def key(self, user, app=""):
        return self._as(user, credentials.create_key, app=app)

    def link(self, user):
        return self._as(user, credentials.sign_in_link)

    def api(self, user, app=""):
        return self.client(headers={"Authorization": f"Bearer {self.key(user, app)}"})

    def browser(self, user):
        """Signed in, with no scripts. `submit` sends a form as its page would."""
        client = self.client(follow_redirects=True)
        client.post(self.link(user))
        token = re.search(r'name="token" value="(\w+)"', client.get("/dashboard/account").text)[1]
        client.submit = lambda path, **fields: client.post(f"/dashboard{path}", data={"token": token, **fields})
        return client


@pytest.fixture
def closed_site(stopped):
    """One that the test starts itself."""
    with ExitStack() as clients:
        yield Site(stopped, clients)


@pytest.fixture
def site(closed_site):
    """Reach its people through `site.world`: the `ada` and `world` fixtures would restart it without the web role."""
    return closed_site.start()

import itertools
from contextlib import closing
from dataclasses import replace

import psycopg
import pytest

from bots.slack.adapter import SlackAdapter
from bots.telegram.adapter import TelegramAdapter
from cli import config
from cli.servers.embedded import servers
from cli.servers.locks import exclusive
from core import schema
from core.models.embedder import Embedder
from tests import archives
from tests.program import Program, inherited
from tests.world import NO_PREVIEWS, World

pytest_plugins = ["tests.acting", "tests.vaults", "tests.web"]


class Cluster:
    """Embedded servers for the whole run, with a database of its own for each test."""

    def __init__(self, addresses):
        self.redis_url = addresses.redis_url
        self._url = addresses.database_url
        self._numbers = itertools.count()
        self._made = []
        self._run("ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()", "CREATE DATABASE migrated")
        schema.migrate(self._url_of("migrated"))

    def _run(self, *statements, url=None):
        with psycopg.connect(url or self._url, autocommit=True) as connection:
            for statement in statements:
                connection.execute(statement)

    def _url_of(self, name):
        return self._url.replace("/postgres?", f"/{name}?")

    def new_database(self, *, migrated=True, options=""):
        name = f"test_{next(self._numbers)}"
        template = "migrated" if migrated else "template0"
        self._run(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY file_copy {options}")
        self._made.append(name)
        if migrated:
            self._run("UPDATE install SET id = gen_random_uuid()", url=self._url_of(name))
        return self._url_of(name)

    def drop_databases(self):
        """Kept, they would fill gigabytes, and autovacuum would visit each of them every minute."""
        while self._made:
            self._run(f"DROP DATABASE {self._made.pop()} WITH (FORCE)")


@pytest.fixture(scope="session")
def lasting_cluster(tmp_path_factory):
    settings = config.load(inherited() | {"BETHINK_HOME": str(tmp_path_factory.mktemp("cluster"))})
    with exclusive(tmp_path_factory.getbasetemp().parent / "embedder.lock"):
        assert Embedder(settings).fetch() is None
    with servers(settings) as addresses:
        yield Cluster(addresses)


@pytest.fixture
def cluster(lasting_cluster):
    yield lasting_cluster
    lasting_cluster.drop_databases()


@pytest.fixture
def settings(tmp_path):
    return config.load({"BETHINK_HOME": str(tmp_path), "BETHINK_TIMEZONE": "UTC"})


@pytest.fixture
def quick_chats(monkeypatch):
    """People in tests write faster than any real one. Only the rates that the stand-ins enforce stay in force."""
    for adapter in (TelegramAdapter, SlackAdapter):
        by_the_minute = tuple(rate for rate in adapter.abilities.per_room if rate.seconds >= 60)
        monkeypatch.setattr(
            adapter, "abilities", replace(adapter.abilities, per_private_chat=(), per_room=by_the_minute)
        )


@pytest.fixture
def stopped(cluster, tmp_path, quick_chats):
    """A world that the test starts itself, with the settings that it needs."""
    with closing(World(tmp_path, cluster.new_database(), cluster.redis_url)) as world:
        world.variables |= NO_PREVIEWS
        yield world
        assert not world.telegram.refused, "Telegram refused something that the test did not plan"


@pytest.fixture
def world(stopped):
    return stopped.start()


@pytest.fixture
def ada(world):
    return world.ada


@pytest.fixture
def bo(world):
    return world.bo


@pytest.fixture
def model(world):
    return world.model


@pytest.fixture
def telegram(world):
    return world.telegram


@pytest.fixture
def clock(world):
    return world.clock


@pytest.fixture
def embedded(tmp_path):
    """The command, with servers of its own."""
    with closing(Program(tmp_path)) as program:
        program.variables |= NO_PREVIEWS
        yield program


@pytest.fixture
def program(cluster, embedded):
    """The command, on external servers. In this order, it is stopped before its database is dropped."""
    embedded.variables |= {"DATABASE_URL": cluster.new_database(), "REDIS_URL": cluster.redis_url}
    return embedded


@pytest.fixture
def archive(cluster, settings, tmp_path):
    with archives.opened(cluster, settings, tmp_path) as archive:
        yield archive

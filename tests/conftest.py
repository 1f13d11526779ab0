from contextlib import closing
from dataclasses import replace

import pytest

from bots.slack.adapter import SlackAdapter
from bots.telegram.adapter import TelegramAdapter
from cli import config
from cli.servers.embedded import servers
from cli.servers.locks import exclusive
from core.llm.embedder import Embedder
from tests.support import archives
from tests.support.databases import Cluster, SharedDatabase
from tests.support.inline import InlineWorld
from tests.support.program import Program, inherited
from tests.support.world import NO_PREVIEWS, World

pytest_plugins = [
    "tests.support.external_tools",
    "tests.support.overheads",
    "tests.support.vaults",
    "tests.support.web_clients",
]


@pytest.fixture(scope="session")
def lasting_cluster(tmp_path_factory):
    settings = config.load(inherited() | {"BETHINK_HOME": str(tmp_path_factory.mktemp("cluster"))})
    with exclusive(tmp_path_factory.getbasetemp().parent / "embedder.lock"):
        embedder = Embedder(settings)
        assert (embedder.fetch(), embedder.other_languages.fetch()) == (None, None)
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
        by_the_minute = tuple(rate for rate in adapter.capabilities.per_room if rate.seconds >= 60)
        monkeypatch.setattr(
            adapter, "capabilities", replace(adapter.capabilities, per_private_chat=(), per_room=by_the_minute)
        )


@pytest.fixture(scope="session")
def shared_database(lasting_cluster, tmp_path_factory):
    settings = config.load({"BETHINK_HOME": str(tmp_path_factory.mktemp("shared"))})
    with closing(SharedDatabase(lasting_cluster.new_lasting_database(), settings)) as shared:
        yield shared


@pytest.fixture
def stopped(request, cluster, tmp_path, quick_chats):
    """A world that the test starts itself, with the settings that it needs. It is inline, unless it must be full."""
    if request.node.get_closest_marker("full_world") or "closed_site" in request.fixturenames:
        world = World(tmp_path, cluster.new_database(), cluster.redis_url)
    else:
        (shared := request.getfixturevalue("shared_database")).reset()
        world = InlineWorld(tmp_path, shared, cluster.redis_url)
    with closing(world):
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
def archive(request, shared_database, tmp_path):
    assert "stopped" not in request.fixturenames, "A world may use the same database. Take separate_archive instead."
    shared_database.reset()
    return archives.Archive(shared_database.url, shared_database.database, tmp_path)


@pytest.fixture
def separate_archive(cluster, settings, tmp_path):
    """One with a database of its own, for a second install or a change to the schema."""
    with archives.opened(cluster, settings, tmp_path) as archive:
        yield archive

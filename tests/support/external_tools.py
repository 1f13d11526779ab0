"""Outside tools of a test's own, and the steps that stories about tools share."""

from contextlib import closing
from dataclasses import replace

import pytest

from core.agent.toolbox import Toolbox
from core.agent.tools import external_tool
from tests.standins.mail import MailServer
from tests.standins.model import call
from tests.standins.site import Site
from tests.support.account_steps import make_owner


class Shed:
    def __init__(self):
        self.tools = []
        self.calls = []

    def add(self, name, effect="fetches", does=lambda: "It went well.", **changes):
        def perform(_, what: str = ""):
            self.calls.append((name, what))
            return does()

        perform.__name__, perform.__doc__ = name, f"Does the {name.replace('_', ' ')}."
        self.tools.append(
            replace(external_tool(effect, is_private=False, triggers=(name,))(perform), is_added=True, **changes)
        )


@pytest.fixture
def shed(monkeypatch):
    shed, own = Shed(), Toolbox.tools
    monkeypatch.setattr(Toolbox, "tools", lambda toolbox: [*own(toolbox), *shed.tools])
    return shed


@pytest.fixture
def mail():
    with closing(MailServer()) as server:
        yield server


@pytest.fixture
def pages():
    with closing(Site()) as server:
        yield server


@pytest.fixture
def owner(stopped, mail):
    """Ada, who owns an install that can send email, and read pages on loopback."""
    stopped.start(
        BETHINK_SMTP_URL=mail.url,
        BETHINK_EMAIL_FROM="ada@example.org",
        BETHINK_WEB_TOOLS="true",
        BETHINK_PRIVATE_HOSTS="127.0.0.1",
    )
    return make_owner(stopped, stopped.ada)


def email(body="See you at six.", to="bo@example.org"):
    return call("send_email", to=[to], subject="Dinner", body=body)


def echo(asked):
    """The model answers with the last result."""
    return asked.last


def result_of(world, user, made, saying="Quasars"):
    world.model.will(made, "Fine.")
    user.says(saying)
    world.settle()
    while user.unread:
        user.hears()
    return world.model.requests[-1].last

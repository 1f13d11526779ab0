import asyncio
from contextlib import aclosing
from datetime import UTC, datetime

import pytest
from telegram import Update

from bots.common.context import AdapterContext
from bots.slack.client import Client
from bots.slack.directory import Directory
from bots.telegram.translate import Me, translate
from tests.standins.slack_office import Office


@pytest.mark.parametrize(("code", "locale"), [("de", "de"), ("pt-br", "pt-BR"), ("zh-hans", "zh-hans"), (None, None)])
def test_telegram_names_the_language_of_an_app(code, locale):
    ada = {"id": 1, "is_bot": False, "first_name": "Ada", "language_code": code}
    message = {"message_id": 1, "date": 1, "chat": {"id": 1, "type": "private"}, "from": ada, "text": "Hello"}
    [event] = translate(Update.de_json({"update_id": 1, "message": message}), Me(2, "bot"), datetime.now(UTC))
    assert event.sender.locale == locale


@pytest.mark.full_world
def test_slack_is_asked_for_the_locale_of_a_profile(stopped):
    office = stopped.add(Office).start(roles=())
    office.slack.workspace.users["U0ADA"]["locale"] = "en-GB"

    async def look():
        async with aclosing(Client(stopped.runtime.settings)) as client:
            return await Directory(client, AdapterContext(stopped.runtime, "slack", stopped.runtime.settings)).sender(
                "U0ADA"
            )

    assert asyncio.run(look()).locale == "en-GB"

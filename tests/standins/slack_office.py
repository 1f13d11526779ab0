"""The stage for tests of what is Slack's alone."""

import asyncio
import socket

from bots.common.context import AdapterContext
from bots.slack.adapter import SlackAdapter
from tests.standins.slack import SIGNING_SECRET
from tests.standins.slack_stage import SlackStage
from tests.standins.slack_users import add_channel


class Office(SlackStage):
    """It lets in the whole workspace, and has everyone in #general."""

    allow = ("slack:*",)

    def __init__(self, world):
        super().__init__(world)
        self.world, self.model, self.clock, self.slack = world, world.model, world.clock, self.server
        self.general = add_channel(self.server, "C0GENERAL", self.ada, self.bo, self.stranger)
        del world.variables["TELEGRAM_BOT_TOKEN"]

    def start(self, **changes):
        self.world.start(**changes)
        return self

    def start_on_http(self):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        changes = {"SLACK_APP_TOKEN": None, "SLACK_SIGNING_SECRET": SIGNING_SECRET, "BETHINK_HTTP_PORT": port}
        self.start(roles=("gateway", "worker", "clock", "web"), **changes)
        self.slack.request_url = f"http://127.0.0.1:{port}/webhooks/slack"
        return self

    def call(self, verb):
        """Runs `verb` on an adapter of its own."""

        async def run():
            adapter = SlackAdapter(AdapterContext(self.world.runtime, "slack", self.world.runtime.settings))
            try:
                return await verb(adapter)
            finally:
                await adapter.close()

        return asyncio.run(run())

"""Slack, as tests/support/stage.py describes a stage."""

import itertools

from tests.standins.slack import SlackServer
from tests.standins.slack_users import SlackUser, add_channel
from tests.support.waiting import eventually


class SlackStage:
    """Ada and Bo are full members of the workspace, and Sam is a guest in it."""

    platform = "slack"
    allow = ("slack:U0ADA", "slack:U0BO")

    def __init__(self, world):
        self.server = SlackServer(world.timestamp)
        self.ada = SlackUser(self.server, "Ada", "U0ADA")
        self.bo = SlackUser(self.server, "Bo", "U0BO")
        self.stranger = SlackUser(self.server, "Sam", "U0SAM", is_restricted=True)
        self.variables = self.server.variables
        self._rooms = itertools.count(1)

    def room(self, *users):
        channel = add_channel(self.server, f"C0ROOM{next(self._rooms)}", *users)
        return [user.at(channel) for user in users]

    def settle(self):
        eventually(lambda: not self.server.unacknowledged)

    def close(self):
        self.server.close()
        assert not self.server.refused, "Slack refused something that the test did not plan"
        assert not self.server.workspace.pings, "a message would have notified someone"

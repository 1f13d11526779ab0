"""All that is open while this gateway holds the bot, and must be opened afresh after another has held it."""

from bots.common.context import AdapterContext
from bots.matrix.client import Client
from bots.matrix.device import Device
from bots.matrix.history import History
from bots.matrix.keys import Keys
from bots.matrix.records import Records
from bots.matrix.rooms import RoomState


class Session:
    def __init__(self, context: AdapterContext, client: Client, device: Device) -> None:
        self.context = context
        self.client = client
        self.me = device.user
        self.keys = Keys(client, context.settings, device)
        self.records = Records(context, device.user)
        self.history = History(client, self.keys, context.clock)
        self.rooms: dict[str, RoomState] = {}
        """The rooms that the bot is in, as of the latest sync."""

    def state(self, room: str) -> RoomState:
        return self.rooms.get(room) or RoomState()

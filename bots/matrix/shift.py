"""All that is open while this gateway holds the bot, and must be opened afresh after another has held it."""

from bots.desk import Desk
from bots.matrix.client import Client
from bots.matrix.device import Device
from bots.matrix.history import History
from bots.matrix.keys import Keys
from bots.matrix.records import Records
from bots.matrix.rooms import RoomState


class Shift:
    def __init__(self, desk: Desk, client: Client, device: Device) -> None:
        self.desk = desk
        self.client = client
        self.me = device.user
        self.keys = Keys(client, desk.settings, device)
        self.records = Records(desk, device.user)
        self.history = History(client, self.keys, desk.clock)
        self.rooms: dict[str, RoomState] = {}
        """The rooms that the bot is in, as of the latest sync."""

    def state(self, room: str) -> RoomState:
        return self.rooms.get(room) or RoomState()

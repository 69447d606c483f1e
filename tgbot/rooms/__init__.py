"""One room: its lobby, seats, game, polls and clock. It knows nothing of Telegram."""

from tgbot.game import TooMany
from tgbot.rooms.model import Setup
from tgbot.rooms.refusals import NotFound
from tgbot.rooms.service import Rooms
from tgbot.rooms.view import RoomView, Snapshot, Table, Viewer

__all__ = ["NotFound", "RoomView", "Rooms", "Setup", "Snapshot", "Table", "TooMany", "Viewer"]

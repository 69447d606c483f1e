"""The chain of rooms that follow a game by its Rematch button."""

from collections.abc import Iterator

from tgbot.rooms import Rooms
from tgbot.rooms.model import Room


def rematches(rooms: Rooms, room: Room) -> Iterator[Room]:
    """The room's rematch, that one's rematch, and so on."""
    while room.rematch and (newer := rooms.repository.find(room.rematch)):
        yield (room := newer)

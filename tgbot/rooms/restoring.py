"""What a restore does to a room on its way out of a backup."""

from dataclasses import replace

from tgbot.rooms.room import Room
from tgbot.storage.backup.transfer import reviser


def _announced(room: Room) -> Room:
    """Its chat may have seen it go further, so it is told why, and gets a new board."""
    if not room.open:
        return room
    room = room.noting("restored", value=str(len(room.notices)))
    return replace(room, post=room.post and replace(room.post, buried=True))


announce_restore = reviser("rooms", Room, _announced)

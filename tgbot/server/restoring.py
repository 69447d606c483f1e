"""A restore, with what it does to the games that were under way in the backup."""

import dataclasses
import secrets
from pathlib import Path

from tgbot.chat.delivery.deliveries import Delivery
from tgbot.rooms.model import Room
from tgbot.rooms.rules.upkeep import restored
from tgbot.storage.backup.transfer import restore, reviser


def restore_games(data_dir: Path, database_url: str | None, file: Path, replace: bool) -> int:
    """Each open game's chat is told why it has gone back, and gets a new board."""
    mark = secrets.token_hex(4)
    rooms = reviser("rooms", Room, lambda room: restored(room, mark))
    chats = reviser("deliveries", Delivery, lambda old: dataclasses.replace(old, buried=True, restored=mark))
    return restore(data_dir, database_url, file, replace=replace, revise=lambda item: chats(rooms(item)))

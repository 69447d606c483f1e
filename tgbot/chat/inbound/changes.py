"""What the rooms must do when a chat changes under them."""

from collections import Counter
from dataclasses import replace

from telegram import Message

from tgbot.rooms import Post, Rooms

# The board is posted again once this many messages have come after it.
BURIED_UNDER = 20
# Supergroups' ids lie below this.
_SUPERGROUP = -(10**12)
_MAX_REMEMBERED = 10_000


class Changes:
    def __init__(self, rooms: Rooms) -> None:
        self._rooms = rooms
        self._heard_since: Counter[tuple[int, int]] = Counter()
        self._newest_status: dict[int, tuple[float, int]] = {}

    def heard_from(self, chat: int, topic: int | None, message: Message | None) -> None:
        """Something happened in the chat, so the bot is in it; and a message moves the board up."""
        for room in self._rooms.posting_to(chat):
            post = room.post
            assert post is not None
            if post.blocked == "removed":
                self._rooms.change_post(room.id, lambda post: replace(post, blocked=None, buried=True))
            elif message and room.open and post.topic == topic and self._buries(post, message):
                self._rooms.change_post(room.id, lambda post: replace(post, buried=True))

    def bot_status(self, chat: int, member: bool, may_write: bool, order: tuple[float, int]) -> None:
        """`order` places it among the chat's others: one that is sent again may have been overtaken."""
        if order < self._newest_status.get(chat, order):
            return
        if len(self._newest_status) > _MAX_REMEMBERED:
            self._newest_status.clear()
        self._newest_status[chat] = order

        def changed(post: Post) -> Post:
            if member and may_write:
                return replace(post, blocked=None, buried=post.buried or post.blocked is not None)
            return replace(post, blocked="muted" if member else "removed")

        for room in self._rooms.posting_to(chat):
            self._rooms.change_post(room.id, changed)

    def _buries(self, post: Post, message: Message) -> bool:
        if post.board is None:
            return False
        if post.chat < _SUPERGROUP and not message.chat.is_forum:
            # Its ids count its own messages, those that privacy mode keeps from the bot too. A forum's
            # count those of every topic.
            return message.message_id - post.board.message >= BURIED_UNDER
        if len(self._heard_since) > _MAX_REMEMBERED:
            self._heard_since.clear()
        self._heard_since[post.chat, post.board.message] += 1
        return self._heard_since[post.chat, post.board.message] >= BURIED_UNDER

"""The board as its chat has it, and how soon a change to the room is worth an edit."""

from dataclasses import dataclass, field

from tgbot.chat.delivery.jobs import Kind
from tgbot.chat.render.outgoing import Outgoing
from tgbot.rooms import Snapshot

# Answers from the Mini App that come under RUSH apart share an edit, made when they pause or after MAX_RUSH.
RUSH = 3.5
MAX_RUSH = 9.5


@dataclass(slots=True)
class ShownBoard:
    """`message` was made from this version of the `room`, with this `page` of the settings."""

    message: Outgoing
    room: Snapshot
    page: str
    at: float
    # When each later version of the room was first seen.
    _unshown: dict[int, float] = field(default_factory=dict)

    def edit_due(self, room: Snapshot, page: str, now: float) -> tuple[float, Kind] | None:
        """Only answers given in the Mini App may wait. Whoever taps the board is looking at it."""
        if (room.version, page) == (self.room.version, self.page):
            return None
        if not room.prompt or page or self.page or room.table.polls != self.room.table.polls:
            return now, "news"
        if room.asked_in_chat_since(self.room):
            return now, "progress"
        last = self._unshown.setdefault(room.version, now)
        first = min(self._unshown.values())
        return first if first >= self.at + RUSH else min(last + RUSH, first + MAX_RUSH), "progress"

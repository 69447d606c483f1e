"""The board as its chat has it, and how soon a change to the room is worth an edit."""

from dataclasses import dataclass, field, replace

from tgbot.chat.delivery.jobs import Kind
from tgbot.chat.render.outgoing import Outgoing
from tgbot.rooms import Snapshot, Table

# Answers from the Mini App that come under RUSH apart share an edit, made when they pause or after MAX_RUSH.
RUSH = 3.5
MAX_RUSH = 9.5
# A board is edited for talk alone at most once in these seconds.
TALK_EVERY = 6.0


@dataclass(slots=True)
class ShownBoard:
    """`message` was made from this version of the `room`, with this `page` of the settings."""

    message: Outgoing
    room: Snapshot
    page: str
    at: float
    # When the last edit that showed nothing but talk was made.
    talked_at: float = float("-inf")
    # Each later table that has changed in more than talk, and when it was first seen.
    _unshown: list[tuple[Table, float]] = field(default_factory=list)

    def edit_due(self, room: Snapshot, page: str, now: float) -> tuple[float, Kind] | None:
        """Only talk, and answers given in the Mini App, may wait. Whoever taps the board is looking at it."""
        if (room.version, page) == (self.room.version, self.page):
            return None
        if not room.prompt or page or self.page or room.table.polls != self.room.table.polls:
            return now, "news"
        table = _apart_from_talk(room.table)
        if table == _apart_from_talk(self.room.table):
            talked = room.table.statements != self.room.table.statements
            return (self.talked_at + TALK_EVERY, "talk") if talked else None
        if room.asked_in_chat_since(self.room):
            return now, "progress"
        if not self._unshown or self._unshown[-1][0] != table:
            self._unshown.append((table, now))
        first, last = self._unshown[0][1], self._unshown[-1][1]
        return first if first >= self.at + RUSH else min(last + RUSH, first + MAX_RUSH), "progress"


def _apart_from_talk(table: Table) -> Table:
    """The version and the deadline go too, since a board shows neither."""
    board = table.board and replace(table.board, statements=())
    return table._replace(version=0, times_out_at=None, board=board)

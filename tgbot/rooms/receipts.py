"""Makes a request that has an id safe to repeat, after a restart or on another instance.

The id is stored in the very write that the request causes, so there is never one without the other.
"""

from dataclasses import dataclass, field, replace

from tgbot.players import PlayerId
from tgbot.rooms.model import Receipts, Room

# A room keeps this many ids, which is more than most games take.
KEPT = 250
# Ids that are numbers count up, but after a long silence they may start again from anywhere.
_SAME_RUN = 1_000_000


class Repeated(Exception):
    """The request has been dealt with before."""


@dataclass(frozen=True, slots=True)
class Attempt:
    """One arrival of a request. An id that is a number also says in what order requests were made."""

    id: int | str
    by: PlayerId
    # The requests that came before it from the same place. Those that were refused caused no write, so
    # they are stored with this one: if they came again after it, they might be allowed.
    earlier: tuple[int, ...] = ()
    # The rooms that this attempt has changed. It may change them again.
    changed: set[str] = field(default_factory=set)

    def is_in(self, room: Room) -> bool:
        return str(self.id) in room.receipts.ids

    def check(self, room: Room) -> None:
        if self.is_in(room) and room.id not in self.changed:
            raise Repeated

    def noted_in(self, room: Room) -> Room:
        ids = tuple(dict.fromkeys((*room.receipts.ids, *map(str, self.earlier), str(self.id))))
        known = dict(room.receipts.latest)
        if isinstance(self.id, int):
            known |= {seat.key: self.id for seat in room.seats if seat.owner.id == self.by}
        latest = tuple((seat.key, known[seat.key]) for seat in room.seats if seat.key in known)
        return replace(room, receipts=Receipts(ids[-KEPT:], latest))


def is_later(number: int, than: int) -> bool:
    return 0 < number - than < _SAME_RUN


def acted_after(room: Room, player: PlayerId, number: int) -> bool:
    """Whether a player has changed the room by a request that is later than `number`."""
    seats = {seat.key for seat in room.seats if seat.owner.id == player}
    return any(key in seats and is_later(latest, number) for key, latest in room.receipts.latest)

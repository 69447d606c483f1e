"""A player's private marks on other seats. They are kept apart from the room, so they can't change it."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field
from typing import Literal

from tgbot.players.ids import PlayerId
from tgbot.storage import Store

Mark = Literal["trust", "suspect"]
BySeat = dict[int, Mark]

MAX_ROOMS = 20


@dataclass(frozen=True, slots=True)
class MarkedRooms:
    # By room id, with the room that was marked last at the end.
    rooms: dict[str, BySeat] = field(default_factory=dict)


class Marks:
    def __init__(self, store: Store) -> None:
        self._marks = store.collection("marks", MarkedRooms)

    def of(self, player: PlayerId, room_id: str) -> BySeat:
        return (self._marks.get(player) or MarkedRooms()).rooms.get(room_id, {})

    def put(
        self, player: PlayerId, room_id: str, seat: int, mark: Mark | None, keep: Container[str]
    ) -> BySeat:
        """Set or clear one mark. The player's marks in other rooms go, unless those rooms are in `keep`."""

        def changed(old: MarkedRooms | None) -> MarkedRooms:
            rooms = dict(old.rooms) if old else {}
            here = {other: was for other, was in rooms.pop(room_id, {}).items() if other != seat}
            kept = [(other, marks) for other, marks in rooms.items() if other in keep]
            return MarkedRooms(dict([*kept, (room_id, here | {seat: mark} if mark else here)][-MAX_ROOMS:]))

        return (self._marks.update(player, changed) or MarkedRooms()).rooms[room_id]

    def erase(self, player: PlayerId) -> None:
        self._marks.update(player, lambda _: None)

    def watch(self, listener: Callable[[PlayerId, str, BySeat], None]) -> None:
        """Hear, on any thread, of a player's marks in each of their rooms whenever one changes."""

        def stored(player: str, marked: MarkedRooms | None) -> None:
            for room_id, marks in marked.rooms.items() if marked else ():
                listener(PlayerId(player), room_id, marks)

        self._marks.watch(stored)

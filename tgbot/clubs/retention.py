"""Deletes the rooms that are no part of a group's record, once they have been kept for their time."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from math import ceil

from tgbot.clubs.groups import Groups
from tgbot.players import Players
from tgbot.rooms import NotFound, Rooms
from tgbot.rooms.model import Finished, Room
from tgbot.rooms.rules.clock import DAY, HOUR
from tgbot.rooms.rules.erasing import named
from tgbot.rooms.rules.upkeep import SkipRematch
from tgbot.storage import Store

# /privacy and docs/privacy.md state these periods.
LOBBY_OR_PRACTICE = 7 * DAY
CANCELLED_GAME = 30 * DAY
# The hour under which an upgrade lists the rooms that it brings.
UNDATED = 0


@dataclass(frozen=True, slots=True)
class Expiring:
    """Its key is `<hour>-<room id>`, so that the keys alone say which rooms are due."""


@dataclass(frozen=True, slots=True)
class Origins:
    """The rooms whose rematch link leads to the room with this key."""

    rooms: tuple[str, ...] = ()


def kept_for(room: Room) -> int | None:
    """The seconds from a closed room's end to its deletion. A finished real game stays."""
    if room.kind == "practice" or room.game is None:
        return LOBBY_OR_PRACTICE
    return None if isinstance(room.phase, Finished) else CANCELLED_GAME


class Retention:
    """It goes by the machine's clock, so that the time counts while the server is down too."""

    def __init__(
        self, store: Store, players: Players, rooms: Rooms, groups: Groups, wall: Callable[[], float]
    ) -> None:
        self._expiring = store.collection("expiring", Expiring)
        self._origins = store.collection("origins", Origins)
        self._players, self._rooms, self._groups, self._wall = players, rooms, groups, wall
        self._listed_in: int | None = None
        self._due: list[str] = []

    def note(self, room_id: str, upgraded: bool = False) -> None:
        """Record when a settled room is due, and where its rematch link leads.

        An `upgraded` room's time starts now, so that an upgrade itself deletes nothing.
        """
        room = self._rooms.repository.find(room_id)
        if room is None or room.open:
            return
        if room.rematch:
            self._set_origin(room.rematch, room_id, True)
        # A room is dated once: as it settles, which is while it still has its mark, or at the upgrade.
        if (period := kept_for(room)) and (upgraded or self._rooms.repository.unsettled.get(room_id)):
            ended = self._wall() - (0 if upgraded else self._rooms.now() - room.active_at)
            self._expiring.update(f"{ceil((ended + period) / HOUR)}-{room_id}", lambda old: old or Expiring())

    def step(self) -> None:
        """Deal with one room that is due, so that no deadline waits long. The list is read once an hour."""
        hour = int(self._wall() // HOUR)
        if hour != self._listed_in:
            keys = self._expiring.keys()
            self._due = sorted((key for key in keys if _hour(key) <= hour), key=_hour, reverse=True)
            self._listed_in = hour
        if self._due:
            # A room that fails is tried again in the next hour.
            key = self._due.pop()
            room_id = key.partition("-")[2]
            if _hour(key) == UNDATED:
                self.note(room_id, upgraded=True)
            else:
                self._delete(room_id)
            self._expiring.update(key, lambda _: None)

    def _delete(self, room_id: str) -> None:
        room = self._rooms.repository.find(room_id)
        if room is None or not (room.settled and kept_for(room)):
            return
        # A slot or a link that leads to no room counts as reserved for a new one, so these go first.
        self._groups.release(room)
        for origin in (self._origins.get(room_id) or Origins()).rooms:
            with suppress(NotFound):
                self._rooms.tell(origin, SkipRematch(room_id, room.rematch))
                self.note(origin)
        if room.rematch:
            self._set_origin(room.rematch, room_id, False)
        self._origins.update(room_id, lambda _: None)
        self._rooms.repository.delete(room_id)
        # The trails go last, because an erasure must find the room for as long as it is stored.
        for player in named(room):
            self._players.drop_room(player, room_id)

    def _set_origin(self, rematch: str, origin: str, linked: bool) -> None:
        def changed(old: Origins | None) -> Origins | None:
            before = set(old.rooms if old else ())
            after = before | {origin} if linked else before - {origin}
            return old if after == before else Origins(tuple(sorted(after))) if after else None

        self._origins.update(rematch, changed)


def _hour(key: str) -> int:
    return int(key.partition("-")[0])

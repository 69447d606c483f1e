"""Removes a player from everything that is stored."""

from tgbot.clubs.groups import Groups
from tgbot.clubs.standings import Archive
from tgbot.game import Stale
from tgbot.players import PlayerId, Players
from tgbot.rooms import Rooms
from tgbot.rooms.rules.upkeep import Erase


class Erasure:
    def __init__(self, players: Players, rooms: Rooms, groups: Groups, archive: Archive) -> None:
        self._players, self._rooms, self._groups, self._archive = players, rooms, groups, archive

    def erase(self, player: PlayerId) -> None:
        """Remove a player's id, name and statistics. Their seats in past games stay, without a name."""
        trail = self._players.trail(player)
        rooms = list(filter(None, map(self._rooms.repository.find, trail.rooms)))
        for room in rooms:
            if (
                room.kind != "practice"
                and (room.open or room.uncounted)
                and room.seat_once_of(player) is not None
            ):
                raise Stale("You are in an open game. Leave its lobby, or wait until it ends, and ask again.")
        for room in rooms:
            self._rooms.tell(room.id, Erase(player))
        # A room can have moved to another group since, with a chat that became a supergroup.
        for group in {*trail.groups, *(room.group for room in rooms)}:
            self._groups.take_off_list(group, player)
            self._archive.erase(group, player)
        self._groups.erase_own(player)
        self._players.erase(player)

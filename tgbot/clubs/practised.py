"""Each player's finished practice games. Their profile lists the latest until the rooms are deleted."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from tgbot.game import Role, Side
from tgbot.players import PlayerId, Players, Profile
from tgbot.rooms import Rooms
from tgbot.rooms.model import Finished, Practice, Room

# docs/practice.md states this limit.
LISTED = 20


class PractisedGame(NamedTuple):
    id: str
    ended_at: float
    chosen: Practice
    role: Role
    side: Side
    won: bool


class Practised:
    def __init__(self, players: Players, rooms: Rooms, wall: Callable[[], float]) -> None:
        self._players, self._rooms, self._wall = players, rooms, wall

    def note(self, room_id: str) -> None:
        """List a settled room if it is a finished practice game. Doing it twice changes nothing."""
        room = self._rooms.repository.find(room_id)
        if not (room and room.kind == "practice" and room.host and isinstance(room.phase, Finished)):
            return

        def listed(old: Profile) -> Profile:
            return replace(old, practised=tuple(dict.fromkeys((*old.practised, room_id)))[-LISTED:])

        self._players.change_unless_erased(room.host, listed)

    def of(self, player: PlayerId) -> list[PractisedGame]:
        """Newest first."""
        rooms = self._rooms.repository.scan(self._players.profile(player).practised)
        games = filter(None, (self._game(room, player) for room in rooms))
        return sorted(games, key=lambda game: game.ended_at, reverse=True)

    def choices_like(self, room_id: str, player: PlayerId) -> Practice:
        """The choices for a player's own practice game, to start from. Any other room gives the defaults."""
        room = self._rooms.repository.find(room_id)
        if room is None or (room.kind, room.host) != ("practice", player):
            return Practice()
        return replace(room.choices, guided=False, wait=True)

    def _game(self, room: Room, player: PlayerId) -> PractisedGame | None:
        game, seat = room.game, room.seat_once_of(player)
        if game is None or game.outcome is None or seat is None:
            return None
        # Rooms run by the uptime, so this is late by however long the server has been down since.
        ended_at = self._wall() - (self._rooms.now() - room.active_at)
        side = game.side(seat)
        return PractisedGame(
            room.id, ended_at, room.choices, game.roles[seat], side, side == game.outcome.winner
        )

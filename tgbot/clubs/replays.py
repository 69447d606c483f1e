"""Opens a practice game at one of a finished game's moves, in the same deal and seat."""

from dataclasses import replace

from tgbot.clubs.opening import Opening
from tgbot.game import Board, Illegal, State, answers_given, left_to
from tgbot.players import User
from tgbot.rooms import Rooms, Snapshot
from tgbot.rooms.model import Practice
from tgbot.rooms.rules.replaying import StartFrom
from tgbot.storage.locks import KeyLocks


class Replays:
    def __init__(self, rooms: Rooms, opening: Opening) -> None:
        self._rooms, self._opening, self._opening_for = rooms, opening, KeyLocks()

    def open(
        self, user: User, language: str, board: Board, event: int, seat: int, may_end_other: bool = True
    ) -> Snapshot | None:
        """Asking again gives the same room until its move has been made.

        It takes the place of the user's running practice game, or else gives None unless it `may_end_other`.
        """
        if event not in range(len(board.events)) or seat not in answers_given(board, event):
            raise Illegal("That is not one of your options.")
        position, lock = left_to(seat, board, event), self._opening_for.of("replays", user.id)
        with lock.mutex:
            running = self._opening.running_practice(user.id)
            if running and running.viewer(user.id).seat == seat and self._stands_at(running, position):
                return running
            if running and not may_end_other:
                return None
            chosen = Practice(board.players, board.rules, position.roles[seat], "expert")
            return self._opening.practice(user, language, chosen, start=StartFrom(position, seat))

    def _stands_at(self, running: Snapshot, position: State) -> bool:
        """More may have been said since."""
        room = self._rooms.repository.find(running.id)
        return bool(room and room.game and replace(room.game, statements=position.statements) == position)

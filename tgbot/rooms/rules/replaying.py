"""Starts a practice game from a position of a finished game."""

from dataclasses import dataclass, replace

from tgbot.game import State
from tgbot.rooms.commands import Command, Context
from tgbot.rooms.log import Happened
from tgbot.rooms.model import Room
from tgbot.rooms.rules import moves


@dataclass(frozen=True)
class StartFrom(Command):
    """For a lobby of one person and computers. The person gets `seat`."""

    position: State
    seat: int

    def apply(self, room: Room, ctx: Context) -> Room:
        person, *seats = room.seats
        seats.insert(self.seat, person)
        room = replace(room, seats=tuple(seats)).logging(Happened("started"))
        return moves.advance(room, self.position, ctx.now).logging(Happened("replayed"))

"""A group's waiting list, and who has a seat when more want one than there are.

Everyone has a streak: the games that they have played in a row, or below zero, those that they have waited
through. There is one rule. Whoever has waited through a game takes the seat of the person with the highest
streak, if that is higher than their own. Anyone else waits for a seat that no person has.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tgbot.game import MAX_PLAYERS, Stale, TooMany
from tgbot.players import PlayerId
from tgbot.rooms.commands import Command, Context
from tgbot.rooms.log import SeatPassed
from tgbot.rooms.model import Lobby, Room, Seat, Waiter

MAX_WAITING = 20


def enlisted(room: Room, waiter: Waiter) -> Room:
    """Someone who is on the list already keeps their place."""
    if room.waiter(waiter.person.id) is None and len(room.waiting) >= MAX_WAITING:
        raise TooMany("The list for the next game is full: it holds {limit}.", limit=MAX_WAITING)
    return listing(room, [waiter])


def listing(room: Room, waiters: Iterable[Waiter]) -> Room:
    """The list is in the order of streaks, and of arrival among equals."""
    by_player = {waiter.person.id: waiter for waiter in (*room.waiting, *waiters)}
    return replace(room, waiting=tuple(sorted(by_player.values(), key=lambda waiter: waiter.streak)))


def seat_the_waiting(room: Room, now: float) -> Room:
    """Give the seats that the rule allows to those who have asked for one in this lobby."""
    while isinstance(room.phase, Lobby) and (first := next((w for w in room.waiting if w.asked), None)):
        if (after := seated(room, first, now)) is None:
            break
        room = after if after.log != room.log else after.logging(SeatPassed("seated", (first.person,)))
    return room


def seated(room: Room, waiter: Waiter, now: float) -> Room | None:
    """The lobby with a seat for this person, or None if they must wait."""
    if len(room.seats) >= MAX_PLAYERS:
        # Among equals, the last to have come makes way.
        last = max(reversed(room.seats), key=lambda seat: (seat.computer, seat.streak))
        if not (last.computer or waiter.streak < min(0, last.streak)):
            return None
        leaver = room.labelled(room.seats.index(last))
        room = room.without_seat(last)
        if not last.computer:
            room = listing(room, [Waiter(last.owner, now, last.streak)])
            room = room.logging(SeatPassed("made_way", (leaver, waiter.person)))
    waiting = tuple(other for other in room.waiting if other.person.id != waiter.person.id)
    seat = Seat(room.new_seat_key, waiter.person, streak=waiter.streak)
    return replace(room, seats=(*room.seats, seat), waiting=waiting)


def at_the_deal(room: Room) -> Room:
    """Whoever has let a free seat go by, or a second call, has gone home, and comes off the list."""
    silent = (waiter for waiter in room.waiting if not waiter.asked)
    return room.without_waiters(*(each.person.id for each in silent if room.has_space or each.streak < -1))


@dataclass(frozen=True)
class Enlist(Command):
    """Someone who asked to be called goes on a running game's list."""

    waiter: Waiter

    def apply(self, room: Room, ctx: Context) -> Room:
        player = self.waiter.person.id
        known = room.waiter(player) or room.seat_of(player) is not None or player in room.removed
        return room if known or not room.open else enlisted(room, self.waiter)


@dataclass(frozen=True)
class TakeOffList(Command):
    player: PlayerId

    def apply(self, room: Room, ctx: Context) -> Room:
        return room.without_waiters(self.player)


class StopWaiting(Command):
    def apply(self, room: Room, ctx: Context) -> Room:
        if room.waiter(ctx.by.id) is None:
            raise Stale("You are not on the waiting list.")
        return room.without_waiters(ctx.by.id)

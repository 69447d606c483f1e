"""A seat goes to another device with the host's approval: after a phone has died, or to a late guest.

A new guest name costs nothing, so no check can tell whether the asker has seen another role. The host
vouches for them instead, in front of the whole table. If the host's own phone has died, another player
becomes host by the usual poll, and approves.
"""

from dataclasses import dataclass, replace

from tgbot.game import Forbidden, Illegal, Stale
from tgbot.players import Person, PlayerId
from tgbot.rooms.commands import (
    Command,
    Context,
    count_request,
    require_host,
    require_may_join,
    require_open,
    require_own_name,
    require_table,
)
from tgbot.rooms.log import SeatMoved, SeatTaken
from tgbot.rooms.model import Room, SeatRequest
from tgbot.rooms.rules import presence

# A new request pushes the oldest out, so that a stranger can't block the way by filling the list.
MAX_WAITING = 5
# Requests that were turned down stay for a while, so that their askers can be told.
MAX_KEPT = 20
_NUMBERS = range(1000, 10_000)


@dataclass(frozen=True)
class AskForSeat(Command):
    """A guest with no name says that they are the seat's own player, and gets the name with the seat."""

    key: int

    def apply(self, room: Room, ctx: Context) -> Room:
        require_open(room)
        require_table(room)
        index = seat_for_asking(room, self.key)
        if any(seat.owner.id == ctx.by.id for seat in room.seats):
            raise Stale("You have a seat.")
        require_may_join(room, ctx)
        presence.require_no_other_role(room, ctx.by, index)
        if not room.seats[index].owner.name or not room.seats[index].is_named_as(ctx.by):
            require_own_name(room, ctx, replacing=room.seats[index])
        mine = request_of(room, ctx.by.id)
        if mine and mine.waiting and mine.seat == self.key:
            return room
        taken = {request.number for request in room.seat_requests}
        new = SeatRequest(ctx.rng.choice([n for n in _NUMBERS if n not in taken]), self.key, ctx.by)
        requests = (*(other for other in room.seat_requests if other is not mine), new)[-MAX_KEPT:]
        room = replace(count_request(room, ctx).remembering(ctx.by.id), seat_requests=requests)
        return room.turning_down(*[request for request in requests if request.waiting][:-MAX_WAITING])


@dataclass(frozen=True)
class ApproveSeat(Command):
    number: int

    def apply(self, room: Room, ctx: Context) -> Room:
        request = _waiting(room, self.number)
        # A group's admin may do much in the host's place, but not this: it shows a role to someone new.
        require_host(room, replace(ctx, admin=False))
        index = seat_for_asking(room, request.seat)
        seat = room.seats[index]
        # A change of phones shows the table nothing, so a dead one needn't cost its player a card or a shot.
        if not (seat.shown_here and seat.is_named_as(request.asker)):
            presence.require_no_secret_step(room)
        host, old = room.labelled(room.seat_once_of(room.host) or 0), room.labelled(index)
        moved = presence.hand_over(
            room, index, Person(request.asker.id, request.asker.name or seat.owner.name)
        )
        new = moved.labelled(index)
        moved = replace(moved, host=new.id if room.host == old.id else room.host)
        moved = moved.logging(SeatMoved(request.seat, (host, new, old)))
        # Under the same name it is the same player, so the history of the seat stays theirs.
        if room.game and new.name != old.name:
            return moved.logging(SeatTaken(index, (new, old), len(room.game.statements)))
        return moved


@dataclass(frozen=True)
class DeclineSeat(Command):
    """The host may, and so may the seat's owner, whose phone is clearly alive. The asker withdraws it."""

    number: int

    def apply(self, room: Room, ctx: Context) -> Room:
        request = _waiting(room, self.number)
        if ctx.by.id == request.asker.id:
            return replace(room, seat_requests=tuple(r for r in room.seat_requests if r is not request))
        if room.seat_of(ctx.by.id) != seat_for_asking(room, request.seat):
            require_host(room, ctx)
        return room.turning_down(request)


def drop_void(room: Room, now: float) -> Room:
    """A request goes when its room closes, its seat or that name goes, or its asker is seated or kept out."""
    if not room.seat_requests:
        return room
    kept = tuple(
        request
        for request in room.seat_requests
        if room.open
        and (index := room.seat_keyed(request.seat)) is not None
        and room.seat_once_of(request.asker.id) in (None, index)
        and room.seats[index].owner.id != request.asker.id
        and (request.asker.name or room.seats[index].owner.name)
        and request.asker.id not in room.removed
    )
    return replace(room, seat_requests=kept)


def seat_for_asking(room: Room, key: int) -> int:
    index = room.seat_keyed(key)
    if index is None:
        raise Illegal("There is no such seat.")
    if room.seats[index].computer:
        raise Forbidden("That seat is a computer player's.")
    return index


def request_of(room: Room, player: PlayerId | None) -> SeatRequest | None:
    return next((request for request in room.seat_requests if request.asker.id == player), None)


def displaced(room: Room) -> dict[PlayerId, int]:
    """Those whose seat the host has moved to another device, each with that seat's key."""
    # Whoever asks for a seat is listed in `leavers`, so most rooms need no look through their log.
    moves = [entry for entry in room.log if isinstance(entry, SeatMoved)] if room.leavers else []
    moved = {old: move.key for move in moves if (old := move.people[-1].id)}
    return {old: key for old, key in moved.items() if all(seat.owner.id != old for seat in room.seats)}


def _waiting(room: Room, number: int) -> SeatRequest:
    require_open(room)
    for request in room.seat_requests:
        if request.number == number and request.waiting:
            return request
    raise Stale("That request has already been answered or withdrawn.")

"""Whether each seat is here, away or vacant, and how it changes hands.

There is one rule of secrecy. What the table sees of presence is frozen during a secret step, because it
would otherwise show whose card is in, or who takes the shot.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from tgbot.game import Forbidden, Illegal, Stale
from tgbot.players import Person, PlayerId, is_guest
from tgbot.rooms.commands import (
    Command,
    Context,
    count_request,
    require_lobby,
    require_may_join,
    require_open,
    require_playing,
    require_seat,
)
from tgbot.rooms.log import PresenceChange, PresenceChanged, SeatTaken
from tgbot.rooms.model import HERE, Lobby, Playing, Presence, Room, Seat

# An away seat is kept for its owner for this many seconds.
KEPT_FOR = 300


class Arrive(Command):
    """This does nothing itself, because every command shows that its sender is here."""

    def apply(self, room: Room, ctx: Context) -> Room:
        return room


@dataclass(frozen=True)
class Leave(Command):
    """`lobby_only` is for the lobby's button, so that a late tap on it can't cost a seat in the game."""

    lobby_only: bool = False

    def apply(self, room: Room, ctx: Context) -> Room:
        if room.open and room.waiter(ctx.by.id):
            return room.without_waiters(ctx.by.id)
        (require_lobby if self.lobby_only else require_open)(room)
        seat = require_seat(room, ctx)
        return _vacate(count_request(room, ctx) if room.game else room, seat, left_group=False)


@dataclass(frozen=True)
class LeftGroup(Command):
    player: PlayerId

    def apply(self, room: Room, ctx: Context) -> Room:
        owned = (index for index, seat in enumerate(room.seats) if seat.owner.id == self.player)
        index = next(owned, None)
        return room if index is None else _vacate(room, index, left_group=True)


@dataclass(frozen=True)
class TakeSeat(Command):
    index: int

    def apply(self, room: Room, ctx: Context) -> Room:
        require_playing(room)
        index = self.index
        if not ctx.by.id or not 0 <= index < len(room.seats):
            raise Illegal("There is no such seat.")
        seat = room.seats[index]
        own = seat.owner.id == ctx.by.id
        if not own or seat.presence.left_group or seat.presence.removed:
            require_may_join(room, ctx)
        if own:
            return room if seat.here else set_presence(room.without_waiters(ctx.by.id), [index], HERE)
        if is_guest(ctx.by.id):
            raise Forbidden("A guest needs the host's approval to take a seat after the deal.")
        require_no_other_role(room, ctx.by, index)
        # This comes first, so that the next refusal can't show hidden presence.
        require_no_secret_step(room)
        if not seat.presence.free:
            raise Stale("That seat isn't free: its player is here.")
        taken = hand_over(room.without_waiters(ctx.by.id), index, ctx.by)
        people = taken.labelled(index), room.labelled(index)
        return taken.logging(SeatTaken(index, people, len(require_playing(room).game.statements)))


class ComeBack(Command):
    """Take the seat that one has held."""

    def apply(self, room: Room, ctx: Context) -> Room:
        require_playing(room)
        index = room.seat_once_of(ctx.by.id)
        return TakeSeat(require_seat(room, ctx) if index is None else index).apply(room, ctx)


def require_no_other_role(room: Room, person: Person, index: int) -> None:
    if room.seat_once_of(person.id) not in (None, index):
        raise Forbidden("You have seen another seat's role in this game, so you can't take this one.")


def require_no_secret_step(room: Room) -> None:
    if isinstance(room.phase, Playing) and room.phase.secret and room.phase.paused != "nobody_here":
        raise Stale("A seat can't change hands during a secret step. Try again when it is over.")


def hand_over(room: Room, index: int, person: Person) -> Room:
    """Give a seat a new owner. Everyone else who had asked for it is turned down."""
    seat, playing = room.seats[index], room.phase
    room = room.turning_down(*(request for request in room.seat_requests if request.seat == seat.key))
    if not isinstance(playing, Playing):
        return room.remembering(seat.owner.id).with_seat(index, Seat(seat.key, person))
    drafts = tuple(draft for draft in playing.drafts if draft[0] != index)
    room = replace(room, phase=replace(playing, drafts=drafts))
    return room.with_seat(index, Seat(seat.key, person, former=tuple(dict.fromkeys(seat.owners))))


def arrive(room: Room, index: int, ctx: Context, anonymous: bool) -> Room:
    """A seat's holder has done something, so they are here."""
    seat = room.seats[index]
    if room.polls and ctx.by.id == room.host:
        room = replace(room, polls=tuple(replace(poll, host_acted=True) for poll in room.polls))
    if anonymous:
        return room
    if isinstance(room.phase, Lobby) and seat.owner != ctx.by and not is_guest(ctx.by.id):
        # A new name shows until the deal. After it, two players could swap names to confuse the others.
        room = room.with_seat(index, replace(seat, owner=ctx.by))
    return room if seat.here else set_presence(room, [index], HERE)


def set_presence(room: Room, seats: Sequence[int], presence: Presence) -> Room:
    for index in seats:
        room = room.with_seat(index, replace(room.seats[index], presence=presence))
    return room if isinstance(room.phase, Playing) and room.phase.secret else show(room, seats)


def show(room: Room, seats: Iterable[int]) -> Room:
    """Let the table see how these seats really stand, and log those that changed."""
    changes: dict[PresenceChange, list[int]] = {}
    for index in seats:
        seat = room.seats[index]
        if seat.shown != seat.presence:
            room = room.with_seat(index, replace(seat, shown=seat.presence))
            if seat.shown.state != seat.presence.state and room.open:
                changes.setdefault(_change_to(seat.presence), []).append(index)
    entries = [PresenceChanged(change, tuple(changed)) for change, changed in changes.items()]
    return room.logging(*entries) if entries else room


def _change_to(presence: Presence) -> PresenceChange:
    if presence.state == "vacant":
        return "removed" if presence.removed else "left" if presence.left_group else "resigned"
    return "away" if presence.state == "away" else "returned"


def _vacate(room: Room, index: int, left_group: bool) -> Room:
    if isinstance(room.phase, Lobby):
        return room.without_seat(room.seats[index])
    return set_presence(room, [index], Presence("vacant", left_group=left_group))

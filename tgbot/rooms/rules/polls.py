"""The table's polls: to move on without someone, to change the host, and to cancel the game."""

from dataclasses import dataclass, replace

from tgbot.game import Forbidden, Stale, open_step
from tgbot.rooms.commands import (
    Command,
    Context,
    count_request,
    require_open,
    require_playing,
    require_seat,
)
from tgbot.rooms.log import HostNews, PollKind, PollLapsed
from tgbot.rooms.model import Lobby, Poll, Room
from tgbot.rooms.rules import clock, hosting

# After this many seconds a poll ends without its majority. A poll to cancel ends with the quest instead.
LASTS: dict[PollKind, int] = {"move_on": clock.DAY, "host": 90}


@dataclass(frozen=True)
class VoteToMoveOn(Command):
    anonymous = True
    prompt: str

    def apply(self, room: Room, ctx: Context) -> Room:
        playing = require_playing(room)
        open_step(playing.game, self.prompt)
        if not (room.poll("move_on") or clock.may_move_on(playing)):
            raise Stale("It's too early to move on: wait for the reminder, or for the timer to run out.")
        return _vote(room, "move_on", ctx)


class VoteToCancel(Command):
    """A lobby needs no poll: its host or an admin cancels it."""

    anonymous = True

    def apply(self, room: Room, ctx: Context) -> Room:
        require_open(room)
        if not isinstance(room.phase, Lobby):
            # An admin who has had a seat could otherwise cancel a game that they are losing.
            admin = ctx.admin and room.seat_once_of(ctx.by.id) is None
            return _vote(room, "cancel", replace(ctx, admin=admin))
        if ctx.by.id != room.host and not ctx.admin:
            raise Forbidden("Only the host or a group admin can cancel the lobby.")
        return hosting.close(room, "host" if ctx.by.id == room.host else "admin", ctx.now)


class AskToHost(Command):
    def apply(self, room: Room, ctx: Context) -> Room:
        require_open(room)
        player, seat, poll = ctx.by.id, require_seat(room, ctx), room.poll("host")
        if player == room.host:
            raise Stale("You are the host already.")
        if poll and poll.candidate != player:
            raise Stale("Someone has already asked to take over.")
        people = room.labelled(seat), room.labelled(room.seat_once_of(room.host) or 0)
        room = _vote(room, "host", ctx)
        return room.logging(HostNews("host_asked", people)) if room.poll("host") and not poll else room


class VoteForHost(Command):
    anonymous = True

    def apply(self, room: Room, ctx: Context) -> Room:
        if not room.poll("host"):
            raise Stale("That has expired: the game has moved on.")
        return _vote(room, "host", ctx)


@dataclass(frozen=True)
class Withdraw(Command):
    """Take back one's vote."""

    anonymous = True
    kind: PollKind

    def apply(self, room: Room, ctx: Context) -> Room:
        require_open(room)
        require_seat(room, ctx)
        if (poll := room.poll(self.kind)) is None:
            return room
        return _with(room, replace(poll, votes=tuple(vote for vote in poll.votes if vote != ctx.by.id)))


def needed(room: Room, kind: PollKind, opener: int | None = None) -> int:
    """The votes that a poll needs if it opens now: half of the people here to move on, or else more."""
    here = sum(seat.shown_here or index == opener for index, seat in enumerate(room.seats))
    return max(1, (here + 1) // 2) if kind == "move_on" else here // 2 + 1


def votes(room: Room, poll: Poll) -> int:
    """A seat has one vote, however many people have held it."""
    return len({room.seat_once_of(player) if room.game else player for player in poll.votes})


def expire(room: Room, ctx: Context, poll: Poll) -> Room:
    """A poll's time is up. It carries anyway, unless the host has answered or the candidate withdrawn."""
    opposed = poll.candidate and (poll.host_acted or poll.candidate not in poll.votes)
    return _lapse(room, poll) if opposed else _carry(room, poll, ctx)


def drop_abandoned(room: Room, now: float) -> Room:
    """A poll lapses when all its votes are taken back, or if it is for a host, when its candidate goes."""
    for poll in room.polls:
        if room.seat_of(poll.candidate) is None if poll.candidate else not (poll.votes or poll.carried):
            room = _lapse(room, poll)
    return room


def _vote(room: Room, kind: PollKind, ctx: Context) -> Room:
    """Cast a vote, opening the poll if need be. An admin decides it alone."""
    seat, open_poll = room.seat_of(ctx.by.id), room.poll(kind)
    opened_at, candidate = None if room.in_chat else ctx.now, ctx.by.id if kind == "host" else None
    poll = open_poll or Poll(kind, needed(room, kind, seat), opened_at, candidate=candidate)
    # A table's host can move a seat to another device, so an admin mustn't make themselves host in its game.
    if ctx.admin and not (kind == "host" and room.kind == "table" and room.game):
        return _carry(room, poll, ctx)
    if not room.seats[require_seat(room, ctx)].here and not open_poll:
        raise Stale("You were away, and are back now. Try that again.")
    poll = replace(poll, votes=tuple(dict.fromkeys(filter(None, (*poll.votes, ctx.by.id)))))
    if votes(room, poll) >= poll.needed:
        return _carry(room, poll, ctx)
    return _with(room if open_poll else count_request(room, ctx), poll)


def _carry(room: Room, poll: Poll, ctx: Context) -> Room:
    if poll.kind == "move_on":
        return _with(room, replace(poll, carried=True))
    room = _without(room, poll)
    if poll.kind == "host":
        return hosting.make_host(room, room.seat_of(poll.candidate) or 0)
    return hosting.close(room, "admin" if ctx.admin else "majority", ctx.now)


def _lapse(room: Room, poll: Poll) -> Room:
    return _without(room, poll).logging(PollLapsed(poll.kind))


def _without(room: Room, poll: Poll) -> Room:
    return replace(room, polls=tuple(other for other in room.polls if other.kind != poll.kind))


def _with(room: Room, poll: Poll) -> Room:
    return replace(room, polls=(*_without(room, poll).polls, poll))

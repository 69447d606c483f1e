"""Who the host is, the shared screen's link, and closing a room."""

from dataclasses import dataclass, replace

from tgbot.game import halt
from tgbot.rooms.commands import Command, Context, require_host, require_open
from tgbot.rooms.log import Closed, CloseReason, HostNews
from tgbot.rooms.model import Cancelled, Room


class StayHost(Command):
    """This does nothing itself, because anything that the host does answers a request to take over."""

    def apply(self, room: Room, ctx: Context) -> Room:
        require_open(room)
        require_host(room, ctx)
        return room


@dataclass(frozen=True)
class SwitchScreen(Command):
    on: bool

    def apply(self, room: Room, ctx: Context) -> Room:
        return replace(room, screen=(room.screen or f"{ctx.rng.getrandbits(96):024x}") if self.on else None)


class ShareScreen(SwitchScreen):
    """The same, as a person asks for it."""

    def apply(self, room: Room, ctx: Context) -> Room:
        require_host(room, ctx)
        return super().apply(room, ctx)


def make_host(room: Room, seat: int) -> Room:
    heir = room.labelled(seat)
    polls = tuple(poll for poll in room.polls if poll.candidate != heir.id)
    return replace(room, host=heir.id, polls=polls).logging(HostNews("host_changed", (heir,)))


def keep_a_host(room: Room, now: float) -> Room:
    """When the host has gone, make someone else host. A lobby with no people left closes."""
    if not room.open:
        return room
    people = [i for i, seat in enumerate(room.seats) if not seat.computer and seat.shown.state != "vacant"]
    if any(room.seats[index].owner.id == room.host for index in people):
        return room
    if not people:
        return room if room.game else close(room, "empty", now)
    return make_host(room, next((index for index in people if room.seats[index].shown_here), people[0]))


def close(room: Room, reason: CloseReason, now: float) -> Room:
    phase = Cancelled(reason, room.game and halt(room.game))
    return replace(room, phase=phase, polls=(), requests=(), active_at=now).logging(Closed(reason))

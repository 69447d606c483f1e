"""Who the host is, the shared screen's link, and ending a room early."""

from dataclasses import replace

from tgbot.game import Forbidden, Stale, halt
from tgbot.rooms.room import Call, Closing, Poll, Room, Takeover, require_host, require_open, seated

TAKEOVER_SECONDS = 90
# Once a request has been answered or dropped, nobody may ask again for this long.
TAKEOVER_REST = 300


def ask_to_host(room: Room, call: Call) -> Room:
    require_open(room)
    seat = seated(room, call)
    if call.person.id == room.host or (room.takeover and room.takeover.by == call.person.id):
        return room
    if room.takeover and room.takeover.by:
        raise Stale("Someone has already asked to take over.")
    if room.takeover and call.now < room.takeover.at + TAKEOVER_REST:
        raise Stale("Someone asked only a moment ago. Try again in a few minutes.")
    people = room.labelled(seat), room.labelled(room.seat_of(room.host) or 0)
    room = replace(room, takeover=Takeover(call.person.id, call.now))
    return room.noting("host_asked", people=people, value=str(int(call.now)))


def stay_host(room: Room, call: Call) -> Room:
    """Does nothing itself: anything that the host does answers a request to take over."""
    require_open(room)
    require_host(room, call)
    return room


def hand_host_to(room: Room, seat: int) -> Room:
    heir = room.labelled(seat)
    return replace(room, host=heir.id, takeover=None).noting("host_changed", people=(heir,))


def keep_hosted(room: Room, now: float) -> Room:
    """After seats change: pass on a departed host's part, and close a lobby that has no people left."""
    if room.takeover and room.takeover.by and room.seat_of(room.takeover.by) is None:
        room = replace(room, takeover=Takeover(None, now))
    if room.seat_of(room.host) is not None:
        return room
    people = [index for index, seat in enumerate(room.seats) if not seat.computer]
    if not people:
        return close(room, "empty", now)
    return hand_host_to(room, next((index for index in people if room.seats[index].present), people[0]))


def share_screen(room: Room, call: Call) -> Room:
    require_host(room, call)
    return room if room.screen else replace(room, screen=f"{call.rng.getrandbits(96):024x}")


def revoke_screen(room: Room, call: Call) -> Room:
    require_host(room, call)
    return replace(room, screen=None)


def cancel(room: Room, call: Call) -> Room:
    require_open(room)
    if room.game is None:
        if call.person.id != room.host and not call.admin:
            raise Forbidden("Only the host or a group admin can cancel the lobby.")
        return close(room, "host" if call.person.id == room.host else "admin", call.now)
    if call.admin and not room.had_seat(call.person.id):
        return close(room, "admin", call.now)
    mine = seated(room, call)
    if not room.seats[mine].counts_to_cancel:
        raise Forbidden("You were marked as away. Come back first, and then vote.")
    return replace(room, cancelling=tuple(sorted({*room.cancelling, mine})))


def carry_on(room: Room, call: Call) -> Room:
    """Take back a vote to cancel."""
    require_open(room)
    mine = seated(room, call)
    return replace(room, cancelling=tuple(seat for seat in room.cancelling if seat != mine))


def poll_to_cancel(room: Room) -> Poll:
    voters = [index for index, seat in enumerate(room.seats) if seat.counts_to_cancel]
    stayed = sum(not seat.computer and seat.absent not in ("left", "resigned") for seat in room.seats)
    return Poll(len({*room.cancelling} & {*voters}), max(len(voters) // 2 + 1, min(stayed, 2)))


def close(room: Room, why: Closing, now: float) -> Room:
    game = halt(room.game) if room.game else None
    room = replace(room, closed=why, game=game, wait=None, cancelling=(), takeover=None, active_at=now)
    return room.noting("closed", value=why)

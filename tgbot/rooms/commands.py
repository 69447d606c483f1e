"""What a command is, and the checks that commands share. Each command is in `rules`, beside its rule."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random
from typing import ClassVar

from tgbot.game import Forbidden, Illegal, Rules, Stale, State, TooMany
from tgbot.players import NOBODY, Person, is_guest
from tgbot.players.names import look_alike
from tgbot.rooms.model import Lobby, Playing, Room, Seat
from tgbot.rooms.refusals import NotHost

Deal = Callable[[Rules, int, Random], State]

# How often one person may open a poll, pause or give up their seat in one step. This bounds the log.
MAX_REQUESTS = 5


@dataclass(frozen=True, slots=True)
class Context:
    """All that a command may use besides the room. A command from the server itself is `by` nobody."""

    now: float
    rng: Random
    deal: Deal
    by: Person = NOBODY
    # Whether the door has proof that they are a member, or an admin, of the room's group.
    member: bool = False
    admin: bool = False


class Command:
    # The table sees only a count of anonymous commands, so these don't bring an away sender back.
    anonymous: ClassVar[bool] = False

    def apply(self, room: Room, ctx: Context) -> Room:
        """The room afterwards. It raises a `Refusal` if the command isn't allowed."""
        raise NotImplementedError


def require_seat(room: Room, ctx: Context) -> int:
    seat = room.seat_of(ctx.by.id)
    if seat is None:
        raise Forbidden("You don't have a seat in this game.")
    return seat


def require_host(room: Room, ctx: Context) -> None:
    """An admin passes too, so nothing that rests on this check may show its sender a secret."""
    # During a secret step, a host who has lost their seat is still shown as the host.
    is_host = ctx.by.id == room.host and (room.seat_of(ctx.by.id) is not None or not room.open)
    if not (is_host or ctx.admin):
        raise NotHost("Only the host can do that. If the host is away, a player can ask to take over.")


def require_open(room: Room) -> None:
    if not room.open:
        raise Stale("That has expired: this game is over.")


def require_lobby(room: Room) -> None:
    require_open(room)
    if not isinstance(room.phase, Lobby):
        raise Stale("That has expired: the game has started.")


def require_playing(room: Room) -> Playing:
    if not isinstance(room.phase, Playing):
        require_open(room)
        raise Stale("The game hasn't started yet.")
    return room.phase


def require_table(room: Room) -> None:
    if room.kind != "table":
        raise Forbidden("Guests can join only a table. This game is played in Telegram.")


def require_own_name(room: Room, ctx: Context, replacing: Seat | None = None) -> None:
    """A guest picks their name freely, so it mustn't pass for that of anyone else at the table."""
    if not is_guest(ctx.by.id):
        return
    if not ctx.by.name:
        raise Illegal("Type a name first.")
    for seat in room.seats:
        if seat is not replacing and look_alike(ctx.by.name, seat.owner.name):
            raise Illegal("“{name}” is already at this table. Choose another name.", name=seat.owner.name)


def require_may_join(room: Room, ctx: Context) -> None:
    if is_guest(ctx.by.id):
        require_table(room)
    if room.kind == "practice":
        raise Forbidden("This is someone's practice game.")
    if room.kind == "group" and not ctx.member:
        raise Forbidden("To get a seat, use the button in the group chat.")
    # A host can't keep an admin out of a lobby.
    if ctx.by.id in room.removed and (room.game or not ctx.admin):
        raise NotHost("The host or an admin removed you from this table.")


def count_request(room: Room, ctx: Context) -> Room:
    if room.requests.count(ctx.by.id) >= MAX_REQUESTS:
        raise TooMany("You have done that too often. Try again once the game has moved on.")
    return replace(room, requests=(*room.requests, ctx.by.id))

"""Commands that the server itself gives, to keep a room in step with what is stored around it."""

from dataclasses import dataclass, replace

from tgbot.players import NOBODY, Person, PlayerId
from tgbot.rooms.commands import Command, Context
from tgbot.rooms.log import Happened, WithPeople
from tgbot.rooms.model import Finished, Room
from tgbot.rooms.rules import clock, hosting


@dataclass(frozen=True)
class SetLanguage(Command):
    language: str

    def apply(self, room: Room, ctx: Context) -> Room:
        return replace(room, language=self.language) if room.open else room


@dataclass(frozen=True)
class MoveToGroup(Command):
    group: str

    def apply(self, room: Room, ctx: Context) -> Room:
        return replace(room, group=self.group)


@dataclass(frozen=True)
class LinkRematch(Command):
    """Point at the rematch in place of the `cancelled` one, unless another request got there first."""

    rematch: str
    cancelled: str | None = None

    def apply(self, room: Room, ctx: Context) -> Room:
        return replace(room, rematch=self.rematch) if room.rematch == self.cancelled else room


class Counted(Command):
    def apply(self, room: Room, ctx: Context) -> Room:
        return (
            replace(room, phase=Finished(room.phase.game, True)) if isinstance(room.phase, Finished) else room
        )


class ChatDone(Command):
    """The chat has been told the room's end."""

    def apply(self, room: Room, ctx: Context) -> Room:
        return room if room.open else replace(room, in_chat=False, muted=False)


class EndPractice(Command):
    def apply(self, room: Room, ctx: Context) -> Room:
        return hosting.close(room, "host", ctx.now) if room.open and room.kind == "practice" else room


@dataclass(frozen=True)
class Erase(Command):
    """Remove a player's id and name. Their seat stays, and their practice game ends without a word."""

    player: PlayerId

    def apply(self, room: Room, ctx: Context) -> Room:
        def unnamed(*people: Person) -> tuple[Person, ...]:
            return tuple(NOBODY if person.id == self.player else person for person in people)

        def without(players: tuple[PlayerId, ...]) -> tuple[PlayerId, ...]:
            return tuple(player for player in players if player != self.player)

        if room.kind == "practice":
            room = ChatDone().apply(EndPractice().apply(room, ctx), ctx)
        return replace(
            room,
            host=None if room.host == self.player else room.host,
            seats=tuple(replace(s, owner=unnamed(s.owner)[0], former=unnamed(*s.former)) for s in room.seats),
            log=tuple(
                replace(e, people=unnamed(*e.people)) if isinstance(e, WithPeople) else e for e in room.log
            ),
            polls=tuple(replace(poll, votes=without(poll.votes)) for poll in room.polls),
            requests=tuple(player for player in room.requests if player != self.player),
            removed=without(room.removed),
        )


def restored(room: Room, mark: str) -> Room:
    """A room on its way out of a backup. Its players may have seen it go further, so they are told why."""
    if room.settled:
        return room
    room = replace(room, restored=mark)
    return clock.wait_until_seen(room.logging(Happened("restored"))) if room.open else room

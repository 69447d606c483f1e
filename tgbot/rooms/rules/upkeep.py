"""Commands that the server itself gives, to keep a room in step with what is stored around it."""

from dataclasses import dataclass, replace

from tgbot.rooms.commands import Command, Context
from tgbot.rooms.log import Happened
from tgbot.rooms.model import Finished, Room, Scoring
from tgbot.rooms.rules import clock, hosting


@dataclass(frozen=True)
class SetLanguage(Command):
    language: str

    def apply(self, room: Room, ctx: Context) -> Room:
        return replace(room, language=self.language) if room.open else room


@dataclass(frozen=True)
class MoveToGroup(Command):
    group: str
    number: int

    def apply(self, room: Room, ctx: Context) -> Room:
        return replace(room, group=self.group, number=self.number, numbered=room.numbered or self.number > 1)


@dataclass(frozen=True)
class LinkRematch(Command):
    """Point at the rematch in place of the `cancelled` one, unless another request got there first."""

    rematch: str
    cancelled: str | None = None

    def apply(self, room: Room, ctx: Context) -> Room:
        return replace(room, rematch=self.rematch) if room.rematch == self.cancelled else room


@dataclass(frozen=True)
class SkipRematch(Command):
    """A rematch is being deleted, so the link leads on to its own rematch, if it had one."""

    deleted: str
    rematch: str | None

    def apply(self, room: Room, ctx: Context) -> Room:
        if room.rematch != self.deleted:
            return room
        # The shared screen may have been switched off in the deleted room, and must not come back.
        return replace(room, rematch=self.rematch, screen=room.screen if self.rematch else None)


class ShowNumber(Command):
    """Another table is opening beside this one."""

    def apply(self, room: Room, ctx: Context) -> Room:
        return replace(room, numbered=True) if room.open else room


@dataclass(frozen=True)
class Counted(Command):
    scoring: Scoring | None = None

    def apply(self, room: Room, ctx: Context) -> Room:
        if not isinstance(room.phase, Finished):
            return room
        return replace(
            room, phase=replace(room.phase, counted=True, scoring=room.phase.scoring or self.scoring)
        )


class Voided(Command):
    def apply(self, room: Room, ctx: Context) -> Room:
        if not isinstance(room.phase, Finished):
            return room
        return replace(room, phase=replace(room.phase, scoring=Scoring("void")))


class ChatDone(Command):
    """The chat has been told the room's end."""

    def apply(self, room: Room, ctx: Context) -> Room:
        return room if room.open else replace(room, in_chat=False, muted=False)


class EndPractice(Command):
    def apply(self, room: Room, ctx: Context) -> Room:
        return hosting.close(room, "host", ctx.now) if room.open and room.kind == "practice" else room


def restored(room: Room, mark: str) -> Room:
    """A room on its way out of a backup. Its players may have seen it go further, so they are told why."""
    if room.settled:
        return room
    room = replace(room, restored=mark)
    return clock.wait_until_seen(room.logging(Happened("restored"))) if room.open else room

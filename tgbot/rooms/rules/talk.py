"""Table talk: people's statements, and the computer players' turns to speak."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from tgbot.game import Chose, Illegal, State, Statement, StatementKind, TooMany, check_statement, say, view
from tgbot.rooms.commands import Command, Context, require_playing, require_seat
from tgbot.rooms.log import Played
from tgbot.rooms.model import Begun, Playing, Room
from tgbot.rooms.rules.turns import Turn

# NumPy takes 12 MB, so it is loaded for the first computer player or debrief.
lazy from tgbot import ai

# A computer answers an accusation after this many seconds, whatever its role.
REPLY_AFTER = 2.0
# A statement's second tap must come within this many seconds of its first.
FINISH_WITHIN = 60.0


@dataclass(frozen=True)
class Say(Command):
    kind: StatementKind
    seat: int | None = None
    value: str | None = None

    def apply(self, room: Room, ctx: Context) -> Room:
        me, playing = require_seat(room, ctx), require_playing(room)
        game = say(playing.game, Statement(me, self.kind, self.seat, self.value))
        reply_at = playing.reply_at or _reply_at(
            room, game.statements[len(playing.game.statements) :], ctx.now
        )
        return replace(room, phase=replace(playing, game=game, reply_at=reply_at))


@dataclass(frozen=True)
class Begin(Command):
    """A statement's first tap in a chat, which says what. It is private until `Finish` says of whom."""

    kind: StatementKind
    value: str | None = None

    def apply(self, room: Room, ctx: Context) -> Room:
        me = require_seat(room, ctx)
        begun = Begun(me, self.kind, self.value, ctx.now)
        check_statement(begun.about(me), require_playing(room).game.players)
        return _with_begun(room, begun)


class NothingBegun(Illegal):
    """A name was tapped with no statement to finish."""


@dataclass(frozen=True)
class Finish(Command):
    seat: int

    def apply(self, room: Room, ctx: Context) -> Room:
        me = require_seat(room, ctx)
        begun = next((each for each in require_playing(room).begun if each.by == me), None)
        if begun is None or ctx.now > begun.at + FINISH_WITHIN or begun.finished not in (None, self.seat):
            raise NothingBegun("To talk, first tap what to say, and then a name.")
        if begun.finished is not None:
            # This is the second half of a double tap, even if a step has ended in between.
            return room
        if begun.kind == "claim" and self.seat != me:
            raise Illegal("To claim that role, tap your own name.")
        said = begun.about(self.seat)
        room = Say(said.kind, said.seat, said.value).apply(room, ctx)
        return _with_begun(room, replace(begun, finished=self.seat))


def _with_begun(room: Room, begun: Begun) -> Room:
    playing = require_playing(room)
    others = tuple(each for each in playing.begun if each.by != begun.by)
    return replace(room, phase=replace(playing, begun=(*others, begun)))


def turns(room: Room, playing: Playing) -> Iterator[tuple[float, Turn]]:
    """Computers speak as soon as a step opens, so that their words go out with its board."""
    # In the guided game they follow a script, which their opinions would contradict.
    if playing.paused or room.choices.guided:
        return
    if not playing.remarked and (_computers(room) or _stand_ins(room)):
        yield playing.clock.opened_at, Turn("remarks", _think_of_remarks, _stay_silent)
    elif playing.reply_at is not None:
        yield playing.reply_at, Turn("replies", _think_of_replies, _stay_silent)


@dataclass(frozen=True)
class ComputersSay(Command):
    """They had `heard` so many statements when they thought of these."""

    heard: int
    statements: tuple[Statement, ...]

    def apply(self, room: Room, ctx: Context) -> Room:
        playing = require_playing(room)
        # Whoever has come back meanwhile speaks for themselves.
        allowed = (*_computers(room), *_stand_ins(room))
        game = _with_said(playing.game, (said for said in self.statements if said.by in allowed))
        reply_at = _reply_at(room, playing.game.statements[self.heard :], ctx.now)
        return replace(room, phase=replace(playing, game=game, remarked=True, reply_at=reply_at))


def _think_of_remarks(room: Room, rng: Random) -> ComputersSay:
    game = require_playing(room).game
    for seat in _stand_ins(room):
        game = _with_said(
            game, (replace(said, by_computer=True) for said in ai.report(view(game, seat), rng))
        )
    seats = _computers(room)
    for seat in rng.sample(seats, len(seats)):
        game = _with_said(game, ai.remarks(view(game, seat, people=room.people), rng))
    # Those who were accused after their turn answer now, to save the room a second write.
    return _as_command(room, _replied(game, seats, rng))


def _think_of_replies(room: Room, rng: Random) -> ComputersSay:
    return _as_command(room, _replied(require_playing(room).game, _computers(room), rng))


def _stay_silent(room: Room, rng: Random) -> ComputersSay:
    return _as_command(room, require_playing(room).game)


def _as_command(room: Room, after: State) -> ComputersSay:
    heard = len(require_playing(room).game.statements)
    return ComputersSay(heard, after.statements[heard:])


def _replied(game: State, seats: Sequence[int], rng: Random) -> State:
    board = view(game, None).board
    return _with_said(game, (said for seat in seats for said in ai.defence(board, seat, rng)))


def _with_said(game: State, statements: Iterable[Statement]) -> State:
    for statement in statements:
        with suppress(TooMany):
            game = say(game, statement)
    return game


def _reply_at(room: Room, statements: Iterable[Statement], now: float) -> float | None:
    return now + REPLY_AFTER if any(said.accused in _computers(room) for said in statements) else None


def _computers(room: Room) -> list[int]:
    return [index for index, seat in enumerate(room.seats) if seat.computer]


def _stand_ins(room: Room) -> list[int]:
    """The absent people for whom the computer has just used the Lady.

    It reports that, because nobody else saw the answer. It says nothing else in a person's name.
    """
    events = require_playing(room).game.events
    for entry in reversed(room.log):
        match events[entry.event] if isinstance(entry, Played) else None:
            case None | Chose(seat=None):
                continue
            case Chose("lady") if isinstance(entry, Played):
                return [seat for seat in entry.by_computer if not room.seats[seat].shown_here]
        break
    return []

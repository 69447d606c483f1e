"""All that happens because time has passed. Every deadline is derived from the room, so none is stored."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from tgbot.rooms.commands import Command, Context, require_playing
from tgbot.rooms.model import Playing, Presence, Room
from tgbot.rooms.rules import clock, computer_moves, hosting, polls, presence, talk
from tgbot.rooms.rules.clock import DAY, HOUR, MINUTE
from tgbot.rooms.rules.turns import Turn

REMIND_AFTER = 3 * MINUTE
REMIND_OF_SHOT_AFTER = 7 * MINUTE
IDLE_LOBBY = HOUR
ABANDONED = 14 * DAY
AT_ONCE = 0.0

# The seconds that a computer takes. They depend on the prompt and the table alone, never on a role.
PACE = 2.5
PACE_OF_TEAM = 4.0
SHOT_TALK = 60.0
SHOT_TALK_ALONE = 20.0

Effect = Callable[[Room, Context], Room] | Turn


class Deadline(NamedTuple):
    at: float
    effect: Effect


class Elapse(Command):
    """Carry out the earliest deadline, if it has come and needs no thinking."""

    def apply(self, room: Room, ctx: Context) -> Room:
        effect = _due(room, ctx.now)
        return room if effect is None or isinstance(effect, Turn) else effect(room, ctx)


@dataclass(frozen=True)
class TakeTurn(Command):
    """Apply what was thought out for a turn at a prompt, unless the room has since gone another way."""

    prompt: str
    turn: str
    command: Command

    def apply(self, room: Room, ctx: Context) -> Room:
        due = _due(room, ctx.now)
        if isinstance(due, Turn) and (require_playing(room).step.id, due.name) == (self.prompt, self.turn):
            return self.command.apply(room, ctx)
        return room


def first_deadline(room: Room) -> Deadline | None:
    deadlines = (Deadline(at, effect) for at, effect in _deadlines(room) if at is not None)
    return min(deadlines, key=lambda deadline: deadline.at, default=None)


def _due(room: Room, now: float) -> Effect | None:
    deadline = first_deadline(room)
    return deadline.effect if deadline and deadline.at <= now else None


def _deadlines(room: Room) -> Iterator[tuple[float | None, Effect]]:
    on_a_break = isinstance(room.phase, Playing) and room.phase.paused == "asked"
    for poll in room.polls:
        if poll.carried:
            yield AT_ONCE, computer_moves.turn("forced")
        elif (
            poll.kind in polls.LASTS
            and poll.opened_at is not None
            and not (on_a_break and poll.kind == "move_on")
        ):
            yield poll.opened_at + polls.LASTS[poll.kind], partial(polls.expire, poll=poll)
    if isinstance(room.phase, Playing):
        yield from _during_play(room, room.phase)
        yield room.active_at + ABANDONED, lambda room, ctx: hosting.close(room, "abandoned", ctx.now)
    elif room.open:
        yield room.active_at + IDLE_LOBBY, lambda room, ctx: hosting.close(room, "idle", ctx.now)
    elif room.in_chat:
        # A chat that still can't be told the ending is given up.
        yield room.active_at + ABANDONED, lambda room, ctx: replace(room, in_chat=False, muted=False)


def _during_play(room: Room, playing: Playing) -> Iterator[tuple[float | None, Effect]]:
    step_clock, limit = playing.clock, playing.clock.limit
    yield from talk.turns(room, playing)
    # Computers don't wait for the chat, so that a game can go on in the Mini App without it.
    if not playing.paused and computer_moves.awaited(room):
        yield (
            max(step_clock.opened_at + _pace(room, playing), playing.computer_waits_until),
            computer_moves.turn(),
        )
    for index, seat in enumerate(room.seats):
        if seat.presence.kept_until is not None:
            yield seat.presence.kept_until, partial(_free, index)
    usual = REMIND_OF_SHOT_AFTER if playing.step.secrecy == "covert" else REMIND_AFTER
    reminder = max(usual, (limit or 0) / 2)
    warning = limit and limit - _warning_seconds(limit)
    if not step_clock.reminded and (warning is None or reminder < warning):
        yield clock.time_at(step_clock, reminder), lambda room, ctx: clock.remind(room)
    if limit and step_clock.warning == "due":
        yield (
            clock.time_at(step_clock, warning),
            lambda room, ctx: clock.remind(room, _warning_seconds(limit)),
        )
    elif limit and step_clock.warning == "given":
        yield clock.time_at(step_clock, limit), lambda room, ctx: clock.check_chat(room)
    elif limit:
        yield clock.time_at(step_clock, limit), _time_out(room)


def _warning_seconds(limit: int) -> int:
    """How long before the time is up everyone is warned."""
    return 20 if limit <= 3 * MINUTE else MINUTE if limit < HOUR else 10 * MINUTE


def _pace(room: Room, playing: Playing) -> float:
    if playing.step.secrecy != "covert":
        return PACE_OF_TEAM if playing.step.kind == "team" else PACE
    return SHOT_TALK if sum(seat.shown_here for seat in room.seats) > 1 else SHOT_TALK_ALONE


def _free(index: int, room: Room, ctx: Context) -> Room:
    return presence.set_presence(room, [index], Presence("away"))


def _time_out(room: Room) -> Effect:
    """If fewer than half of the people would be left, the game pauses, so that it never plays itself."""
    people = [seat for seat in room.seats if not seat.computer and seat.shown.state != "vacant"]
    left = sum(seat.shown_here for seat in people) - len(clock.named_as_late(room))
    if 2 * left < len(people):
        return lambda room, ctx: clock.pause(room, "time_up")
    return computer_moves.turn("timed_out")

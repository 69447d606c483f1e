"""The open step's clock. It runs only while those who are awaited can know that they are."""

from dataclasses import dataclass, replace

from tgbot.game import Stale, Step
from tgbot.rooms.commands import (
    Command,
    Context,
    count_request,
    require_playing,
    require_seat,
)
from tgbot.rooms.log import Happened, Paused, PauseReason, Reminded
from tgbot.rooms.model import Clock, Lobby, Playing, Room
from tgbot.rooms.rules import presence

MINUTE, HOUR, DAY = 60, 3600, 86400
HELD_AFTER_DOWNTIME = 2 * MINUTE

# Timers under an hour allow this many times as long for the steps that people talk over.
_LONGER_FOR = {"team": 2, "shot": 3}


class AddMinute(Command):
    def apply(self, room: Room, ctx: Context) -> Room:
        seat, playing = require_seat(room, ctx), require_playing(room)
        clock = playing.clock
        if clock.limit is None or playing.paused == "time_up":
            raise Stale("No timer is running.")
        if seat in clock.extended_by:
            raise Stale("You have already added a minute to this step.")
        clock = replace(
            clock, limit=clock.limit + MINUTE, warning="due", extended_by=(*clock.extended_by, seat)
        )
        return _with(room, clock).logging(Happened("minute_added"))


class Pause(Command):
    def apply(self, room: Room, ctx: Context) -> Room:
        seat = require_seat(room, ctx)
        if require_playing(room).paused:
            raise Stale("The game is paused already.")
        return pause(count_request(room, ctx), "asked", seat)


class Resume(Command):
    """After the time has run out, the step gets its whole time again."""

    def apply(self, room: Room, ctx: Context) -> Room:
        require_seat(room, ctx)
        playing = require_playing(room)
        if not playing.paused:
            raise Stale("The game isn't paused.")
        if playing.paused == "time_up":
            room = _with(room, replace(playing.clock, used=0.0))
        return _resume(room, ctx.now)


@dataclass(frozen=True)
class ChatShowed(Command):
    """The room's chat has the board for this prompt, and the log up to this length."""

    prompt: str
    entries: int

    def apply(self, room: Room, ctx: Context) -> Room:
        polls = tuple(replace(poll, opened_at=poll.opened_at or ctx.now) for poll in room.polls)
        room, phase = replace(room, muted=False, polls=polls), room.phase
        if (
            isinstance(phase, Playing)
            and self.prompt == phase.step.id
            and self.entries >= (phase.clock.unseen or 0)
        ):
            return _with(room, replace(phase.clock, unseen=None))
        return room


@dataclass(frozen=True)
class ChatFailing(Command):
    """Our messages don't reach the room's chat. If it is `muted`, that will last until someone acts there."""

    muted: bool = False

    def apply(self, room: Room, ctx: Context) -> Room:
        if not room.in_chat:
            return room
        return _start_afresh(replace(room, muted=room.muted or self.muted), ctx.now)


class ServerBack(Command):
    """Taps that Telegram held while the server was down take a while to come in."""

    def apply(self, room: Room, ctx: Context) -> Room:
        phase, held_until = room.phase, ctx.now + HELD_AFTER_DOWNTIME
        if isinstance(phase, Playing):
            return _with(room, replace(_stopped(phase.clock, ctx.now), held_until=held_until))
        return replace(room, phase=Lobby(held_until)) if room.open else room


def for_step(room: Room, step: Step, now: float) -> Clock:
    """A new step's clock. It keeps the timer that is in force now, so a change can't hurry this step."""
    timer = room.setup.timer
    limit = timer and timer * (_LONGER_FOR.get(step.kind, 1) if timer < HOUR else 1)
    before = room.phase.clock if isinstance(room.phase, Playing) else room.phase
    held_until = before.held_until if isinstance(before, Clock | Lobby) else 0.0
    return Clock(now, timer, limit, unseen=len(room.log) if room.in_chat else None, held_until=held_until)


def keep_time(room: Room, now: float) -> Room:
    """After any change: pause while nobody is here, and start or stop the clock."""
    if not isinstance(room.phase, Playing):
        return room
    paused, anyone = room.phase.paused, any(seat.here for seat in room.seats)
    if not anyone and not paused:
        # The pause tells the table that everyone has gone, even in a secret step.
        room = pause(presence.show(room, range(len(room.seats))), "nobody_here")
    elif anyone and paused == "nobody_here":
        room = _resume(room, now)
    playing = require_playing(room)
    clock, runs = playing.clock, not playing.paused and playing.clock.unseen is None
    if runs == (clock.since is not None):
        return room
    return _with(room, replace(clock, since=max(now, clock.held_until)) if runs else _stopped(clock, now))


def time_at(clock: Clock, seconds: float | None) -> float | None:
    """When the clock will show `seconds`, or None while it stands still."""
    return None if clock.since is None or seconds is None else clock.since + max(0, seconds - clock.used)


def pause(room: Room, reason: PauseReason, *by: int) -> Room:
    return replace(room, phase=replace(require_playing(room), paused=reason)).logging(Paused(reason, by))


def remind(room: Room, seconds_left: int = 0) -> Room:
    """Call on everyone whom the table sees as awaited. With `seconds_left`, it is the timer's warning."""
    playing = require_playing(room)
    step, clock = playing.step, playing.clock
    awaited = {"named": playing.pending, "counted": step.seats, "covert": playing.game.seats}[step.secrecy]
    seats = tuple(seat for seat in awaited if room.seats[seat].shown_here)
    if seconds_left and clock.limit:
        # The clock is set to what the warning says, even if the warning is late.
        clock = replace(clock, warning="given", used=clock.limit - seconds_left, since=None)
    room = _with(room, replace(clock, reminded=True))
    return wait_until_seen(room.logging(Reminded(step.kind, seats, seconds_left or None)))


def check_chat(room: Room) -> Room:
    """The time is up. Nobody times out until the chat is seen to work, or they had no way to answer."""
    return wait_until_seen(_with(room, replace(require_playing(room).clock, warning="checked")))


def wait_until_seen(room: Room) -> Room:
    """Stop the clock until the chat has shown all that is in the log."""
    if room.in_chat and isinstance(room.phase, Playing):
        return _with(room, replace(room.phase.clock, unseen=len(room.log)))
    return room


def named_as_late(room: Room) -> tuple[int, ...]:
    """The people who have yet to answer, if the table may know who they are."""
    playing = require_playing(room)
    return () if playing.secret else tuple(seat for seat in playing.pending if room.seats[seat].here)


def may_move_on(playing: Playing) -> bool:
    """That is after the reminder, unless there is still time on a timer."""
    return playing.paused == "time_up" or (playing.clock.reminded and playing.clock.limit is None)


def _resume(room: Room, now: float) -> Room:
    playing = require_playing(room)
    # The log has no pause for reading one's role, so it gets no end of one.
    news = () if playing.paused == "reading" else (Happened("resumed"),)
    return _start_afresh(replace(room, phase=replace(playing, paused=None)).logging(*news), now)


def _start_afresh(room: Room, now: float) -> Room:
    """After a break, the polls get their whole time again, and the timer's warning is repeated."""
    room = replace(
        room, polls=tuple(replace(poll, opened_at=None if room.in_chat else now) for poll in room.polls)
    )
    if isinstance(room.phase, Playing):
        room = _with(room, replace(room.phase.clock, warning="due"))
    return wait_until_seen(room)


def _stopped(clock: Clock, now: float) -> Clock:
    return replace(
        clock, used=clock.used + (0 if clock.since is None else max(0, now - clock.since)), since=None
    )


def _with(room: Room, clock: Clock) -> Room:
    return replace(room, phase=replace(require_playing(room), clock=clock))

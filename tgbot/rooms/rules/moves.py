"""People's moves, and what the room does when a step ends."""

from dataclasses import dataclass, replace

from tgbot.game import (
    Forbidden,
    Illegal,
    Move,
    Option,
    QuestEnded,
    State,
    apply,
    check_choice,
    open_step,
    take_back,
    view,
)
from tgbot.rooms.commands import Command, Context, require_playing, require_seat
from tgbot.rooms.log import Happened, Played, PollLapsed, TimerChanged
from tgbot.rooms.model import Finished, Playing, Room
from tgbot.rooms.refusals import too_late
from tgbot.rooms.rules import clock, presence


@dataclass(frozen=True)
class Answer(Command):
    prompt: str
    choice: tuple[Option, ...]

    def apply(self, room: Room, ctx: Context) -> Room:
        move, playing = Move(require_seat(room, ctx), self.prompt, self.choice), require_playing(room)
        if move.seat in playing.by_computer:
            # While the vote is open, a person's own replaces the computer's. A card is final.
            if playing.secret:
                raise too_late()
            room = TakeBack(self.prompt).apply(room, ctx)
        return advance(room, apply(require_playing(room).game, move), ctx.now)


@dataclass(frozen=True)
class TakeBack(Command):
    prompt: str

    def apply(self, room: Room, ctx: Context) -> Room:
        seat, playing = require_seat(room, ctx), require_playing(room)
        by_computer = tuple(other for other in playing.by_computer if other != seat)
        game = take_back(playing.game, seat, self.prompt)
        return replace(room, phase=replace(playing, game=game, by_computer=by_computer))


@dataclass(frozen=True)
class Draft(Command):
    """Add a seat to one's private picks, or take it out again.

    Everyone whom the table sees as awaited may draft, so a draft of the shot tells nothing of its maker.
    """

    prompt: str
    pick: Option

    def apply(self, room: Room, ctx: Context) -> Room:
        seat, playing = require_seat(room, ctx), require_playing(room)
        open_step(playing.game, self.prompt)
        waiting = view(playing.game, None).board.waiting
        if waiting is None or seat not in waiting.awaited or waiting.needed > 1:
            raise Forbidden("This decision isn't yours to make.")
        check_choice((self.pick,), [option for option in waiting.options if isinstance(option, int)], 1)
        drafts = dict(playing.drafts)
        picks = drafts.get(seat, ())
        if waiting.pick == 1:
            picks = (self.pick,)
        elif self.pick in picks:
            picks = tuple(pick for pick in picks if pick != self.pick)
        elif len(picks) < waiting.pick:
            picks = (*picks, self.pick)
        else:
            raise Illegal("The team is full. Tap one of your picks to drop them first.")
        return replace(room, phase=replace(playing, drafts=tuple((drafts | {seat: picks}).items())))


@dataclass(frozen=True)
class Suggest(Command):
    """Say whom to shoot. Every seat may name any seat, and none is refused, so that no phone stands out.

    The shooter's legal pick is the shot. A computer that has the shot heeds only allies that it knows.
    """

    prompt: str
    choice: tuple[Option, ...]

    def apply(self, room: Room, ctx: Context) -> Room:
        seat, playing = require_seat(room, ctx), require_playing(room)
        step = open_step(playing.game, self.prompt)
        if step.secrecy != "covert":
            raise Forbidden("This decision isn't yours to make.")
        check_choice(self.choice, playing.game.seats, 1)
        if seat in step.seats and self.choice[0] in step.options:
            return Answer(self.prompt, self.choice).apply(room, ctx)
        others = tuple(each for each in playing.suggestions if each[0] != seat)
        return replace(room, phase=replace(playing, suggestions=(*others, (seat, int(self.choice[0])))))


def advance(room: Room, game: State, now: float) -> Room:
    """Take in the game's next position. If a step has ended, log its events and time the next one."""
    old = room.phase if isinstance(room.phase, Playing) else None
    if old and game.step and game.step.id == old.step.id:
        return replace(room, phase=replace(old, game=game))
    first = len(old.game.events) if old else 0
    quest_ended = any(isinstance(event, QuestEnded) for event in game.events[first:])
    lasts = {"move_on": False, "cancel": not quest_ended, "host": True}
    polls = tuple(poll for poll in room.polls if game.step and lasts[poll.kind])
    room = presence.show(room, range(len(room.seats)))
    # Whose card the computer played stays a secret, like the card itself.
    by_computer = old.by_computer if old and old.step.secrecy != "counted" else ()
    lapsed = [PollLapsed(poll.kind) for poll in room.polls if poll not in polls]
    played = [
        Played(event, by_computer if event == first else ()) for event in range(first, len(game.events))
    ]
    room = replace(room, log=(*room.log, *lapsed, *played), polls=polls, requests=())
    if game.step is None:
        return replace(room, phase=Finished(game, guesses=old.suggestions if old else ()), active_at=now)
    if old and old.clock.timer != room.setup.timer:
        room = room.logging(TimerChanged(room.setup.timer))
    if old and old.paused == "time_up":
        room = room.logging(Happened("resumed"))
    paused = old.paused if old and old.paused != "time_up" else None
    return replace(
        room, phase=Playing(game, clock.for_step(room, game.step, now), paused, old.begun if old else ())
    )

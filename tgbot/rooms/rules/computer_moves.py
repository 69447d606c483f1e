"""Moves that the computer makes: for its own seats, for those who have gone, and for those who are late."""

from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Literal

from tgbot.game import Chose, Move, Option, apply, view
from tgbot.rooms.commands import Command, Context, require_playing
from tgbot.rooms.log import Skipped
from tgbot.rooms.model import Playing, Presence, Room
from tgbot.rooms.rules import clock, guided, presence
from tgbot.rooms.rules.moves import advance
from tgbot.rooms.rules.turns import Turn

# NumPy takes 12 MB, so it is loaded for the first computer player or debrief.
lazy from tgbot import ai

# Why the table goes on without the people who are late.
type Skip = Literal["timed_out", "forced"]


def turn(skip: Skip | None = None) -> Turn:
    """The computer answers for the seats that it plays. With `skip`, it answers for everyone awaited."""
    return Turn(skip or "move", partial(_think, skip), partial(_answer_blindly, skip))


def awaited(room: Room, skip: Skip | None = None) -> list[int]:
    return [seat for seat in require_playing(room).pending if skip or not room.seats[seat].here]


@dataclass(frozen=True)
class ComputerAnswers(Command):
    """Whoever has answered or come back since these were chosen keeps their own say."""

    skip: Skip | None
    choices: dict[int, tuple[Option, ...]]

    def apply(self, room: Room, ctx: Context) -> Room:
        seats = awaited(room, self.skip)
        if not self.choices.keys() >= set(seats):
            # Someone has left or taken a vote back. The turn stays due, so the computer thinks again.
            return room
        if self.skip:
            room = _without_the_late(room, self.skip, ctx.now)
        for seat in seats:
            playing = require_playing(room)
            choice = _suggested(playing, seat) or self.choices[seat]
            if not room.seats[seat].computer:
                room = replace(room, phase=replace(playing, by_computer=(*playing.by_computer, seat)))
            room = advance(room, apply(playing.game, Move(seat, playing.step.id, choice)), ctx.now)
        return room


def _think(skip: Skip | None, room: Room, rng: Random) -> ComputerAnswers:
    """Each seat decides from its own view."""
    playing = require_playing(room)
    choices: dict[int, tuple[Option, ...]] = {}
    for seat in awaited(room, skip):
        mine = view(playing.game, seat, people=room.people)
        choice = guided.answer(mine) if room.choices.guided else ai.decide(mine, rng, room.choices.level)
        choices[seat] = choice
        # An illegal choice raises here, where the fallback can still take over.
        apply(playing.game, Move(seat, playing.step.id, choice))
    return ComputerAnswers(skip, choices)


def _answer_blindly(skip: Skip | None, room: Room, rng: Random) -> ComputerAnswers:
    """Any legal answer. A vote approves, because a rejection could end the game."""
    step = require_playing(room).step
    options = ("approve",) if step.kind == "vote" else step.options
    return ComputerAnswers(
        skip, {seat: tuple(rng.sample(options, step.pick)) for seat in awaited(room, skip)}
    )


def _without_the_late(room: Room, why: Skip, now: float) -> Room:
    """Those who are late become away, unless the table mustn't know who they are."""
    late = clock.named_as_late(room)
    polls = tuple(poll for poll in room.polls if not poll.carried)
    room = replace(room, polls=polls).logging(Skipped(why, late))
    return presence.set_presence(room, late, Presence("away", kept_until=now + presence.KEPT_FOR))


def _suggested(playing: Playing, seat: int) -> tuple[Option, ...]:
    if not playing.suggestions:
        return ()
    mine = view(playing.game, seat)
    # While the Lancelots have changed sides, any of the seats that it was shown may be Good.
    switches = sum(isinstance(event, Chose) and event.value == "switch" for event in mine.board.events)
    allies = mine.secret.knows if mine.secret and not switches % 2 else ()
    for ally, target in reversed(playing.suggestions):
        if ally in (seat, *allies) and target in playing.step.options:
            return (target,)
    return ()

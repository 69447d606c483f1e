"""Moves, by people and by the computer, and the private drafts that lead up to them."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import cast

from tgbot import ai
from tgbot.game import (
    Chose,
    Forbidden,
    Illegal,
    Move,
    Option,
    QuestEnded,
    Side,
    View,
    apply,
    check_choice,
    open_step,
    view,
)
from tgbot.rooms.room import Call, Room, Wait, require_playing, seated


def move(room: Room, call: Call, prompt: str, choice: tuple[Option, ...]) -> Room:
    seat = seated(room, call)
    require_playing(room)
    return _applied(room, Move(seat, prompt, choice))


def draft(room: Room, call: Call, prompt: str, option: Option) -> Room:
    """Add an option to the caller's private picks, or take it out again.

    Anyone awaited may draft among the public options, so a draft of the shot tells nothing of the drafter.
    """
    seat = seated(room, call)
    game, wait = require_playing(room)
    open_step(game, prompt)
    waiting = view(game, None).board.waiting
    assert waiting is not None
    if seat not in waiting.awaited or not waiting.needs_confirming:
        raise Forbidden("This decision isn't yours to make.")
    check_choice((option,), waiting.options, 1)
    drafts = dict(wait.drafts)
    picks = drafts.get(seat, ())
    if waiting.pick == 1:
        picks = (option,)
    elif option in picks:
        picks = tuple(pick for pick in picks if pick != option)
    elif len(picks) < waiting.pick:
        picks = (*picks, option)
    else:
        raise Illegal("The team is full. Tap one of your picks to drop them first.")
    return replace(room, wait=replace(wait, drafts=tuple((drafts | {seat: picks}).items())))


def suggest(room: Room, call: Call, prompt: str, choice: tuple[Option, ...]) -> Room:
    """Say whom to shoot. Every seat may name any seat, and none is refused, so that no phone stands out.

    The shooter's legal pick is the shot. A computer that has the shot heeds only allies that it knows.
    """
    seat = seated(room, call)
    game, wait = require_playing(room)
    if open_step(game, prompt).secrecy != "covert":
        raise Forbidden("This decision isn't yours to make.")
    check_choice(choice, game.seats, 1)
    if (mine := view(game, seat).prompt) and choice[0] in mine.options:
        return _applied(room, Move(seat, prompt, choice))
    others = tuple(each for each in wait.suggestions if each[0] != seat)
    return replace(room, wait=replace(wait, suggestions=(*others, (seat, int(choice[0])))))


def pending(room: Room) -> list[int]:
    """The seats that have yet to answer. For cards and the shot this is a secret."""
    if room.game is None or room.game.step is None:
        return []
    answered = dict(room.game.answers)
    return [seat for seat in room.game.step.seats if seat not in answered]


def play_for(room: Room, seats: Iterable[int], rng: Random) -> Room:
    """Answer the open prompt for each of `seats`, from that seat's own view."""
    claims = [(n.seats[0], n.seats[1], cast(Side, n.value)) for n in room.notices if n.kind == "claim"]
    for seat in seats:
        game, wait = require_playing(room)
        mine = view(game, seat)
        assert mine.prompt is not None
        choice = _suggested(mine, wait) or ai.decide(mine, rng, claims)
        room = _applied(room, Move(seat, mine.prompt.id, choice))
        if mine.prompt.kind in ("vote", "shot") and not room.seats[seat].computer:
            covered = (*room.seats[seat].covered, len(game.events))
            room = room.with_seat(seat, replace(room.seats[seat], covered=covered))
        if room.seats[seat].autopilot:
            room = room.with_seat(seat, replace(room.seats[seat], missed=room.seats[seat].missed + 1))
        if room.seats[seat].automatic:
            room = _with_remark(room, seat, mine.prompt.kind, rng)
    return room


def _suggested(mine: View, wait: Wait) -> tuple[Option, ...]:
    assert mine.prompt is not None
    assert mine.secret is not None
    # While the Lancelots have changed sides, any of the seats that it was shown may be Good.
    switches = sum(isinstance(event, Chose) and event.value == "switch" for event in mine.board.events)
    allies = () if switches % 2 else mine.secret.knows
    for ally, target in reversed(wait.suggestions):
        if ally in (mine.seat, *allies) and target in mine.prompt.options:
            return (target,)
    return ()


def _with_remark(room: Room, seat: int, kind: str, rng: Random) -> Room:
    """A computer can't talk, so it says a set line where a person would have to say something."""
    assert room.game is not None
    if kind == "team":
        return room.noting("pitch", (seat,), value=ai.pitch(view(room.game, None).board))
    if kind == "lady":
        examined = int(room.game.chosen(kind)[-1])
        return room.noting("claim", (seat, examined), value=ai.claim(view(room.game, seat), rng))
    return room


def _applied(room: Room, move: Move) -> Room:
    assert room.game is not None
    game = apply(room.game, move)
    if room.cancelling and any(isinstance(e, QuestEnded) for e in game.events[len(room.game.events) :]):
        # Votes to cancel lapse with each quest, so that old ones can't add up to a majority.
        room = replace(room, cancelling=())
    return replace(room, game=game)

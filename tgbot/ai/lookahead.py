"""Plays a finished game on from one of its steps, many times over, to see what a choice was worth."""

from collections.abc import Sequence
from random import Random

from tgbot.ai.strategy.play import decide
from tgbot.game import Board, Move, State, apply, rewind, view


def outlook(
    board: Board, events: int, options: Sequence[tuple[int, ...]], playouts: int, rng: Random
) -> list[int]:
    """For each option, how many of `playouts` games by expert computers Good won, in the true deal.

    The game is cut after `events` events, where a team or a vote was due. An option is the team, or the
    seats that approve.
    """
    position = rewind(board)[events]
    return [sum(_good_wins(_after(position, option), rng) for _ in range(playouts)) for option in options]


def _after(state: State, option: tuple[int, ...]) -> State:
    step = state.step
    assert step is not None
    for seat in step.seats:
        vote = ("approve" if seat in option else "reject",)
        state = apply(state, Move(seat, step.id, option if step.kind == "team" else vote))
    return state


def _good_wins(state: State, rng: Random) -> bool:
    while step := state.step:
        board = view(state, None).board
        for seat, seen in [(seat, view(state, seat, board)) for seat in step.seats]:
            state = apply(state, Move(seat, step.id, decide(seen, rng)))
    return state.outcome is not None and state.outcome.winner == "good"

"""The moves of a whole game, worked out beforehand so that choosing them is no part of what is timed."""

from collections.abc import Sequence
from random import Random

from tgbot.game import Move, Option, State, apply, fails_needed, start, view
from tgbot.rooms import Snapshot

NAMES = ("Arwyn", "Bedwyr", "Ceridwen", "Dilys", "Emrys", "Ffion", "Gwawr", "Hywel", "Idwal", "Jestyn")
REFERENCE_PLAYERS = 7


def script(state: State, rng: Random, brisk: bool = False) -> tuple[list[Move], State]:
    """The reference game, and its final position.

    Each quest's first team is rejected, the second and fourth quests fail, and the shot ends it.
    In a `brisk` game every team is approved and three quests fail.
    """
    moves = []
    while step := state.step:
        for seat in step.seats:
            moves.append(Move(seat, step.id, _choice(state, seat, rng, brisk)))
            state = apply(state, moves[-1])
    return moves, state


def dealt(room: Snapshot) -> State:
    """The opening position of a room, pieced together from what its players see."""
    board = room.table.board
    assert board is not None
    secrets = (room.view(room.player_at(seat)).secret for seat in range(board.players))
    return start(board.rules, [secret.role for secret in secrets if secret], board.first_leader)


def _choice(state: State, seat: int, rng: Random, brisk: bool) -> tuple[Option, ...]:
    step = state.step
    assert step is not None
    failing = brisk or state.quest % 2 == 0
    if step.kind == "vote":
        # Two vote against the tide, so that results have names on both sides.
        approving = (brisk or state.rejections > 0) != ((seat + state.leader) % state.players < 2)
        return ("approve" if approving else "reject",)
    if step.kind == "card":
        return ("fail" if failing and state.side(seat) == "evil" else "success",)
    if step.kind == "team":
        evil = [each for each in state.seats if state.side(each) == "evil"]
        planted: Sequence[int] = evil[: fails_needed(state.players, state.quest)] if failing else ()
        others = [each for each in state.seats if each not in planted]
        return (*planted, *rng.sample(others, step.pick - len(planted)))
    prompt = view(state, seat).prompt
    assert prompt is not None
    return (rng.choice(prompt.options),)

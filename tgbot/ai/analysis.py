"""Who looked Evil to the table, and who looked like Merlin to the shooter."""

from dataclasses import dataclass

from tgbot.ai.inference.beliefs import private_beliefs, public_beliefs
from tgbot.ai.inference.network import FITTED, Model
from tgbot.ai.inference.seat_sets import Floats, seats_in
from tgbot.ai.inference.timeline import Timeline, timeline
from tgbot.game import (
    Board,
    Learned,
    Reveal,
    Secret,
    Shot,
    sides_after,
    sightings,
)


@dataclass(frozen=True, slots=True)
class Analysis:
    """`evil` and `likeliest_evil` are a spectator's as the game stands; the guess is the shooter's."""

    evil: tuple[float, ...]
    likeliest_evil: tuple[int, ...]
    merlin_guess: int | None


def analyse(board: Board, model: Model = FITTED) -> Analysis:
    seen = timeline(board)
    table = public_beliefs(seen, model=model)
    was_shot = any(isinstance(event, Shot) for event in board.events)
    guess = int(shooters_suspects(board, seen, model).argmax()) if was_shot else None
    return Analysis(rounded(table.evil), seats_in(int(table.sets[table.chances.argmax()])), guess)


def shooters_suspects(board: Board, seen: Timeline, model: Model) -> Floats:
    """From what the shooter knew then, apart from flipped cards, which are erased when the game ends."""
    roles, shooter = reveal_of(board).roles, reveal_of(board).shooter
    learned = tuple(
        Learned(shooter, "lady", each.target, sides_after(board, each.events)[each.target], each.when.played)
        for each in seen.examinations
        if each.holder == shooter
    )
    secret = Secret(roles[shooter], (), "evil", True, learned, sightings(board.rules, roles, shooter))
    return private_beliefs(seen, shooter, secret, model=model).merlin


def reveal_of(board: Board) -> Reveal:
    if board.reveal is None:
        raise ValueError("only a finished game can be looked back on")
    return board.reveal


def rounded(chances: Floats) -> tuple[float, ...]:
    return tuple(chances.round(4).tolist())

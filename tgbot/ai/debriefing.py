"""Analyses a finished game from what the table knew and from what the shooter knew."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tgbot.ai.inference.beliefs import private_beliefs, public_beliefs
from tgbot.ai.inference.network import FITTED, Model
from tgbot.ai.inference.seat_sets import Floats, seats_in
from tgbot.ai.inference.timeline import Timeline, timeline
from tgbot.game import (
    Board,
    Learned,
    QuestEnded,
    Reveal,
    Secret,
    Shot,
    Voted,
    rewind,
    sides_after,
    sightings,
    view,
)


@dataclass(frozen=True, slots=True)
class Analysis:
    """`evil` and `likeliest_evil` are a spectator's after the last quest; the guess is the shooter's."""

    evil: tuple[float, ...]
    likeliest_evil: tuple[int, ...]
    merlin_guess: int | None


@dataclass(frozen=True, slots=True)
class DebriefPoint:
    """After the board's first `events` events: each seat's chance of being Evil as the table saw it, and
    the chance that the shooter put on the true Merlin."""

    events: int
    suspicion: tuple[float, ...]
    merlin: float


@dataclass(frozen=True, slots=True)
class Debrief:
    """`turning_point` is the index of the point that moved suspicion most, and `merlin_rank` is Merlin's
    place among the shooter's suspects at the end, from 1. If there was a shot, `guesses` has each seat but
    Merlin's, and the likeliest Merlin in that seat's own view."""

    points: tuple[DebriefPoint, ...]
    turning_point: int
    merlin_rank: int
    guesses: tuple[tuple[int, int], ...]


def analyse(board: Board, model: Model = FITTED) -> Analysis:
    seen = timeline(board)
    table = public_beliefs(seen, model=model)
    was_shot = any(isinstance(event, Shot) for event in board.events)
    guess = int(_shooters_suspects(board, seen, model).argmax()) if was_shot else None
    return Analysis(_rounded(table.evil), seats_in(int(table.sets[table.chances.argmax()])), guess)


def debrief(board: Board) -> Debrief:
    merlin = _reveal(board).roles.index("merlin")
    stops = [0, *(n for n, each in enumerate(board.events, 1) if isinstance(each, Voted | QuestEnded | Shot))]
    points = []
    for events in stops:
        seen = timeline(board, events)
        suspects = _shooters_suspects(board, seen, FITTED)
        exposure = round(float(suspects[merlin]), 4)
        points.append(DebriefPoint(events, _rounded(public_beliefs(seen).evil), exposure))
    swings = np.abs(np.diff([point.suspicion for point in points], axis=0)).sum(axis=1)
    merlin_rank = 1 + int((suspects > suspects[merlin] + 1e-9).sum())
    return Debrief(tuple(points), 1 + int(swings.argmax()), merlin_rank, tuple(_guesses(board, merlin)))


def _guesses(board: Board, merlin: int) -> Iterator[tuple[int, int]]:
    for shot in (index for index, event in enumerate(board.events) if isinstance(event, Shot)):
        position, seen = rewind(board)[shot], timeline(board, shot)
        for seat in position.seats:
            if seat != merlin and (secret := view(position, seat).secret):
                yield seat, int(private_beliefs(seen, seat, secret).merlin.argmax())


def _shooters_suspects(board: Board, seen: Timeline, model: Model) -> Floats:
    """From what the shooter knew then, apart from flipped cards, which are erased when the game ends."""
    roles, shooter = _reveal(board).roles, _reveal(board).shooter
    learned = tuple(
        Learned(shooter, "lady", each.target, sides_after(board, each.events)[each.target], each.when.played)
        for each in seen.examinations
        if each.holder == shooter
    )
    secret = Secret(roles[shooter], (), "evil", True, learned, sightings(board.rules, roles, shooter))
    return private_beliefs(seen, shooter, secret, model=model).merlin


def _reveal(board: Board) -> Reveal:
    if board.reveal is None:
        raise ValueError("only a finished game can be looked back on")
    return board.reveal


def _rounded(chances: Floats) -> tuple[float, ...]:
    return tuple(chances.round(4).tolist())

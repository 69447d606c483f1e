"""Analyses a finished game from what the table knew and from what the shooter knew."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tgbot.ai.analysis import reveal_of, rounded, shooters_suspects
from tgbot.ai.inference.beliefs import private_beliefs, public_beliefs
from tgbot.ai.inference.network import FITTED
from tgbot.ai.inference.timeline import timeline
from tgbot.game import (
    Board,
    QuestEnded,
    Shot,
    Voted,
    rewind,
    view,
)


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


def debrief(board: Board) -> Debrief:
    merlin = reveal_of(board).roles.index("merlin")
    stops = [0, *(n for n, each in enumerate(board.events, 1) if isinstance(each, Voted | QuestEnded | Shot))]
    points = []
    for events in stops:
        seen = timeline(board, events)
        suspects = shooters_suspects(board, seen, FITTED)
        exposure = round(float(suspects[merlin]), 4)
        points.append(DebriefPoint(events, rounded(public_beliefs(seen).evil), exposure))
    swings = np.abs(np.diff([point.suspicion for point in points], axis=0)).sum(axis=1)
    merlin_rank = 1 + int((suspects > suspects[merlin] + 1e-9).sum())
    return Debrief(tuple(points), 1 + int(swings.argmax()), merlin_rank, tuple(_guesses(board, merlin)))


def _guesses(board: Board, merlin: int) -> Iterator[tuple[int, int]]:
    for shot in (index for index, event in enumerate(board.events) if isinstance(event, Shot)):
        position, seen = rewind(board)[shot], timeline(board, shot)
        for seat in position.seats:
            if seat != merlin and (secret := view(position, seat).secret):
                yield seat, int(private_beliefs(seen, seat, secret).merlin.argmax())

"""The arrays that the trained player works on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tgbot.ai.inference.seat_sets import Ints, sets_of
from tgbot.game import EVIL_SEATS

# Single precision halves the time that training takes.
Numbers = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Named:
    """Arrays of one shape, stacked for a network and named for whoever reads the code."""

    names: tuple[str, ...]
    values: Numbers

    @classmethod
    def of(cls, shape: tuple[int, ...], arrays: Mapping[str, ArrayLike]) -> Named:
        values = np.empty((len(arrays), *shape), np.float32)
        for row, array in enumerate(arrays.values()):
            values[row] = array
        return cls(tuple(arrays), values)

    def __getitem__(self, name: str) -> Numbers:
        values: Numbers = self.values[self.names.index(name)]
        return values

    def take(self, columns: Ints) -> Named:
        return Named(self.names, self.values.take(columns, axis=-1))


def by_seat(masks: Ints, players: int) -> Numbers:
    """Each mask as 1 at its seats and 0 elsewhere, on a new last axis."""
    return _every_mask(players).take(masks, axis=0)


@cache
def _every_mask(players: int) -> Numbers:
    return (np.arange(1 << players)[:, None] >> np.arange(players) & 1).astype(np.float32)


def as_masks(seats: ArrayLike) -> Ints:
    """The reverse of `by_seat`."""
    flags = np.asarray(seats, np.float32)
    return np.asarray((flags @ np.exp2(np.arange(flags.shape[-1], dtype=np.float32))).astype(np.int16))


def sides(players: int) -> Ints:
    """Every set of seats that could be the Evil side."""
    return sets_of(players, EVIL_SEATS[players])


@cache
def is_evil(players: int) -> Numbers:
    """By seat and side, 1 where the seat is on that Evil side."""
    return by_seat(sides(players), players).T.copy()


def times(left: Numbers, right: Numbers) -> Numbers:
    """`left @ right` as one large product, which is much faster than a small one for each game."""
    return np.asarray((left.reshape(-1, left.shape[-1]) @ right).reshape(*left.shape[:-1], *right.shape[1:]))


def normalised(weights: Numbers) -> Numbers:
    chances: Numbers = weights / times(weights, np.ones((weights.shape[-1], 1), np.float32))
    return chances


def softmax(scores: Numbers) -> Numbers:
    """Chances along the first axis. The floor keeps them clear of the slow range next to zero."""
    odds: Numbers = np.exp(np.maximum(scores - scores.max(axis=0), -40))
    odds /= odds.sum(axis=0)
    return odds

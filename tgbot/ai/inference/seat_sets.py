"""Sets of seats as bit masks, so that NumPy can weigh thousands of them at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tgbot.game import EVIL_SEATS

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def mask(seats: Iterable[int]) -> int:
    return sum(1 << seat for seat in seats)


def seats_in(seats: int) -> tuple[int, ...]:
    return tuple(seat for seat in range(seats.bit_length()) if seats >> seat & 1)


def seat_of(single: Ints) -> Ints:
    """The seat in each mask of one seat."""
    seat: Ints = np.bitwise_count(single - 1)
    return seat


def members(sets: Ints, players: int) -> Floats:
    """A row for each set, with 1 at its seats."""
    return (sets[:, None] >> np.arange(players) & 1).astype(np.float64)


def overlap(these: Ints, those: Ints) -> Ints:
    """How many seats each of `these` shares with each of `those`."""
    shared: Ints = np.bitwise_count(these[:, None] & those)
    return shared


@cache
def sets_of(players: int, size: int) -> Ints:
    every = np.arange(1 << players, dtype=np.int16)
    sets: Ints = every[np.bitwise_count(every) == size]
    return sets


@dataclass(frozen=True, slots=True)
class Sets:
    masks: Ints
    members: Floats
    # This gives the index of each mask in `masks`.
    place: Ints


@cache
def small_sets(players: int) -> Sets:
    """Every set of seats that is no larger than Evil."""
    masks = np.concatenate([sets_of(players, size) for size in range(EVIL_SEATS[players] + 1)])
    place = np.zeros(1 << players, np.intp)
    place[masks] = np.arange(len(masks))
    return Sets(masks, members(masks, players), place)

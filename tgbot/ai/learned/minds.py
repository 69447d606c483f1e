"""The chance of each Evil side, as each seat sees it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tgbot.ai.inference.seat_sets import Ints
from tgbot.ai.learned.arrays import Numbers, as_masks, is_evil, normalised, sides, times
from tgbot.ai.learned.tables import Tables
from tgbot.game import SPECS, Role, Side

# The player tells these parts apart. Any other role plays the one whose knowledge is most like its own.
MERLIN, PERCIVAL, SERVANT, ALLIED, MORGANA, ALONE = range(6)


def part_of(role: Role, side: Side) -> int:
    spec = SPECS[role]
    if side == "good":
        return MERLIN if "evil" in spec.sees else PERCIVAL if "merlin" in spec.sees else SERVANT
    if "ally" not in spec.sees:
        return ALONE
    return MORGANA if "merlin" in spec.appears_as else ALLIED


@dataclass(frozen=True, slots=True)
class Knowledge:
    """What each seat knows for certain. All are indexed by game and seat first."""

    part: Ints
    # By side: how likely the cards, the checks and the seat's secrets make it.
    logic: Numbers
    # By seat: 1 where that seat may be Merlin.
    merlins: Numbers


class Belief:
    """By game, seat and side: the chance that the seat gives to that side."""

    def __init__(self, tables: Tables, weights: Numbers) -> None:
        self._tables, self.chances = tables, normalised(weights)

    @cached_property
    def evil(self) -> Numbers:
        """By game, seat and other seat: the chance that the other is Evil."""
        return times(self.chances, is_evil(self._tables.players).T)

    def of(self, by_side: Numbers) -> Numbers:
        """What each seat expects of a value that is given by game and side."""
        expected: Numbers = (self.chances @ by_side[:, :, None])[:, :, 0]
        return expected

    def safe(self, team: Ints) -> Numbers:
        """The chance that each game's team has too few Evil players to sink the quest."""
        on_team = np.bitwise_count(team[:, None] & sides(self._tables.players))
        return self.of((on_team < self._tables.fails_needed[:, None]).astype(np.float32))

    @cached_property
    def safest(self) -> Numbers:
        """`safe` for a team of the seat itself and those whom it trusts most."""
        tables = self._tables
        doubts = self.evil - np.eye(tables.players, dtype=np.float32) * 2
        # Rounding, and then the seat's number, settles ties in the same way on every machine.
        doubts = doubts.round(4) + np.arange(tables.players, dtype=np.float32) * 1e-6
        last = np.take_along_axis(np.sort(doubts), tables.size[:, None, None] - 1, axis=2)
        on_team = np.bitwise_count(as_masks(doubts <= last)[:, :, None] & sides(tables.players))
        safe = on_team < tables.fails_needed.astype(np.uint8)[:, None, None]
        safest: Numbers = np.einsum("gps,gps->gp", self.chances, safe.astype(np.float32))
        return safest


class PublicMinds:
    """What anyone could work out from the table alone."""

    def __init__(self, tables: Tables) -> None:
        self.tables, is_good = tables, 1 - is_evil(tables.players)
        conduct = tables.conduct.sum(axis=1)
        odds = np.exp(np.maximum(conduct - conduct.max(axis=1, keepdims=True), -25))
        self.merlin_odds = np.exp(tables.merlin) * is_good
        self._any_merlin = self.merlin_odds.sum(axis=1)
        # A seat's own moves tell it nothing, and counting them would only harden its first guess.
        self.by_others = np.exp(-tables.conduct) * odds[:, None]
        self.spectator = Belief(tables, (odds * tables.logic * self._any_merlin)[:, None])
        # This is what a Servant would believe in each seat, even in one that is proven Evil.
        as_good = (1 - np.eye(tables.players, dtype=np.float32)) @ self.merlin_odds
        as_good *= self.by_others
        as_good *= is_good
        as_good *= tables.logic[:, None] + 1e-6
        self.servant = Belief(tables, as_good)

    @cached_property
    def merlin_by_side(self) -> Numbers:
        """By game, seat and side: the chance that the seat is Merlin, in the eyes of that Evil side."""
        chances: Numbers = self.merlin_odds / self._any_merlin[:, None]
        return chances


class Minds:
    """What each seat believes once its own secrets are added."""

    def __init__(self, public: PublicMinds, knowledge: Knowledge) -> None:
        self.public, self.tables, self.part = public, public.tables, knowledge.part
        merlin_odds = knowledge.merlins @ public.merlin_odds
        merlin_odds[knowledge.part == MERLIN] = 1
        self.own = Belief(self.tables, merlin_odds * public.by_others * knowledge.logic)

    def merlin(self, rows: Ints, seats: Ints) -> Numbers:
        """For each of those seats: every seat's chance of being Merlin."""
        chances: Numbers = (self.public.merlin_by_side[rows] @ self.own.chances[rows, seats, :, None])[
            :, :, 0
        ]
        return chances

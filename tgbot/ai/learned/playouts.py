"""Plays many games at once, under the base rules. It is the engine's order of play again, on arrays."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tgbot.ai.inference.seat_sets import Flags, Ints
from tgbot.ai.learned import minds as parts
from tgbot.ai.learned.arrays import Named, Numbers, as_masks, by_seat, sides
from tgbot.ai.learned.decisions import Decisions, Questions
from tgbot.ai.learned.facts import Facts, of_table
from tgbot.ai.learned.minds import Knowledge, Minds, PublicMinds, part_of
from tgbot.ai.learned.networks import Networks
from tgbot.ai.learned.reading import (
    Ballots,
    Clues,
    Talk,
    after_ballots,
    after_talk,
    ballot_clues,
    talk_clues,
    weighed,
)
from tgbot.ai.learned.tables import MIX, Tables
from tgbot.game import QUESTS_TO_WIN, SPECS, TEAM_SIZES, Rejections, Role, Side, fails_needed

# It answers each decision with one of its options.
Players = Callable[[Decisions], Ints]
# A table of computers gives about this many opinions for each ballot: see `talk.speaking`.
SPEAKERS = 3


@dataclass(frozen=True, slots=True)
class Deals:
    """The secrets of many games of one size. `part` and `shown` are by game and seat."""

    mix: Numbers
    part: Ints
    # This is the mask of the seats that the seat was shown.
    shown: Ints
    shooter: Ints

    @classmethod
    def of(cls, roles: Sequence[Role], shooter: int, ends_on: Sequence[Side] = ()) -> Deals:
        """One game. Lancelots are taken to stay on the sides given, and to be shown to nobody."""
        specs = [SPECS[role] for role in roles]
        looks = [() if spec.switches_on else spec.appears_as for spec in specs]
        shown = [[bool({*spec.sees} & {*other}) for other in looks] for spec in specs]
        part = list(map(part_of, roles, ends_on or [spec.side for spec in specs], strict=True))
        mix = np.array([[role in roles for role in MIX]], np.float32)
        return cls(mix, np.array([part]), as_masks([shown]), np.array([shooter]))

    def take(self, games: Ints) -> Deals:
        return Deals(self.mix[games], self.part[games], self.shown[games], self.shooter[games])

    @property
    def evil(self) -> Flags:
        return self.part >= parts.ALLIED

    def knowledge(self) -> Knowledge:
        players = self.part.shape[1]
        own, percival = (1 << np.arange(players)).astype(np.int16), self.part == parts.PERCIVAL
        known_evil = (np.where(percival, 0, self.shown) | own * self.evil)[:, :, None]
        fits = (known_evil & ~sides(players) == 0) & ((own * ~self.evil)[:, :, None] & sides(players) == 0)
        # All but one of the seats that Percival is shown are Evil.
        one_good = np.bitwise_count(self.shown[:, :, None] & ~sides(players)) == 1
        fits &= one_good | ~percival[:, :, None]
        merlins = by_seat(np.where(percival, self.shown, (1 << players) - 1 - own), players)
        return Knowledge(self.part, fits.astype(np.float32), merlins)


@dataclass(frozen=True, slots=True)
class Turn:
    """One ballot in each game that was still going, for training to learn from."""

    minds: Minds
    facts: Named
    ballots: Ballots
    clues: tuple[Clues, ...]
    after: Tables


class Playouts:
    def __init__(
        self,
        deals: Deals,
        players: Players,
        networks: Networks,
        rng: np.random.Generator,
        rejections: Rejections,
        order: Sequence[int] = (1, 2, 3, 4, 5),
    ) -> None:
        """The quests are played in that `order`."""
        self.deals, self._players, self._networks, self._rng = deals, players, networks, rng
        self._rejections, self._knowledge = rejections, deals.knowledge()
        games, seats = deals.part.shape
        # A sixth quest stands in while the shot is taken.
        self._sizes = np.array([TEAM_SIZES[seats][quest - 1] for quest in (*order, 5)])
        self._fails_needed = np.array([fails_needed(seats, quest) for quest in (*order, 5)])
        # By game and seat: how many opinions it gives for each ballot, on average.
        self.talk = np.full((games, seats), SPEAKERS / seats)
        self.computer = np.ones((games, seats), bool)
        self.good_won = np.zeros(games, bool)

    def opening(self, leader: Ints) -> Tables:
        computers = self.computer.mean(axis=1, dtype=np.float32)
        tables = Tables.at_start(self.deals.part.shape[1], self.deals.mix, computers)
        return self.with_quest(replace(tables, leader=leader))

    def with_quest(self, tables: Tables) -> Tables:
        """Fills in the part of the position that follows from the rest."""
        spare = self._rejections.limit - 1 - tables.rejections
        return replace(
            tables,
            size=self._sizes[tables.played],
            fails_needed=self._fails_needed[tables.played],
            spare=spare,
        )

    def play(self, tables: Tables) -> Iterator[Turn]:
        """Play every game to its end, and fill in `good_won`."""
        while len(tables.game):
            turn = self._ballot(self.questions(tables))
            yield turn
            tables = turn.after
            if len(won := np.flatnonzero(tables.successes == QUESTS_TO_WIN)):
                self._shoot(tables.take(won))
            going = (np.maximum(tables.successes, tables.failures) < QUESTS_TO_WIN) & (tables.spare >= 0)
            tables = tables if going.all() else tables.take(np.flatnonzero(going))

    def questions(self, tables: Tables) -> Questions:
        known, games = self._knowledge, tables.game
        logic = known.logic[games] * tables.logic[:, None]
        public = PublicMinds(tables)
        return Questions(
            Minds(public, Knowledge(known.part[games], logic, known.merlins[games])), of_table(public)
        )

    def _ballot(self, questions: Questions) -> Turn:
        minds, tables = questions.minds, questions.tables
        said = self._said(questions)
        team = self._team(questions)
        public, known = questions.about_team(team)

        def answers(kind: str, asked: Flags) -> Flags:
            rows, seats = np.nonzero(asked)
            yes = np.zeros(tables.shape, bool)
            if len(rows):
                yes[rows, seats] = self._players(questions.yes_or_no(kind, known, rows, seats))
            return yes

        voted = (tables.spare > 0) | (self._rejections.rule != "forced")
        approves = answers("vote", np.broadcast_to(voted[:, None], tables.shape))
        goes = ~voted | (2 * approves.sum(axis=1) > tables.players)
        may_fail = goes[:, None] & (by_seat(team, tables.players) > 0) & (minds.part >= parts.ALLIED)
        fails = np.where(goes, answers("card", may_fail).sum(axis=1), -1)
        ballots = Ballots(team, voted, as_masks(approves), fails)
        clues, after = self._read(minds.public, public, ballots, said)
        return Turn(minds, known, ballots, clues, self._moved_on(after, fails))

    def _said(self, questions: Questions) -> Numbers:
        tables = questions.tables
        said = np.zeros_like(tables.stances)
        left = self.talk[tables.game] * bool(tables.past.shape[1]) - self._rng.random(tables.shape)
        while (left > 0).any():
            rows, seats = np.nonzero(left > 0)
            stance = self._rng.choice(np.array([-1, 1], np.float32), len(rows))
            asked = questions.opinion(rows, seats, stance)
            asked = replace(asked, allowed=asked.allowed & (said[rows, seats].T == 0))
            said[rows, seats, self._players(asked)] = stance
            left -= 1
        return said

    def _team(self, questions: Questions) -> Ints:
        tables = questions.tables
        team, kinds = np.zeros(len(tables.game), np.int16), 2 * tables.size + tables.fails_needed
        for kind in np.unique(kinds):
            rows = np.flatnonzero(kinds == kind)
            team[rows] = self._players(questions.team(rows))
        return team

    def _read(
        self, minds: PublicMinds, public: Facts, ballots: Ballots, said: Numbers
    ) -> tuple[tuple[Clues, ...], Tables]:
        tables, talk = minds.tables, Talk(said, self.computer[minds.tables.game])
        clues = (ballot_clues(minds, public, ballots), *([talk_clues(minds, talk)] if said.any() else []))
        for each in clues:
            tables = weighed(tables, each, self._networks)
        return clues, after_ballots(after_talk(tables, said), ballots)

    def _moved_on(self, tables: Tables, fails: Ints) -> Tables:
        lost = (fails < 0) & (tables.spare == 0) & (self._rejections.rule == "quest_fails")
        return self.with_quest(
            replace(
                tables,
                leader=(tables.leader + 1) % tables.players,
                rejections=np.where((fails >= 0) | lost, 0, tables.rejections + 1),
                successes=tables.successes + ((fails >= 0) & (fails < tables.fails_needed)),
                failures=tables.failures + ((fails >= tables.fails_needed) | lost),
            )
        )

    def _shoot(self, tables: Tables) -> None:
        asked = self.questions(tables).shot(np.arange(len(tables.game)), self.deals.shooter[tables.game])
        self.good_won[tables.game] = self.deals.part[tables.game, self._players(asked)] != parts.MERLIN

"""Plays computer players against each other. Only this module holds a state, and it hands out views."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from math import sqrt
from random import Random
from time import perf_counter

from tgbot.ai import Claim, claim, decide
from tgbot.devtools.arena import logicbot
from tgbot.game import Board, Move, Rules, Side, apply, deal, dealt_side, view

# A seating says whether our player, rather than a LogicBot, takes a seat that was dealt a side.
Seating = Callable[[int, Side], bool]

SEATINGS: dict[str, Seating] = {
    "self": lambda seat, side: True,
    "good": lambda seat, side: side == "good",
    "evil": lambda seat, side: side == "evil",
    "seat": lambda seat, side: seat == 0,
    "logic": lambda seat, side: False,
}

_Z_95 = 1.96


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(slots=True)
class Series:
    """By game, whether Good and whether seat 0 won; and the seconds that each of our decisions took."""

    good_won: list[bool] = field(default_factory=list)
    seat_won: list[bool] = field(default_factory=list)
    endings: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)

    def play(self, rules: Rules, players: int, seating: Seating, seed: int) -> Board:
        """Add one game. The same seed gives every seating the same deals, game for game."""
        rng = Random(f"{seed} {players} {len(self.good_won)}")
        state = deal(rules, players, rng)
        ours = [seating(seat, dealt_side(role)) for seat, role in enumerate(state.roles)]
        claims: list[Claim] = []
        board = view(state, None).board
        while step := state.step:
            for seat, seen in [(seat, view(state, seat, board)) for seat in step.seats]:
                if ours[seat]:
                    started = perf_counter()
                    choice = decide(seen, rng, claims)
                    self.seconds.append(perf_counter() - started)
                else:
                    choice = logicbot.decide(seen, rng)
                state = apply(state, Move(seat, step.id, choice))
            board = view(state, None).board
            if step.kind == "lady" and ours[seat]:
                claims.append((seat, int(choice[0]), claim(view(state, seat, board), rng)))
        assert board.outcome is not None
        assert board.reveal is not None
        self.good_won.append(board.outcome.winner == "good")
        self.seat_won.append(board.outcome.winner == board.reveal.sides[0])
        self.endings[board.outcome.ending] += 1
        return board


def rate(wins: list[bool]) -> Estimate:
    """With Wilson's interval, which holds near 0 and 1 too."""
    games, share = len(wins), sum(wins) / len(wins)
    pull = _Z_95**2 / games
    middle = (share + pull / 2) / (1 + pull)
    reach = _Z_95 * sqrt((share * (1 - share) + pull / 4) / games) / (1 + pull)
    return Estimate(share, max(0.0, middle - reach), min(1.0, middle + reach))


def gain(wins: list[bool], baseline: list[bool]) -> Estimate:
    """The difference of two rates, with Newcombe's interval. Sharing deals only makes it cautious."""
    ours, theirs = rate(wins), rate(baseline)
    value = ours.value - theirs.value
    return Estimate(
        value,
        value - sqrt((ours.value - ours.low) ** 2 + (theirs.high - theirs.value) ** 2),
        value + sqrt((ours.high - ours.value) ** 2 + (theirs.value - theirs.low) ** 2),
    )

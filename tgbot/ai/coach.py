"""Finds the public moves that cost a seat's side most. It is given the public board and nothing else."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from random import Random

from tgbot.ai.estimates import Estimate, difference, win_rate
from tgbot.ai.lookahead import outlook
from tgbot.ai.strategy.play import preferences
from tgbot.game import Board, Option, Side, answers_given, rewind, view

PLAYOUTS = 10_000
MOST_LESSONS = 3
# A move is doubted when the expert is this many times likelier to make another one.
_CLEARLY_PREFERRED = 1.5
# So many doubts are measured. If there are more, this share of the playouts is spent on picking them.
_MEASURED = 4
_SCREENING = 0.4
# A move becomes a lesson when the whole interval of its cost lies above this.
_LEAST_COST = 0.01

type Choice = tuple[Option, ...]


@dataclass(frozen=True, slots=True)
class Doubt:
    """A move that the expert, knowing only what the seat knew, would rather have made differently."""

    # The move is the board's event at this index: a "team", a "vote" or the "shot".
    event: int
    kind: str
    quest: int
    # Which of that quest's teams it was about, from 1.
    attempt: int
    side: Side
    played: Choice
    better: Choice
    # The expert makes the better choice this often.
    preference: float


@dataclass(frozen=True, slots=True)
class Lesson:
    """How often the seat's side wins after each of a doubt's choices, and the difference."""

    move: Doubt
    after_played: float
    after_better: float
    cost: Estimate

    @property
    def sure(self) -> bool:
        """Whether the cost is about three standard errors or more, where two make a lesson."""
        return self.cost.low >= self.cost.value / 3


def lessons(board: Board, seat: int, own: Collection[int], playouts: int = PLAYOUTS) -> tuple[Lesson, ...]:
    """The costliest first, among the seat's moves whose indexes are in `own`. They never vary for a game."""
    rng, doubted = Random(seat), list(doubts(board, seat, own))
    if len(doubted) > _MEASURED:
        # The best of many noisy costs looks better than it is, so these playouts count for nothing else.
        screening = round(_SCREENING * playouts)
        doubted = [each.move for each in _by_cost(board, seat, doubted, screening, rng)[:_MEASURED]]
        playouts -= screening
    measured = _by_cost(board, seat, doubted, playouts, rng)
    return tuple(lesson for lesson in measured if lesson.cost.low > _LEAST_COST)[:MOST_LESSONS]


def doubts(board: Board, seat: int, own: Collection[int]) -> Iterator[Doubt]:
    """The better choice is the expert's favourite from the seat's own view, so it owes hindsight nothing."""
    for event, position in rewind(board).items():
        mine = view(position, seat)
        if event not in own or mine.prompt is None or mine.secret is None:
            continue
        chances = {tuple(sorted(choice)): chance for choice, chance in preferences(mine)}
        played, better = answers_given(board, event)[seat], next(iter(chances))
        if chances[better] >= _CLEARLY_PREFERRED * chances.get(played, 0):
            where = event, mine.prompt.kind, position.quest, position.rejections + 1
            yield Doubt(*where, mine.secret.side, played, better, chances[better])


def _by_cost(board: Board, seat: int, doubted: list[Doubt], playouts: int, rng: Random) -> list[Lesson]:
    """The playouts are shared out evenly."""
    measured = (_measure(board, seat, move, max(1, playouts // (2 * len(doubted))), rng) for move in doubted)
    return sorted(measured, key=lambda lesson: -lesson.cost.value)


def _measure(board: Board, seat: int, move: Doubt, playouts: int, rng: Random) -> Lesson:
    if move.kind == "shot":
        # The shot ends the game, so there is nothing to play out.
        assert board.reveal is not None
        merlin = (board.reveal.roles.index("merlin"),)
        hit, would_hit = float(move.played == merlin), float(move.better == merlin)
        return Lesson(move, hit, would_hit, Estimate(*[would_hit - hit] * 3))
    options = [_whole_step(board, seat, move, choice) for choice in (move.played, move.better)]
    played, better = (
        win_rate(good_wins if move.side == "good" else playouts - good_wins, playouts)
        for good_wins in outlook(board, move.event, options, playouts, rng)
    )
    return Lesson(move, played.value, better.value, difference(better, played))


def _whole_step(board: Board, seat: int, move: Doubt, choice: Choice) -> tuple[int, ...]:
    """The team, or else who approves if the others vote as they did."""
    if move.kind == "team":
        return tuple(map(int, choice))
    votes = answers_given(board, move.event) | {seat: choice}
    return tuple(voter for voter, vote in votes.items() if vote == ("approve",))

"""Checks the coach: plays each lesson's two moves out on the real engine, with seeds that it never saw.

Run it with `python -m tgbot.devtools.arena.coached`.
"""

from collections.abc import Iterable, Iterator
from math import sqrt
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple, TextIO

import click

from tgbot import ai
from tgbot.ai.estimates import Estimate, win_rate
from tgbot.devtools.arena.games import play_on
from tgbot.devtools.arena.players import Computer
from tgbot.game import (
    MAX_PLAYERS,
    MIN_PLAYERS,
    BadRecord,
    Board,
    Move,
    Record,
    Refusal,
    Rules,
    apply,
    deal,
    left_to,
    parse,
    replay,
    view,
)

_Z_95 = 1.96


class Trial(NamedTuple):
    """What the coach said that a move cost, and the replays that its side won after each of the two moves."""

    promised: float
    played: int
    better: int


@click.command()
@click.option("--players", "sizes", type=click.IntRange(MIN_PLAYERS, MAX_PLAYERS), multiple=True)
@click.option("--lessons", type=click.IntRange(2), default=50, show_default=True, help="At each size.")
@click.option("--replays", type=click.IntRange(1), default=20, show_default=True, help="Of each move.")
@click.option("--playouts", type=click.IntRange(1), default=ai.PLAYOUTS, show_default=True, help="A review.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--records", type=click.File(), help="Review these games, not those of beginner computers.")
def coached(
    sizes: tuple[int, ...], lessons: int, replays: int, playouts: int, seed: int, records: TextIO | None
) -> None:
    """Print how often a side wins after the move played and after the coach's, with 95% intervals."""
    lines = records.readlines() if records else None
    for players in sizes or (5, 7, 10):
        rng = Random(f"{seed} {players}")
        games = _played(players, rng) if lines is None else _recorded(rng.sample(lines, len(lines)), players)
        trials: list[Trial] = []
        reviews = 0
        while len(trials) < lessons:
            if (board := next(games, None)) is None:
                raise click.ClickException(f"The games of {players} players gave only {len(trials)} lessons.")
            seat, reviews = rng.randrange(players), reviews + 1
            for lesson in ai.lessons(board, seat, range(len(board.events)), playouts):
                # A better shot wins by definition, so it would prove nothing.
                if lesson.move.kind != "shot" and len(trials) < lessons:
                    trials.append(_trial(board, seat, lesson, replays, rng))
        click.echo(f"{players:2} players, {lessons} lessons in {reviews} reviews: {_phrase(trials, replays)}")


def _played(players: int, rng: Random) -> Iterator[Board]:
    while True:
        seated = [Computer("beginner")] * players
        yield view(play_on(deal(Rules(), players, rng), seated, str(rng.random())), None).board


def _recorded(lines: Iterable[str], players: int) -> Iterator[Board]:
    for line in filter(str.strip, lines):
        try:
            if len((record := parse(Record, line)).roles) == players:
                yield view(replay(record)[0], None).board
        except (Refusal, BadRecord) as error:
            raise click.BadParameter(str(error), param_hint="--records") from None


def _trial(board: Board, seat: int, lesson: ai.Lesson, replays: int, rng: Random) -> Trial:
    position, seated = left_to(seat, board, lesson.move.event), [Computer()] * board.players
    assert position.step is not None
    wins = []
    for choice in (lesson.move.played, lesson.move.better):
        after = apply(position, Move(seat, position.step.id, choice))
        outcomes = (play_on(after, seated, str(rng.random())).outcome for _ in range(replays))
        wins.append(sum(outcome is not None and outcome.winner == lesson.move.side for outcome in outcomes))
    return Trial(lesson.cost.value, *wins)


def _phrase(trials: list[Trial], replays: int) -> str:
    games = len(trials) * replays
    played = win_rate(sum(trial.played for trial in trials), games)
    better = win_rate(sum(trial.better for trial in trials), games)
    # Lessons differ from each other more than replays of one do, so the gain's interval is over lessons.
    gains = [(trial.better - trial.played) / replays for trial in trials]
    mean, reach = fmean(gains), _Z_95 * stdev(gains) / sqrt(len(gains))
    return (
        f"of {games:,} replays each, the move played wins {played} and the better move "
        f"{better}; the gain is {Estimate(mean, mean - reach, mean + reach)}, "
        f"where the coach said {fmean(trial.promised for trial in trials):.1%}"
    )


if __name__ == "__main__":
    coached()

"""Fits the arena's imitators to the odd-numbered lines of FILE, a file of real games without optional rules.

It writes tgbot/devtools/arena/imitator.json. Then imitators play the deals of the even-numbered lines, and it
prints their habits beside those of the people who played them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from random import Random
from typing import TextIO, get_args

import click
import numpy as np

from scripts import fitting
from scripts.fitting import Array
from tgbot.devtools.arena import imitator
from tgbot.devtools.arena.habits import Habits
from tgbot.devtools.arena.imitator_features import describe
from tgbot.game import (
    Board,
    Ending,
    Move,
    Proposed,
    Record,
    apply_together,
    parse,
    replay,
    view,
)
from tgbot.game.records.replay import opening

# For each kind of decision: the width of its network, the passes over its examples, and the weight decay.
PLANS = {"team": (24, 10, 0.03), "vote": (32, 12, 0.03), "card": (8, 30, 0.3), "shot": (8, 30, 0.5)}

# An example is the features of each answer, and the index of the one that the person gave.
Example = tuple[Array, int]


def examples(records: Sequence[Record]) -> dict[str, list[Example]]:
    found = defaultdict(list)
    for record in records:
        state = opening(record)
        for _, step in groupby(replay(record)[1], lambda move: move.prompt):
            board, moves = view(state, None).board, list(step)
            for move in moves:
                seen = view(state, move.seat, board)
                if seen.prompt.kind != "card" or seen.secret.side == "evil":
                    choices, features = describe(seen)
                    chosen = choices.index(tuple(sorted(move.choice)))
                    found[seen.prompt.kind].append((features.astype(np.float32), chosen))
            state = apply_together(state, moves)
    return found


def fit(shown: Sequence[Example], width: int, epochs: int, decay: float) -> list[Array]:
    """Make the answers that people gave as likely as possible."""
    rng = np.random.default_rng(0)
    layers = fitting.random_layers([shown[0][0].shape[1], width, 1], rng)
    batches = fitting.batches(len(shown), 128, epochs, rng)

    def slopes() -> Iterator[list[Array]]:
        for batch in batches:
            features, chosen = zip(*(shown[index] for index in batch), strict=True)
            counts = np.array([len(rows) for rows in features])
            starts = counts.cumsum() - counts
            scores, backwards = fitting.run(layers, np.concatenate(features))
            odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(counts, axis=0))
            surprise = -odds / np.add.reduceat(odds, starts).repeat(counts, axis=0)
            surprise[starts + chosen] += 1
            yield backwards(surprise)

    fitting.climb(layers, slopes(), len(batches), rate=0.01, decay=decay)
    return layers


def imitate(record: Record, rng: Random) -> Board:
    """Let imitators play the record's deal."""
    state = opening(record)
    while step := state.step:
        board = view(state, None).board
        moves = [Move(seat, step.id, imitator.decide(view(state, seat, board), rng)) for seat in step.seats]
        state = apply_together(state, moves)
    return view(state, None).board


def habits(boards: Sequence[Board]) -> dict[str, list[float]]:
    """For each habit, a number for each time that it could show."""
    seen, everywhere, at_five = defaultdict(list), Habits(), Habits()
    for board in boards:
        for name in ("Good wins", f"Good wins at {board.players}"):
            seen[name].append(board.outcome.winner == "good")
        for ending in get_args(Ending):
            seen[f"ends in {ending}"].append(board.outcome.ending == ending)
        seen["proposals a game"].append(sum(isinstance(event, Proposed) for event in board.events))
        everywhere.add(board)
        if board.players == 5:
            at_five.add(board)
    return seen | everywhere.seen | {f"{name} at 5": cases for name, cases in at_five.seen.items()}


@click.command(help=__doc__)
@click.argument("file", type=click.File(encoding="utf-8-sig"))
def main(file: TextIO) -> None:
    records = [parse(Record, line) for line in file]
    shown, held_out, rng = examples(records[::2]), records[1::2], Random(0)
    fitting.write(imitator.PARAMETERS, {kind: fit(shown[kind], *PLANS[kind]) for kind in imitator.KINDS})
    people = habits([view(replay(record)[0], None).board for record in held_out])
    imitators = habits([imitate(record, rng) for record in held_out])
    click.echo(f"{'':32} people imitators")
    for name in sorted(people):
        click.echo(f"{name:32} {np.mean(people[name]):6.3f} {np.mean(imitators[name]):9.3f}")


if __name__ == "__main__":
    main()

"""Fits the model of `roundtable analyse` to FILE, a file of real games without optional rules.

It first holds out each fifth of the games in turn, fits to the rest, and scores on the games held out.
Then it fits to them all, and writes tgbot/ai/inference/parameters.json.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TextIO

import click
import numpy as np

from scripts import fitting
from tgbot.ai import Analysis, analyse
from tgbot.ai.inference import cards
from tgbot.ai.inference.deals import PLACED, every_deal
from tgbot.ai.inference.features import encode
from tgbot.ai.inference.joint import Candidates, joint, merlin_sees, morganas
from tgbot.ai.inference.network import (
    ALLIED,
    ALONE,
    BLATANT,
    GOOD,
    MERLIN,
    OUTPUTS,
    PARAMETERS,
    PARTS,
    Model,
    read_evidence,
)
from tgbot.ai.inference.seat_sets import Floats, Ints, mask, members, seat_of, small_sets
from tgbot.ai.inference.timeline import timeline
from tgbot.devtools.arena.rates import rate
from tgbot.game import Board, Record, Role, dealt_side, parse, replay, view

FOLDS = 5
HIDDEN = 16
# The smallest weights are set to zero as the fit goes on, until this many are left.
WEIGHTS = 500
BATCH = 32
RATE = 0.008
DECAY = 3e-3
SHRINK = 2e-4
# This share of steps looks at a game in progress, which the debrief needs, rather than at its end.
MIDGAME = 0.15


def roles_of(board: Board) -> tuple[Role, ...]:
    assert board.reveal is not None
    return board.reveal.roles


def evil_of(board: Board) -> int:
    return mask(seat for seat, role in enumerate(roles_of(board)) if dealt_side(role) == "evil")


class Position:
    """A game after some of its events, with the deals that are still possible and the true one."""

    def __init__(self, board: Board, events: int, model: Model) -> None:
        self.roles, self.seen = roles_of(board), timeline(board, events)
        self.inputs = encode(self.seen)
        deals = every_deal(self.seen.roles)
        prior = cards.by_cards(self.seen, deals, model)
        self.deals, self.prior = deals[prior > 0], prior[prior > 0]
        placed = [1 << self.roles.index(role) if role in self.roles else 0 for role in PLACED]
        self.true = (self.deals.masks == np.array([evil_of(board), *placed])[:, None]).all(axis=0).argmax()

    def gradient(self, model: Model) -> tuple[Floats, Floats]:
        """Of the log chance of the true deal, by each of the network's layers."""
        inputs, players = self.inputs, self.seen.players
        evidence = read_evidence(self.seen, inputs, model)
        chances = joint(self.seen, self.deals, self.prior, evidence, Candidates.anyone(players))
        chances /= chances.sum()
        by_part = inputs.relations[:, None] @ self._by_part(chances, evidence.parts[False])
        by_pair = np.tensordot(
            inputs.pair_relations, self._by_pair(chances, evidence.percival), ((2, 3), (1, 2))
        )
        outputs = np.concatenate([by_part.reshape(len(by_part), -1, players), by_pair], axis=1)
        outputs = outputs.swapaxes(1, 2).reshape(-1, OUTPUTS)
        features = inputs.features.reshape(len(outputs), -1)
        hidden = np.maximum(features @ model.hidden, 0)
        return features.T @ (outputs @ model.output.T * (hidden > 0)), hidden.T @ outputs

    def _by_part(self, chances: Floats, tables: Floats) -> Floats:
        """An entry's gradient is how much the true deal uses it, less how much deals are expected to."""
        players, deals, sets = self.seen.players, self.deals, small_sets(self.seen.players)
        surprise = -chances
        surprise[self.true, self.roles.index("merlin")] += 1
        by_deal, evil, oberon = surprise.sum(axis=1), deals.evil(), deals.seat("oberon")

        def spread(masks: Ints, seats: Ints, values: Floats) -> Floats:
            cells = (sets.place[masks] * players + seats).ravel()
            return (
                np.bincount(cells, values.ravel(), sets.members.size).reshape(-1, players).astype(np.float64)
            )

        slopes = np.zeros((PARTS, *sets.members.shape))
        slopes[GOOD] = np.bincount(sets.place[evil], by_deal, len(sets.masks))[:, None] * (1 - sets.members)
        slopes[ALLIED] = (
            np.bincount(sets.place[evil ^ oberon], by_deal, len(sets.masks))[:, None] * sets.members
        )
        if "oberon" in self.roles:
            slopes[ALONE] = spread(evil, seat_of(oberon), by_deal)
        slopes[MERLIN] = spread(merlin_sees(deals)[:, None], np.arange(players), surprise)
        slopes[BLATANT] = slopes[MERLIN] * (1 + np.tanh(tables[BLATANT] / 2)) / 2
        return slopes

    def _by_pair(self, chances: Floats, table: Floats) -> Floats:
        if "percival" not in self.roles:
            return np.zeros_like(table)
        players, morgana = self.seen.players, morganas(self.seen, self.deals)
        odds = np.exp(table - table.max()) * (1 - np.eye(players))[:, None]
        free, each = members(self.deals.unplaced(), players), np.arange(len(morgana))
        summed = (free @ odds.reshape(players, -1)).reshape(-1, *odds.shape[1:])
        shares = np.zeros_like(summed)
        shares[each, morgana] = chances / summed[each, morgana]
        slopes: Floats = -odds * (free.T @ shares.reshape(len(each), -1)).reshape(odds.shape)
        slopes[self.roles.index("percival"), morgana[self.true], self.roles.index("merlin")] += 1
        return slopes


def count_fails(boards: Sequence[Board]) -> Floats:
    # Every cell that the rules allow starts with half a game, so that none of those is ruled out.
    games = np.tile(np.tri(cards.MOST_EVIL + 1) / 2, (cards.SITUATIONS, 1, 1))
    for board in boards:
        for quest in timeline(board).quests:
            games[cards.situation(quest), (quest.team & evil_of(board)).bit_count(), quest.fails] += 1
    chances: Floats = games / games.sum(axis=2, keepdims=True)
    return chances


def fit(boards: Sequence[Board], epochs: int) -> Model:
    """Make the true deals as likely as possible."""
    rng = np.random.default_rng(0)
    features = encode(timeline(boards[0])).features.shape[-1]
    layers = rng.normal(0, 0.15, (features, HIDDEN)), rng.normal(0, 0.01, (HIDDEN, OUTPUTS))
    model = Model(*layers, count_fails(boards))
    ends = [Position(board, len(board.events), model) for board in boards]
    batches = fitting.batches(len(boards), BATCH, epochs, rng)

    def position(game: int) -> Position:
        if rng.random() > MIDGAME:
            return ends[game]
        first = 1 + [event.type for event in boards[game].events].index("proposed")
        return Position(boards[game], int(rng.integers(first, len(boards[game].events))), model)

    def slopes() -> Iterator[list[Floats]]:
        for step, batch in enumerate(batches, 1):
            by_layer = zip(layers, *(position(game).gradient(model) for game in batch), strict=True)
            yield [
                np.mean(each, axis=0) - DECAY * layer - SHRINK * np.sign(layer) for layer, *each in by_layer
            ]
            prune(layers, step / len(batches))

    with click.progressbar(slopes(), len(batches), file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        fitting.climb(layers, bar, len(batches), RATE, decay=0)
    return Model(model.hidden.round(3), model.output.round(3), model.fails.round(5))


def prune(layers: Sequence[Floats], done: float) -> None:
    sizes = np.sort(np.abs(np.concatenate([layer.ravel() for layer in layers])))
    spared = np.interp(done, [0.3, 0.7], [1, 0]) ** 3
    smallest = sizes[-int(WEIGHTS + (len(sizes) - WEIGHTS) * spared)]
    for layer in layers:
        layer[np.abs(layer) < smallest] = 0


@dataclass(frozen=True)
class Accuracy:
    """By game, whether the Evil side and whether Merlin was found; and the calibration error, in ten bins."""

    evil_found: list[bool]
    merlin_found: list[bool]
    calibration: float


def score(judged: Sequence[tuple[Board, Analysis]]) -> Accuracy:
    chances = np.concatenate([said.evil for _, said in judged])
    truth = [dealt_side(role) == "evil" for board, _ in judged for role in roles_of(board)]
    errors = np.bincount(np.minimum(chances * 10, 9).astype(int), chances - truth)
    return Accuracy(
        [mask(said.likeliest_evil) == evil_of(board) for board, said in judged],
        [
            roles_of(board)[said.merlin_guess] == "merlin"
            for board, said in judged
            if said.merlin_guess is not None
        ],
        float(np.abs(errors).sum() / len(chances)),
    )


def held_out(boards: Sequence[Board], fold: int, epochs: int) -> list[tuple[Board, Analysis]]:
    model = fit([board for index, board in enumerate(boards) if index % FOLDS != fold], epochs)
    return [(board, analyse(board, model)) for board in boards[fold::FOLDS]]


def boards_in(lines: Sequence[str]) -> list[Board]:
    return [view(replay(parse(Record, line))[0], None).board for line in lines if line.strip()]


@click.command(help=__doc__)
@click.argument("file", type=click.File(encoding="utf-8-sig"))
@click.option("--epochs", type=click.IntRange(1), default=24, show_default=True)
@click.option(
    "--folds", type=click.IntRange(0, FOLDS), default=FOLDS, help="How many of the fifths to score."
)
def main(file: TextIO, epochs: int, folds: int) -> None:
    boards = boards_in(file.readlines())
    if folds:
        scored = score([pair for fold in range(folds) for pair in held_out(boards, fold, epochs)])
        for name, found in (("the exact Evil side", scored.evil_found), ("Merlin", scored.merlin_found)):
            share = rate(found)
            click.echo(f"{name}: {share.value:.1%} ({share.low:.1%} to {share.high:.1%}) of {len(found):,}")
        click.echo(f"calibration error: {scored.calibration:.3f}")
    model = fit(boards, epochs)
    stored = {name: (getattr(model, name) + 0.0).tolist() for name in ("hidden", "output", "fails")}
    text = json.dumps({"source": fitting.SOURCE, **stored})
    PARAMETERS.write_text(text.replace("], ", "],\n ") + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

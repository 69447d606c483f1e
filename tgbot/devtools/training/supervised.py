"""Learning from known answers: the true deal, and the moves that were recorded."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from tgbot.ai.inference.seat_sets import Ints
from tgbot.ai.learned import policy
from tgbot.ai.learned.arrays import Numbers, as_masks, is_evil, sides, softmax
from tgbot.ai.learned.decisions import Decisions
from tgbot.ai.learned.minds import MERLIN
from tgbot.ai.learned.playouts import Deals, Turn
from tgbot.ai.learned.reading import PARTS, Clues
from tgbot.ai.learned.tables import Tables
from tgbot.devtools.training.learning import Learner

# This share of games is judged at its end, and the rest after any ballot.
_AT_THE_END = 0.3
# Evidence is pulled this much towards zero, so that one seat's doesn't grow only to cancel another's.
_MODESTY = 0.002


def true_side(deals: Deals) -> Ints:
    return np.searchsorted(sides(deals.part.shape[1]), as_masks(deals.evil))


def by_feature(by_option: Numbers, asked: Decisions) -> Numbers:
    """From how much each option's score should rise, how much each feature's weight should."""
    slope: Numbers = np.einsum("op,fop->fp", by_option, asked.features.values)
    return slope


def imitate(
    learner: Learner, name: str, asked: Decisions, answers: Ints, on_top_of: Numbers | int = 0
) -> None:
    """Make those answers likelier."""

    def wanted(weights: Numbers) -> Numbers:
        odds = softmax(np.where(asked.allowed, on_top_of + policy.weigh(weights, asked), policy.NEVER))
        return by_feature(((asked.options[:, None] == answers) - odds) * asked.allowed, asked)

    learner.learn(name, asked.facts.values, wanted)


def learn_to_shoot(learner: Learner, deals: Deals, asked: Decisions) -> None:
    merlin = (deals.part[asked.game] == MERLIN).argmax(axis=1)
    imitate(learner, "expert.shot", asked, merlin, policy.habits(learner.networks, asked))


def learn_to_read(learner: Learner, deals: Deals, turns: Sequence[Turn], rng: np.random.Generator) -> None:
    """Make the true Evil side and Merlin likelier, as a spectator sees them at one moment of each game."""
    games, players = deals.part.shape
    length = np.bincount(np.concatenate([turn.after.game for turn in turns]))
    moment = np.where(rng.random(games) < _AT_THE_END, length - 1, rng.integers(length))
    side, merlin = true_side(deals), (deals.part == MERLIN).argmax(axis=1)
    surprise = np.zeros((games, *is_evil(players).shape), np.float32)
    for number, turn in reversed(list(enumerate(turns))):
        judged = turn.after.take(np.flatnonzero(moment[turn.after.game] == number))
        surprise[judged.game] = -_chances(judged)
        surprise[judged.game, merlin[judged.game], side[judged.game]] += 1
        for clues in turn.clues:
            learner.learn(clues.network, clues.inputs, partial(_by_weight, clues, surprise[turn.after.game]))


def distrust_evil(learner: Learner) -> None:
    """An Evil person's word must not count for what they say, however often scripts tell the truth."""
    [layer] = learner.networks["opinions"]
    # A Good speaker's weight is the first output, and an Evil one's adds the third. A person's is the bias.
    both = [0, len(layer) // PARTS]
    excess = max(0.0, float(layer[both, -1].sum())) / 2
    layer[both] += excess * np.array([1, -1], np.float32)


def _chances(tables: Tables) -> Numbers:
    """By game, Merlin's seat and Evil side."""
    log_odds = tables.conduct.sum(axis=1, keepdims=True) + tables.merlin
    log_odds -= log_odds.max(axis=(1, 2), keepdims=True)
    odds: Numbers = np.exp(np.maximum(log_odds, -40)) * tables.logic[:, None] * (1 - is_evil(tables.players))
    return odds / odds.sum(axis=(1, 2), keepdims=True)


def _by_weight(clues: Clues, surprise: Numbers, weights: Numbers) -> Numbers:
    """The reverse of `Clues.evidence` and `reading.weighed`."""
    games, players, options = surprise.shape
    by_part: Numbers = np.empty((games, players, PARTS, options), np.float32)
    by_part[:, :, 0] = surprise.sum(axis=1, keepdims=True)
    np.multiply(by_part[:, :, 0], is_evil(players), out=by_part[:, :, 1])
    by_part[:, :, 2] = surprise
    if clues.relations.ndim == 3:
        by_part = by_part.reshape(games, -1, options)
    return np.asarray(
        (by_part @ clues.relations.swapaxes(-1, -2)).reshape(games * players, -1).T - _MODESTY * weights
    )

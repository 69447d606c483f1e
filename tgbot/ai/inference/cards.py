"""How likely each deal makes the counts of Fails. It is zero only where the rules forbid a count."""

import numpy as np

from tgbot.ai.inference.deals import Deals
from tgbot.ai.inference.network import Model
from tgbot.ai.inference.seat_sets import Floats, Ints
from tgbot.ai.inference.timeline import Ballot, Timeline
from tgbot.game import QUESTS_TO_WIN

SITUATIONS = 5
MOST_EVIL = 4

# No real games have Excalibur. These say that a flip which makes a Fail is mostly Evil's work, and one
# which undoes a Fail is mostly Good's: the odds of each, for a Good and for an Evil bearer.
_MAKES_A_FAIL = np.array([0.15, 1.0])
_UNDOES_A_FAIL = np.array([1.0, 0.2])


def situation(quest: Ballot) -> int:
    return int(
        situations(quest.fails_needed, quest.when.successes, quest.when.failures, quest.team.bit_count())
    )


def situations(
    fails_needed: Ints | int, successes: Ints | int, failures: Ints | int, size: Ints | int
) -> Ints:
    """People play Fail more readily in some positions than in others."""
    decides = np.maximum(successes, failures) == QUESTS_TO_WIN - 1
    early = np.where(successes + failures > 0, 2, np.where(size > 2, 3, 4))
    return np.where(fails_needed > 1, 0, np.where(decides, 1, early)).astype(np.intp)


def by_cards(seen: Timeline, deals: Deals, model: Model) -> Floats:
    chances = np.ones(len(deals.evil()))
    for quest in seen.quests:
        chances *= _likelihood(quest, deals, seen.compelled, model.fails)
    return chances


def _likelihood(quest: Ballot, deals: Deals, compelled: bool, fails: Floats) -> Floats:
    evil = deals.evil(quest.when.swapped) & quest.team
    lancelot = deals.seat("good_lancelot" if quest.when.swapped else "evil_lancelot")
    bound = lancelot & quest.team if compelled else np.zeros_like(evil)
    free = np.bitwise_count(evil ^ bound)
    # The table is padded with zeros, which any impossible number of Fails lands on, a negative one too.
    chances = np.zeros((MOST_EVIL + 1, 2 * MOST_EVIL + 1))
    chances[:, : MOST_EVIL + 1] = fails[situation(quest)]
    chosen = quest.fails - (bound > 0)
    if quest.flip is None:
        as_played: Floats = chances[free, chosen]
        return as_played

    def was_a_fail(played: Floats) -> Floats:
        return np.where(bound & target, 1.0, (evil & target > 0) * played / np.maximum(free, 1))

    bearer, target = evil >> quest.flip[0] & 1, 1 << quest.flip[1]
    made = chances[free, chosen - 1] * (1 - was_a_fail(chosen - 1.0)) * _MAKES_A_FAIL[bearer]
    undone = chances[free, chosen + 1] * was_a_fail(chosen + 1.0) * _UNDOES_A_FAIL[bearer]
    either: Floats = made + undone
    return either

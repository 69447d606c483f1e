"""Keeps the experts good company: playing at people's pace, with people's habits, and evenly matched.

Left to winning alone, they reject nearly every team and never let a quest through. So each habit has a
reward, which grows while tables of experts fall short of its target, and fades when they pass it.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp

import numpy as np

from tgbot.ai.inference.seat_sets import Flags
from tgbot.ai.learned.arrays import Numbers, as_masks
from tgbot.ai.learned.decisions import Decisions
from tgbot.ai.learned.playouts import Turn
from tgbot.devtools.training.seating import Seating

# A move must gain this much chance of winning to be made e times likelier than people make it. So the
# players stay mixed and human where little is at stake.
_LOYALTY = {"team": 0.012, "vote": 0.006, "card": 0.015, "opinion": 0.03}
_GOOD_WINS = 0.47
# By habit: its target, and the reward for each unit by which the experts fall short of that.
_HABITS = {
    "approves_first": (0.69, 0.15),
    "approves_later": (0.55, 0.15),
    "passed_with_evil": (0.26, 0.6),
}
# This share of each reward is kept for good, so that the gap closes in the end.
_KEPT = 0.015


def restraint(asked: Decisions, company: Numbers) -> Numbers:
    """By feature and seat asked: how hard the expert's weight is pulled back to zero, which is people's way.

    There is always a little, because a move that is never tried can't be learned. There is much more where
    a table of experts would invent signals that no person knows: on the first quest, and in whether a
    leader joins and backs their own team.
    """
    own_team = np.array([name == "self" for name in asked.features.names], np.float32)[:, None]
    own_team = own_team + (asked.kind == "vote") * asked.facts["leads"]
    return np.asarray(1e-4 + company * (0.008 * own_team + 0.003 * asked.facts["first_quest"]))


@dataclass(slots=True)
class Manners:
    """For one size of table. Rewards are in chances of winning."""

    kept: dict[str, float] = field(default_factory=lambda: dict.fromkeys(_HABITS, 0.0))
    rewards: dict[str, float] = field(default_factory=lambda: dict.fromkeys(_HABITS, 0.0))
    # Evil keeps this many times closer than Good to people's habits, which is what evens the sides.
    evil_loyalty: float = 1.0

    def loyalty(self, asked: Decisions, company: Numbers) -> Numbers | float:
        """`company` is 1 at a table of experts, and near 0 for an expert among other players."""
        if asked.kind == "opinion":
            return _LOYALTY[asked.kind]
        evil = np.where(asked.facts["evil"] > 0, np.float32(self.evil_loyalty), np.float32(1))
        return _LOYALTY[asked.kind] * (0.15 + company * (evil - 0.15))

    def reward(self, asked: Decisions) -> Numbers | int:
        """By option and seat asked."""
        facts, rewards, first = asked.facts, self.rewards, asked.facts["first_quest"]
        if asked.kind == "vote":
            approving = rewards["approves_first"] * first + rewards["approves_later"] * (1 - first)
            return asked.features["yes"] * approving
        if asked.kind == "card":
            return (
                asked.features["yes"] * -rewards["passed_with_evil"] * (1 - first) * (1 - facts["takes_two"])
            )
        return 0

    def adjust(self, seating: Seating, turns: Sequence[Turn], judged: Flags) -> None:
        """By how the games that are `judged` went."""
        seen = defaultdict(list)
        for turn in turns:
            tables, ballots = turn.minds.tables, turn.ballots
            approving, open_vote = np.bitwise_count(ballots.approvals) / tables.players, tables.spare > 0
            passed = (ballots.fails == 0) & (tables.played > 0) & (tables.fails_needed == 1)
            for habit, kept, chance in (
                ("approves_first", approving, open_vote & (tables.played == 0)),
                ("approves_later", approving, open_vote & (tables.played > 0)),
                ("passed_with_evil", ballots.team & as_masks(seating.deals.evil[tables.game]) > 0, passed),
            ):
                seen[habit].append(kept[chance & judged[tables.game]])
        for habit, (target, weight) in _HABITS.items():
            # People reject more first teams at larger tables.
            eased = 0.12 * (habit == "approves_first" and seating.style.shape[1] > 6)
            reward = weight * (target - eased - float(np.concatenate(seen[habit]).mean()))
            self.kept[habit] = max(0, self.kept[habit] + _KEPT * reward)
            self.rewards[habit] = max(0, self.kept[habit] + reward)
        gap = _GOOD_WINS - float(seating.good_wins()[judged].mean())
        self.evil_loyalty = min(max(0.5, self.evil_loyalty * exp(gap / 5)), 10)

"""How likely a computer player is to take each option.

One network has learned what people do. A second has learned, by playing, how to do better, and its scores
are added to the first's. There is one of those for each kind of company, because people's habits call for
other play than computers' do. A level is how much of each is used.
"""

from typing import Literal

import numpy as np

from tgbot.ai.inference.seat_sets import Flags, Ints
from tgbot.ai.learned.arrays import Numbers, softmax
from tgbot.ai.learned.decisions import Decisions
from tgbot.ai.learned.networks import Network, Networks, run

Level = Literal["beginner", "regular", "expert"]
# These are the weights of people's habits and of the training. Weaker habits make for more random play.
LEVELS: dict[Level, tuple[float, float]] = {
    "beginner": (0.7, 0.0),
    "regular": (1.0, 0.35),
    "expert": (1.0, 1.0),
}
# An option that is ruled out gets this score.
NEVER = np.float32(-100)
# The shot is the last move, so mixing it pays less than aiming well.
AIM = 4
# A kind of company holds below its share of computers at the table. It has its own network for these kinds
# of decision, whose name ends in its key.
COMPANIES = {"_among_people": 0.31, "_mixed": 0.75, "": 2.0}
BY_COMPANY = ("team", "vote", "card")
# With two quests lost, Good never backs a team whose chance is under this share of the best one's.
_HOPELESS = 0.02


def scores(network: Network, asked: Decisions) -> Numbers:
    return weigh(run(network, asked.facts.values), asked)


def weigh(weights: Numbers, asked: Decisions) -> Numbers:
    """A network gives each feature a weight, and an option's score is the weighted sum of its features."""
    weighed: Numbers = np.einsum("fp,fop->op", weights, asked.features.values)
    return weighed


def habits(networks: Networks, asked: Decisions) -> Numbers:
    if asked.kind != "opinion":
        return scores(networks[f"people.{asked.kind}"], asked)
    # The real games have no talk. Players say what looks right and keep to it; Evil leans to lies,
    # Merlin a little to the truth, and the rest of Good wholly.
    features, honesty = asked.features, 2 - 1.3 * asked.facts["evil"] - 1.6 * asked.facts["merlin"]
    usual: Numbers = features["looks_evil"] + features["said_before"] + 0.5 * features["on_previous"]
    return usual + honesty * features["is_evil"]


def expert(asked: Decisions) -> str:
    """The name of the trained network. All the games of a batch must have the same kind of company."""
    computers = asked.facts["computers"].mean()
    company = next(name for name, below in COMPANIES.items() if computers < below)
    return f"expert.{asked.kind}{company if asked.kind in BY_COMPANY else ''}"


def sensible(asked: Decisions) -> Flags:
    """The options that don't throw the game away. No level takes any other."""
    facts = asked.facts
    good = facts["evil"] == 0
    cornered = good & (facts["two_lost"] > 0)
    if asked.kind == "team":
        safe = asked.features["own_safe"]
        return np.asarray(~cornered | (safe >= _HOPELESS * safe.max(axis=0)))
    if asked.kind == "vote":
        # The last team can't do worse than its rejection, which loses the quest or the game.
        last = good & (facts["last_team"] > 0)
        return np.stack([~last, last | ~cornered | (facts["own_share"] >= _HOPELESS)])
    if asked.kind == "card":
        decides = facts["two_won"] + facts["two_lost"] * (1 - facts["takes_two"]) > 0
        return np.stack([~decides, np.ones_like(decides)])
    return asked.allowed


def level_scores(networks: Networks, asked: Decisions, level: Level = "expert") -> Numbers:
    habit, training = LEVELS[level]
    total = habit * habits(networks, asked) + training * scores(networks[expert(asked)], asked)
    if asked.kind == "shot":
        total *= 1 + (AIM - 1) * training
    return only(sensible(asked), total)


def only(allowed: Flags, scores: Numbers) -> Numbers:
    return scores if allowed.all() else np.where(allowed, scores, scores.min(axis=0) + NEVER)


def chances(networks: Networks, asked: Decisions, level: Level = "expert") -> Numbers:
    return softmax(level_scores(networks, asked, level))


def draw(odds: Numbers, rng: np.random.Generator) -> Ints:
    """The index of an option for each seat asked."""
    running = odds.cumsum(axis=0)
    drawn: Ints = (running < (1 - rng.random(odds.shape[1], np.float32)) * running[-1]).sum(axis=0)
    return drawn

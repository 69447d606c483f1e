"""Who plays each seat in a batch of games."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tgbot.ai.inference.seat_sets import Ints
from tgbot.ai.learned import policy
from tgbot.ai.learned.arrays import Numbers, softmax
from tgbot.ai.learned.decisions import Decisions
from tgbot.ai.learned.minds import MERLIN
from tgbot.ai.learned.networks import Networks
from tgbot.ai.learned.playouts import Deals, Playouts, Turn
from tgbot.devtools.training.scripts import Script
from tgbot.game import Rejections

# A seat's style is one of these, or else a script. A rival copies another program's recorded games.
EXPERT, PERSON, RIVAL, FIRST_SCRIPT = range(4)
# People see faces and read the chat, so a Good person's word is taken to lean this far to the truth, in
# log-odds. No real games measure it.
_HUNCH = 1.0


@dataclass(frozen=True, slots=True)
class Answered:
    asked: Decisions
    chances: Numbers
    # This is the index of the option that each seat took.
    taken: Ints


class Seating:
    """It starts with an expert in every seat."""

    def __init__(self, deals: Deals, networks: Networks, rng: np.random.Generator, rule: Rejections) -> None:
        self.deals, self._networks, self._rng = deals, networks, rng
        self.playouts = Playouts(deals, self._answer, networks, rng, rule)
        self.style = np.full(deals.part.shape, EXPERT)
        self.scripts: list[Script] = []
        self.answered: list[Answered] = []
        # People differ in how readily they approve, and in how closely they keep to the usual habits.
        self._leaning = rng.normal(0, 0.7, deals.part.shape).astype(np.float32)
        self._care = rng.uniform(0.7, 1.4, deals.part.shape).astype(np.float32)

    def add(self, script: Script, games: Ints) -> None:
        seats = script.seats(self.deals)[games]
        games, seats = games[seats >= 0], seats[seats >= 0]
        self.add_at(script, games, seats)

    def add_at(self, script: Script, games: Ints, seats: Ints) -> None:
        self.style[games, seats] = FIRST_SCRIPT + len(self.scripts)
        self.scripts.append(script)
        if script.talk is not None:
            self.playouts.talk[games, seats] = script.talk

    def play(self) -> Sequence[Turn]:
        games, players = self.style.shape
        self.playouts.computer &= self.style == EXPERT
        return list(self.playouts.play(self.playouts.opening(np.arange(games) % players)))

    def good_wins(self) -> Numbers:
        """By game, Good's chance once the quests were over. It varies less than the result does."""
        wins = np.zeros(len(self.style), np.float32)
        for shot in (each for each in self.answered if each.asked.kind == "shot"):
            merlin = self.deals.part[shot.asked.game].T == MERLIN
            wins[shot.asked.game] = 1 - (shot.chances * merlin).sum(axis=0)
        return wins

    def _answer(self, asked: Decisions) -> Ints:
        style = self.style[asked.game, asked.seat]
        scores = policy.level_scores(self._networks, asked)
        for other in np.unique(style[style != EXPERT]):
            if other < FIRST_SCRIPT or asked.kind in self.scripts[other - FIRST_SCRIPT].habits:
                who = np.flatnonzero(style == other)
                scores[:, who] = self._scores(other, asked.take(who))
        chances = softmax(scores)
        taken = policy.draw(chances, self._rng)
        self.answered.append(Answered(asked, chances, taken))
        return asked.options[taken]

    def _scores(self, style: int, asked: Decisions) -> Numbers:
        if style >= FIRST_SCRIPT:
            return policy.only(policy.sensible(asked), self.scripts[style - FIRST_SCRIPT].scores(asked))
        if style == RIVAL:
            return policy.only(asked.allowed, policy.scores(self._networks[f"rival.{asked.kind}"], asked))
        scores = policy.habits(self._networks, asked) * self._care[asked.game, asked.seat]
        if asked.kind == "vote":
            scores[1] += self._leaning[asked.game, asked.seat]
        if asked.kind == "opinion":
            # Some Evil people cover for their allies, and as many turn on them to look Good.
            hunch = _HUNCH + 2 * self._leaning[asked.game, asked.seat] * (asked.facts["evil"] > 0)
            scores += hunch * self.deals.evil[asked.game].T * asked.features["suspects"]
        return policy.only(asked.allowed, scores)

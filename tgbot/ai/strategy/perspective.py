"""What one seat knows and believes while it decides."""

from functools import cached_property
from random import Random

import numpy as np

from tgbot.ai.inference.beliefs import Beliefs, private_beliefs, public_beliefs
from tgbot.ai.inference.seat_sets import Floats, Ints, mask, members, seats_in, sets_of
from tgbot.ai.inference.timeline import Claim, timeline
from tgbot.game import QUESTS_TO_WIN, View, standing

# A leader likes or dislikes each player by about this share, so that close choices can go either way.
_PREFERENCE_NOISE = 0.05


class Perspective:
    def __init__(self, view: View, rng: Random) -> None:
        if view.seat is None or view.secret is None:
            raise ValueError("a spectator has nothing to decide")
        self.board, self.seat, self.secret = view.board, view.seat, view.secret
        self.rng = rng
        self.claims: tuple[Claim, ...] = tuple(
            (said.by, said.seat, "evil" if said.value == "evil" else "good")
            for said in standing(view.board.statements)
            if said.kind == "report" and said.seat is not None
        )
        self.options = view.prompt.options if view.prompt else ()
        self.seen = timeline(view.board)
        self.quest = view.board.track[view.board.quest - 1]
        self.team = np.array([mask(view.board.team)])
        self.is_evil = view.secret.side == "evil"
        # This many more teams can be named for this quest after the present one.
        self.spare = view.board.rules.rejections.limit - view.board.rejections - 1
        self.good_can_win = self.seen.now.successes == QUESTS_TO_WIN - 1
        self.evil_can_win = self.seen.now.failures == QUESTS_TO_WIN - 1

    @cached_property
    def beliefs(self) -> Beliefs:
        return private_beliefs(self.seen, self.seat, self.secret, self.claims)

    @cached_property
    def public_beliefs(self) -> Beliefs:
        return public_beliefs(self.seen, self.claims)

    @cached_property
    def as_servant(self) -> Beliefs:
        """What a Servant would believe in this seat. Merlin and Evil act on it to stay hidden."""
        return self.public_beliefs.if_good(self.seat)

    def own_teams(self, size: int) -> Ints:
        teams = sets_of(self.board.players, size)
        return teams.compress(teams >> self.seat & 1)

    def best(self, scores: Floats) -> int:
        """The index of the highest score, by lot among those that only rounding tells apart."""
        return int(self.rng.choice(np.flatnonzero(scores >= scores.max() - 1e-9).tolist()))

    def best_team(self, teams: Ints, scores: Floats) -> tuple[int, ...]:
        likes = [self.rng.gauss(0, _PREFERENCE_NOISE) for _ in range(self.board.players)]
        return seats_in(int(teams[self.best(scores * np.exp(members(teams, self.board.players) @ likes))]))

    def best_seat(self, by_seat: Floats) -> int:
        seats = [option for option in self.options if isinstance(option, int)]
        return seats[self.best(by_seat[seats])]

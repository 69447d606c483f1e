"""What one seat of a real game knows and believes while it decides."""

from functools import cached_property

import numpy as np

from tgbot.ai.inference import hearing
from tgbot.ai.inference.beliefs import Beliefs
from tgbot.ai.inference.logic import by_side, deals_that_fit
from tgbot.ai.inference.seat_sets import Floats, Ints, mask
from tgbot.ai.inference.timeline import learned_sides
from tgbot.ai.learned.arrays import by_seat, sides
from tgbot.ai.learned.decisions import Decisions, Questions
from tgbot.ai.learned.following import follow
from tgbot.ai.learned.minds import Belief, Knowledge, Minds, part_of
from tgbot.game import QUESTS_TO_WIN, View, shown_as

_ROW = np.zeros(1, np.intp)


class Perspective:
    def __init__(self, view: View) -> None:
        if view.seat is None or view.secret is None:
            raise ValueError("a spectator has nothing to decide")
        self.board, self.seat, self.secret = view.board, view.seat, view.secret
        self.options = view.prompt.options if view.prompt else ()
        self._table = follow(view.board, view.people)
        self.seen = self._table.seen
        self.quest = view.board.track[view.board.quest - 1]
        self.team: Ints = np.array([mask(view.board.team)], np.int16)
        self.is_evil = view.secret.side == "evil"
        self.good_can_win = self.seen.now.successes == QUESTS_TO_WIN - 1
        self.evil_can_win = self.seen.now.failures == QUESTS_TO_WIN - 1
        self._seats = np.array([view.seat])

    @cached_property
    def beliefs(self) -> Beliefs:
        return self._summed_up(self._minds.own)

    @cached_property
    def as_servant(self) -> Beliefs:
        """What a Servant would believe in this seat. Merlin and Evil can act on it to stay hidden."""
        return self._summed_up(self._table.minds.servant)

    def question(self, kind: str) -> Decisions:
        """A "team", a "vote", a "card" or the "shot", as the trained player takes it."""
        questions = Questions(self._minds, self._table.facts)
        if kind == "team":
            return questions.team(_ROW)
        if kind == "shot":
            return questions.shot(_ROW, self._seats)
        return questions.yes_or_no(kind, questions.about_team(self.team)[1], _ROW, self._seats)

    def whom_to_name(self, stance: int) -> Decisions:
        return Questions(self._minds, self._table.facts).opinion(
            _ROW, self._seats, np.array([stance], np.float32)
        )

    @cached_property
    def _minds(self) -> Minds:
        """Every seat's row is filled with this seat's knowledge, and only its own is used."""
        players, everyone = self.board.players, (1 << self.board.players) - 1
        merlins = [mask(shown.seats) for shown in self.secret.sightings if "merlin" in shown_as(shown.label)]
        knowledge = Knowledge(
            np.full((1, players), part_of(self.secret.role, self.secret.side)),
            np.tile(self._logic().astype(np.float32), (1, players, 1)),
            by_seat(np.full((1, players), merlins[0] if merlins else everyone ^ 1 << self.seat), players),
        )
        return Minds(self._table.minds, knowledge)

    def _logic(self) -> Floats:
        board, seen, secret = self.board, self.seen, self.secret
        reports = [*self._table.reports, *learned_sides(seen, secret.learned)]
        odds = by_side(seen, deals_that_fit(seen, self.seat, secret), reports)
        odds = odds * hearing.by_claims(board, sides(board.players), (self.seat, secret.role))
        # Single precision must not round an unlikely side to an impossible one.
        return np.where(odds > 0, np.maximum(odds / odds.max(), 1e-7), 0)

    def _summed_up(self, belief: Belief) -> Beliefs:
        merlin = self._minds.merlin(_ROW, self._seats)[0]
        return Beliefs(
            sides(self.board.players),
            belief.chances[0, self.seat].astype(np.float64),
            merlin.astype(np.float64),
        )

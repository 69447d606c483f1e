"""The chance of each deal, from what the table has seen and what one seat knows besides."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tgbot.ai.inference.cards import by_cards
from tgbot.ai.inference.deals import Deals, every_deal
from tgbot.ai.inference.features import encode
from tgbot.ai.inference.joint import Candidates, joint
from tgbot.ai.inference.logic import by_reports, deals_that_fit
from tgbot.ai.inference.network import FITTED, Evidence, Model, read_evidence
from tgbot.ai.inference.seat_sets import Floats, Ints, mask, members, overlap, sets_of
from tgbot.ai.inference.timeline import SideReport, Timeline, learned_sides
from tgbot.game import EVIL_SEATS, Secret, shown_as


@dataclass(frozen=True, slots=True)
class Beliefs:
    """The chance that each of `sets` is the Evil side now, and of each seat being Merlin."""

    sets: Ints
    chances: Floats
    merlin: Floats

    @property
    def evil(self) -> Floats:
        return np.asarray(self.chances @ members(self.sets, len(self.merlin)))

    def safe(self, teams: Ints, fails_needed: int) -> Floats:
        """For each team, the chance that it holds too few Evil players to sink its quest."""
        return np.asarray((overlap(teams, self.sets) < fails_needed) @ self.chances)


# Every computer at a table asks about the same position, one after another.
@lru_cache(maxsize=6)
def _evidence(seen: Timeline, model: Model) -> Evidence:
    return read_evidence(seen, encode(seen), model)


@lru_cache(maxsize=64)
def public_beliefs(seen: Timeline, model: Model = FITTED) -> Beliefs:
    return _weigh(seen, every_deal(seen.roles), [], Candidates.anyone(seen.players), model)


def private_beliefs(seen: Timeline, seat: int, secret: Secret, model: Model = FITTED) -> Beliefs:
    own = np.eye(seen.players)[seat]
    merlin = own if secret.role == "merlin" else 1 - own
    percival = own if secret.role == "percival" else 1 - own
    for shown in secret.sightings:
        if "merlin" in shown_as(shown.label):
            merlin = members(np.array([mask(shown.seats)]), seen.players)[0]
    deals, reports = deals_that_fit(seen, seat, secret), learned_sides(seen, secret.learned)
    # A seat's own moves tell it nothing, and counting them would only harden its first guess.
    return _weigh(seen, deals, reports, Candidates(1 - own, merlin, percival), model)


def _weigh(
    seen: Timeline, deals: Deals, reports: list[SideReport], candidates: Candidates, model: Model
) -> Beliefs:
    prior = by_cards(seen, deals, model) * by_reports(deals, reports)
    deals, prior = deals[prior > 0], prior[prior > 0]
    weights = joint(seen, deals, prior, _evidence(seen, model), candidates)
    by_deal = weights @ np.ones(seen.players)
    sets, total = sets_of(seen.players, EVIL_SEATS[seen.players]), by_deal.sum()
    chances = np.bincount(deals.evil(seen.now.swapped), by_deal, 1 << seen.players)[sets]
    return Beliefs(sets, chances / total, np.ones(len(prior)) @ weights / total)

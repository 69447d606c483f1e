"""What the rules and a seat's own secrets say of each deal, before anyone's behaviour is read."""

from collections.abc import Sequence

import numpy as np

from tgbot.ai.inference.cards import by_cards
from tgbot.ai.inference.deals import Deals, every_deal
from tgbot.ai.inference.network import FITTED
from tgbot.ai.inference.seat_sets import Floats, Ints, mask, sets_of
from tgbot.ai.inference.timeline import SideReport, Timeline, learned_sides
from tgbot.game import EVIL_SEATS, Secret, shown_as

# A Good and an Evil holder of the Lady are taken to tell the truth this often.
_HONESTY = np.array([0.98, 0.5])


def possible_evil(seen: Timeline, seat: int, secret: Secret) -> Ints:
    """The Evil side of each deal that logic alone leaves open to the seat."""
    deals = deals_that_fit(seen, seat, secret)
    possible = by_reports(deals, learned_sides(seen, secret.learned)) * by_cards(seen, deals, FITTED) > 0
    return deals[possible].evil(seen.now.swapped)


def deals_that_fit(seen: Timeline, seat: int, secret: Secret) -> Deals:
    """The deals that give the seat its role, and show it whom it was shown."""
    deals, own = every_deal(seen.roles), 1 << seat
    deals = deals[deals.seats_for(secret.role) & own > 0]
    for shown in secret.sightings:
        roles, known = shown_as(shown.label), mask(shown.seats)
        placed = deals.seats(roles) & ~own
        if "merlin" in roles:
            deals = deals[(placed & ~known == 0) & (deals.unplaced() & known > 0)]
        else:
            deals = deals[placed == known]
    return deals


def by_reports(deals: Deals, reports: Sequence[SideReport]) -> Floats:
    chances = np.ones(len(deals.evil()))
    for report in reports:
        evil = deals.evil(report.when.swapped)
        true = (evil >> report.about & 1) == (report.side == "evil")
        honesty = 1.0 if report.speaker is None else _HONESTY[evil >> report.speaker & 1]
        chances *= np.where(true, honesty, 1 - honesty)
    return chances


def by_side(seen: Timeline, deals: Deals, reports: Sequence[SideReport]) -> Floats:
    """For each set that could be the Evil side now: how likely the cards and the reports make it, up to 1."""
    chances = by_cards(seen, deals, FITTED) * by_reports(deals, reports)
    summed = np.bincount(deals.evil(seen.now.swapped), chances, 1 << seen.players)
    return np.asarray(summed[sets_of(seen.players, EVIL_SEATS[seen.players])] / summed.max())

"""Deals many games at once."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from functools import cache
from itertools import combinations
from typing import get_args

import numpy as np

from tgbot.ai.learned.arrays import as_masks, by_seat
from tgbot.ai.learned.playouts import Deals
from tgbot.ai.learned.tables import MIX
from tgbot.game import Refusal, Rules, Shooter, mix


def joined(deals: Sequence[Deals]) -> Deals:
    return Deals(*(np.concatenate([getattr(each, field.name) for each in deals]) for field in fields(Deals)))


def deal_many(players: int, games: int, rng: np.random.Generator, standard: float = 1.0) -> Deals:
    """That share of the games has the standard mix, and the rest have any."""
    mixes = _mixes(players)
    deals = mixes.take(rng.integers(len(mixes.part), size=games) * (rng.random(games) > standard))
    order = rng.random((games, players)).argsort(axis=1)
    shown = by_seat(np.take_along_axis(deals.shown, order, axis=1), players)
    return Deals(
        deals.mix,
        np.take_along_axis(deals.part, order, axis=1),
        as_masks(np.take_along_axis(shown, order[:, None], axis=2)),
        (order == deals.shooter[:, None]).argmax(axis=1),
    )


@cache
def _mixes(players: int) -> Deals:
    """Every legal mix, unshuffled, with the standard one first."""
    picks = [picked for count in range(len(MIX) + 1) for picked in combinations(MIX, count)]
    deals = []
    for rules in [
        Rules(),
        *(Rules(roles=picked, shooter=who) for picked in picks for who in get_args(Shooter)),
    ]:
        with suppress(Refusal):
            roles = mix(rules, players)
            deals.append(Deals.of(roles, roles.index(rules.shooter)))
    return joined(deals)

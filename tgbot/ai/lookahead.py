"""Plays a finished game on from one of its steps, many times over, to see what a choice was worth."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from tgbot.ai.inference.seat_sets import Ints, mask
from tgbot.ai.learned import policy
from tgbot.ai.learned.decisions import Decisions
from tgbot.ai.learned.following import follow
from tgbot.ai.learned.networks import trained
from tgbot.ai.learned.playouts import Deals, Playouts
from tgbot.game import Board, State, rewind, view

# A batch has about this many seats in all, which holds its memory under 20 MB.
_SEATS_IN_A_BATCH = 1200


def outlook(
    board: Board, events: int, options: Sequence[tuple[int, ...]], playouts: int, rng: Random
) -> list[int]:
    """For each option, how many of `playouts` games by expert computers Good won, in the true deal.

    The game is cut after `events` events, where a team or a vote was due. An option is the team, or the
    seats that approve. From there on nobody uses the Lady or Excalibur, picks a quest or changes sides.
    """
    position, generator = rewind(board)[events], np.random.default_rng(rng.getrandbits(64))
    tried = np.repeat([mask(option) for option in options], playouts)
    batches = np.array_split(tried, -(-len(tried) * board.players // _SEATS_IN_A_BATCH))
    won = np.concatenate([_good_won(position, batch, generator) for batch in batches])
    return list(map(int, won.reshape(len(options), playouts).sum(axis=1)))


def _good_won(position: State, tried: Ints, rng: np.random.Generator) -> Ints:
    board, copies = view(position, None).board, np.zeros(len(tried), np.intp)
    tables = replace(follow(board).minds.tables.take(copies), game=np.arange(len(tried)))
    first, at_the_vote = tables.past.shape[1], bool(position.team)

    def answer(asked: Decisions) -> Ints:
        if asked.turn == first and asked.kind == "team":
            return copies[asked.game] + mask(position.team) if at_the_vote else tried[asked.game]
        if asked.turn == first and asked.kind == "vote" and at_the_vote:
            return tried[asked.game] >> asked.seat & 1
        return asked.options[policy.draw(policy.chances(trained(), asked), rng)]

    deals = Deals.of(position.roles, position.shooter, [position.side(seat) for seat in position.seats])
    order = list(dict.fromkeys([*dict(position.results), position.quest, *position.unplayed]))
    playouts = Playouts(deals.take(copies), answer, trained(), rng, position.rules.rejections, order)
    for _ in playouts.play(tables):
        pass
    return playouts.good_won.astype(np.intp)

"""The playouts repeat the base rules on arrays, so they are held to the engine and to the live player."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.table import positions, table, tables
from tgbot.ai import outlook, preferences
from tgbot.ai.inference.seat_sets import mask, seats_in
from tgbot.ai.learned import policy
from tgbot.ai.learned.networks import trained
from tgbot.ai.learned.playouts import Deals, Playouts
from tgbot.game import deal, view

OPTIONAL = {"lady": False, "targeting": False, "excalibur": False, "lancelots": None}
YES = (("approve",), ("fail",))


@settings(max_examples=settings().max_examples // 2)
@given(tables, st.integers(0, 2**32))
def test_a_playout_asks_what_the_engine_asks_and_the_expert_answers_alike(table, seed):
    rules, rng = table[0].model_copy(update=OPTIONAL), Random(seed)
    played = list(positions(deal(rules, table[1], rng), rng))
    (first, _), (last, _) = played[0], played[-1]
    # A playout doesn't ask Good for a card.
    left = [(s, m) for s, m in played if m and (s.step.kind != "card" or s.side(m.seat) == "evil")]

    def answer(asked):
        answers = []
        for column, seat in enumerate(asked.seat.tolist()):
            state, move = next((s, m) for s, m in left if m.prompt == left[0][1].prompt and m.seat == seat)
            left.remove((state, move))
            assert state.step.kind == asked.kind
            if column == 0 and asked.kind in ("team", "vote"):
                option = seats_in if asked.kind == "team" else lambda yes: (("reject", "approve")[yes],)
                live = dict(preferences(view(state, seat)))
                expected = [live[option(each)] for each in asked.options.tolist()]
                assert policy.chances(trained(), asked)[:, 0] == pytest.approx(expected, abs=0.02)
            answers.append({"team": mask, "shot": max}.get(asked.kind, YES.__contains__)(move.choice))
        return np.array(answers)

    playouts = Playouts(
        Deals.of(first.roles, first.shooter), answer, trained(), np.random.default_rng(0), rules.rejections
    )
    playouts.talk[:] = 0
    list(playouts.play(playouts.opening(np.array([first.first_leader]))))
    assert left == []
    assert playouts.good_won[0] == (last.outcome.winner == "good")


def test_the_outlook_tries_each_team_and_each_vote_in_the_true_deal():
    last_team = table(leader=2, limit=2).fail().fail().reject().fail().board
    lost, saved = outlook(last_team, 8, [(0, 4), (0, 1)], 60, Random(0))
    assert lost == 0 < saved
    board = table(leader=3).fail().fail().fail().board
    approved, rejected = outlook(board, 7, [(2, 3, 4), (3, 4)], 60, Random(0))
    assert approved == 0 < rejected
    assert outlook(board, 7, [(2, 3, 4), (3, 4)], 60, Random(0)) == [approved, rejected]

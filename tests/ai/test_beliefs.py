from itertools import permutations
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.table import positions, table, tables
from tgbot.ai.inference.beliefs import private_beliefs, public_beliefs
from tgbot.ai.inference.seat_sets import mask
from tgbot.ai.inference.timeline import timeline
from tgbot.game import deal, start, view


def public(game):
    return public_beliefs(timeline(game.board))


def private(seen):
    return private_beliefs(timeline(seen.board), seen.seat, seen.secret)


def evil_now(state):
    return mask(seat for seat in state.seats if state.side(seat) == "evil")


def test_before_anything_happens_everyone_is_equally_suspect():
    assert public(table(players=10)).evil == pytest.approx([0.4] * 10)
    assert public(table(players=10)).merlin == pytest.approx([0.1] * 10)


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"roles": ["percival", "mordred"], "shooter": "mordred"},
        {"roles": ["oberon"]},
        {"lancelots": "known"},
    ],
)
def test_the_deal_alone_leaves_open_just_the_deals_that_would_look_the_same(rules):
    state = table(**rules).state
    others = [start(state.rules, roles, 0) for roles in set(permutations(state.roles))]
    for seat in state.seats:
        alike = [other for other in others if view(other, seat).secret == view(state, seat).secret]
        beliefs = private(view(state, seat))
        sides, merlins = [evil_now(o) for o in alike], [o.roles.index("merlin") for o in alike]
        assert beliefs.chances == pytest.approx([sides.count(each) / len(alike) for each in beliefs.sets])
        assert beliefs.merlin == pytest.approx([merlins.count(each) / len(alike) for each in state.seats])


def test_two_fails_from_two_players_convict_both():
    assert public(table().fail(3, 4)).evil == pytest.approx([0, 0, 0, 1, 1])


def test_a_servant_on_a_failed_pair_knows_the_other_is_evil():
    assert private(table().propose(2, 4).vote().cards({4}).seen_by(2)).evil[4] == pytest.approx(1)


def test_approving_a_team_that_then_fails_looks_worse_than_rejecting_it():
    evil = public(table(players=7).propose(0, 6).vote(approving={0, 1, 5, 6}).cards({6})).evil
    assert evil[5] > evil[2]


def test_the_assassin_suspects_whoever_rejects_just_the_teams_with_evil():
    game = table(leader=2).propose(2, 3).vote(approving={1, 2, 3, 4}).cards()
    game = game.propose(1, 2, 3).vote(approving={1, 2, 3, 4}).cards()
    assert private(game.seen_by("assassin")).merlin.argmax() == game.seat("merlin")


def test_the_ladys_answer_is_certain_for_her_holder_alone():
    game = table(players=7, leader=4, lady=True).succeed(2).answer(5)
    assert private(game.seen_by(3)).evil[5] == pytest.approx(1)
    assert public(game).evil[5] < 0.9


def test_a_fail_after_a_flip_may_be_the_swords_doing():
    game = table(excalibur=True).propose(0, 2).answer(2).vote().cards().answer(0)
    assert game.count == 1
    assert public(game).chances[public(game).sets == mask({3, 4})] > 0.01


def test_the_bearer_who_flips_a_fail_knows_who_played_it():
    game = table(leader=4, excalibur=True).propose(2, 4).answer(2).vote().cards({4}).answer(4)
    assert private(game.seen_by(2)).evil[4] == pytest.approx(1)


def test_a_switch_moves_the_lancelots_in_beliefs_too():
    game = table(lancelots="switch", deck=("switch", "blank", "blank")).succeed(2)
    evil = private(game.seen_by("assassin")).evil
    assert evil[game.seat("evil_lancelot")] == 0
    assert evil[:3].sum() == pytest.approx(1)


def test_a_clean_quest_clears_its_team_of_being_the_announced_evil_lancelot():
    game = table(lancelots="announced", deck=("blank",) * 5).succeed()
    assert public(game).chances[public(game).sets == mask({0, 1})] == 0


@given(tables, st.integers(0, 2**32))
def test_random_play_never_rules_out_the_true_deal(table, seed):
    rng = Random(seed)
    played = [state for state, _ in positions(deal(*table, rng), rng)]
    for state in (rng.choice(played), played[-2]):
        seen = view(state, rng.choice(state.seats))
        for beliefs in (public_beliefs(timeline(seen.board)), private(seen)):
            assert beliefs.chances.sum() == pytest.approx(1)
            assert beliefs.chances[beliefs.sets == evil_now(state)] > 0
            assert beliefs.merlin[state.roles.index("merlin")] > 0


def test_the_longest_and_most_misleading_game_leaves_the_true_deal_possible():
    game = table(players=10, limit=9)
    for failing in ((), (), (9,), (8, 9), ()):
        for _ in range(8):
            game = game.propose(6, 7, 8).vote(approving={0, 1, 2, 3})
        game = game.propose(*failing).vote().cards(failing)
    for beliefs in (public(game), *(private(game.seen_by(seat)) for seat in range(10))):
        assert np.isfinite(beliefs.chances).all()
        assert beliefs.chances[beliefs.sets == evil_now(game.state)] > 0

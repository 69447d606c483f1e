from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations
from random import Random
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.table import positions, table, tables
from tgbot.ai import decide, preferences
from tgbot.ai.learned.policy import LEVELS
from tgbot.devtools.arena.games import Series
from tgbot.devtools.arena.seatings import SEATINGS
from tgbot.game import Move, Prompt, apply, deal, view

# These play whole games, so they take fewer examples than the rules' properties.
whole_games = settings(max_examples=settings().max_examples // 4)


def choices(game, who, level="expert"):
    """Every answer that the seat gives over a range of seeds."""
    return {decide(game.seen_by(who), Random(seed), level) for seed in range(12)}


def chance(game, who, wanted):
    """How often the expert in that seat gives an answer that is `wanted`."""
    return sum(share for choice, share in preferences(game.seen_by(who)) if wanted(*choice))


def approves(game, who):
    return chance(game, who, lambda vote: vote == "approve")


def fails(game, who):
    return chance(game, who, lambda card: card == "fail")


@whole_games
@given(tables, st.integers(0, 2**32))
def test_computer_players_finish_a_game_under_any_rules(table, seed):
    assert Series().play(*table, SEATINGS["self"], seed).outcome is not None


@whole_games
@given(tables, st.integers(0, 2**32))
def test_a_seat_taken_over_after_random_play_gives_a_legal_answer(table, seed):
    rng = Random(seed)
    turns = [(state, move) for state, move in positions(deal(*table, rng), rng) if move]
    for state, move in {move.prompt.split(".")[-1]: (state, move) for state, move in turns}.values():
        assert apply(state, Move(move.seat, move.prompt, decide(view(state, move.seat), rng))) != state


@whole_games
@given(tables, st.integers(0, 2**32))
def test_changing_hidden_roles_changes_no_decision_of_a_seat_that_cannot_see_it(table, seed):
    rng = Random(seed)
    state, move = rng.choice([(state, move) for state, move in positions(deal(*table, rng), rng) if move])
    seen = view(state, move.seat)
    answer = decide(seen, Random(seed))
    for one, other in combinations(set(state.seats) - {move.seat}, 2):
        roles = list(state.roles)
        roles[one], roles[other] = roles[other], roles[one]
        changed = view(replace(state, roles=tuple(roles)), move.seat)
        if changed.secret == seen.secret:
            assert decide(changed, Random(seed)) == answer


def test_a_servant_names_the_same_team_whoever_is_evil():
    game = table(players=7, leader=1).succeed()
    merlin, percival, servant, other, *evil = game.state.roles
    redealt = replace(game.state, roles=(*evil[:2], servant, evil[2], merlin, percival, other))
    assert decide(view(redealt, 2), Random(1)) == decide(game.seen_by(2), Random(1))


def test_threads_decide_as_one_thread_does():
    rng = Random(3)
    played = positions(table(players=8, lady=True).state, rng)
    views = [view(state, move.seat) for state, move in played if move][:60]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda seen: decide(seen, Random(0)), views))
    assert together == [decide(seen, Random(0)) for seen in views]


def test_a_prompt_of_a_new_rule_gets_a_legal_answer():
    seen = replace(table().seen_by(0), prompt=Prompt("q1.p1.grail", "grail", ("a", "b", "c"), 2))
    assert set(decide(seen, Random(0))) in ({"a", "b"}, {"a", "c"}, {"b", "c"})


def test_a_seat_without_a_prompt_is_refused():
    with pytest.raises(ValueError, match="nothing to decide"):
        decide(table().seen_by(1), Random(0))


@pytest.mark.parametrize("rule", ["evil_wins", "quest_fails"])
@pytest.mark.parametrize("limit", [2, 5, 9])
def test_good_approves_the_last_team_however_bad(rule, limit):
    game = table(rule=rule, limit=limit).fail(3, 4).reject(limit - 1).propose(3, 4)
    assert [choices(game, seat) for seat in (0, 1, 2)] == [{("approve",)}] * 3


def test_good_rejects_a_team_with_proven_evil():
    game = table(leader=2).fail(3, 4).propose(0, 1, 3)
    assert max(approves(game, seat) for seat in (0, 1, 2)) < 0.2


def test_a_leader_mostly_goes_on_their_own_team_and_approves_it_but_not_always():
    games = [table(leader=seat) for seat in range(5)]
    goes = [chance(game, game.leader, lambda *team, game=game: game.leader in team) for game in games]
    backs = [approves(game.propose(game.leader, (game.leader + 1) % 5), game.leader) for game in games]
    assert 0.8 < mean(goes) < 0.999
    assert 0.8 < mean(backs) < 0.999


@pytest.mark.parametrize("seat", [0, 1, 2])
def test_a_good_leader_leaves_proven_evil_at_home(seat):
    assert chance(table(leader=(seat - 1) % 5).fail(3, 4), seat, lambda *team: team == (0, 1, 2)) > 0.9


def test_merlin_sometimes_names_evil_on_the_first_quest_to_hide():
    assert 0.1 < chance(table(), "merlin", lambda *team: bool({3, 4} & {*team})) < 0.6


@pytest.mark.parametrize("level", LEVELS)
def test_at_no_level_does_merlin_back_a_team_that_would_lose_the_game(level):
    game = table(players=6, leader=4).propose(1, 5).vote().cards({5}).propose(1, 2, 5).vote().cards({5})
    assert choices(game, "merlin", level) == {(0, 1, 2, 3)}
    assert choices(game.propose(0, 2, 3, 4), "merlin", level) == {("reject",)}


def test_percival_trusts_the_one_of_his_pair_who_was_not_caught():
    game = table(players=7).propose(2, 5).vote().cards({5})
    assert game.state.roles[5] == "morgana"
    merlin, morgana = (chance(game, "percival", lambda *team, seat=seat: seat in team) for seat in (0, 5))
    assert morgana < 0.2 < 0.5 < merlin


def test_good_plays_success():
    assert choices(table().propose(0, 1).vote(), 0) == {("success",)}


def test_evil_fails_a_quest_that_decides_the_game():
    for game in (table().succeed(2), table().fail(4).fail(4)):
        game = game.propose(3, 4).vote()
        assert choices(game, 3) == choices(game, 4) == {("fail",)}


def test_two_allies_on_a_team_seldom_both_fail():
    for leader in (0, 3):
        game = table(leader=leader).succeed().propose(3, 4).vote()
        assert fails(game, 3) * fails(game, 4) < 0.25


def test_evil_sometimes_lets_the_first_quest_and_the_second_through():
    for game in (table(), table().fail(3)):
        assert 0.01 < fails(game.propose(4).vote(), 4) < 0.95


def test_evil_seldom_wastes_a_fail_on_a_quest_that_takes_two():
    game = table(players=8).succeed().fail(5).fail(5).propose(7).vote()
    assert fails(game, 7) < 0.25


def test_at_two_all_evil_leans_to_the_team_that_it_can_sink():
    game = table().succeed(2).fail(4).fail(4).reject()
    assert approves(game.propose(0, 1, 2), 3) + 0.25 < approves(game.propose(0, 1, 3), 3)


def test_the_assassin_never_shoots_an_ally_even_where_the_rules_allow_it():
    game = table(lancelots="known").succeed(3)
    assert (game.seat("evil_lancelot"),) not in choices(game, "assassin")


def test_the_lady_is_not_spent_on_proven_evil():
    game = table(players=7, leader=3, lady=True).fail(5, 6).succeed()
    assert choices(game, 2).isdisjoint({(5,), (6,)})


def test_under_targeting_good_picks_the_quest_that_takes_two_fails_and_evil_does_not():
    assert choices(table(players=8, leader=2, targeting=True), 2) == {(4,)}
    assert (4,) not in choices(table(players=8, leader=7, targeting=True), 7)


def test_an_evil_leader_hands_excalibur_to_an_ally():
    assert choices(table(players=8, leader=7, excalibur=True).propose(0, 6, 7), 7) == {(6,)}


def test_a_good_bearer_flips_proven_evil_and_nobody_else():
    game = table(excalibur=True).propose(3, 4).answer(3).vote().cards({3, 4}).answer("none")
    assert choices(game.propose(0, 2, 4).answer(2).vote().cards({4}), 2) == {(4,)}
    assert choices(game.propose(0, 1, 2).answer(2).vote().cards(), 2) == {("none",)}


def test_a_lone_evil_bearer_makes_the_second_fail():
    game = table(players=8, targeting=True, excalibur=True).answer(4).propose(7).answer(7).vote()
    assert ("fail",) in choices(game, 7)
    assert ("none",) not in choices(game.cards({7}), 7)


def test_a_lancelot_plays_for_the_side_he_is_on_now():
    game = table(lancelots="switch", deck=("switch", "blank", "blank")).succeed(2)
    game = game.propose(game.seat("good_lancelot"), game.seat("evil_lancelot")).vote()
    assert choices(game, "good_lancelot") == {("fail",)}
    assert choices(game, "evil_lancelot") == {("success",)}

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.table import positions, table, tables
from tgbot.ai import analyse, debrief
from tgbot.ai.inference.beliefs import private_beliefs
from tgbot.ai.inference.timeline import timeline
from tgbot.game import deal, view

WON = table().reject().fail(3, 4).succeed(3)


def test_the_debrief_has_a_point_for_the_start_and_each_vote_quest_and_shot():
    board = WON.answer(1).board
    start, *points = debrief(board).points
    assert (start.events, start.suspicion, start.merlin) == (0, (0.4,) * 5, 0.3333)
    assert [board.events[point.events - 1].type for point in points] == [
        event.type for event in board.events if event.type in ("voted", "quest_ended", "shot")
    ]


def test_the_turning_point_is_the_quest_that_gave_evil_away():
    board = WON.answer(1).board
    told = debrief(board)
    point = told.points[told.turning_point]
    assert (board.events[point.events - 1].fails, point.suspicion) == (2, (0, 0, 0, 1, 1))


def test_merlin_ranks_first_just_when_he_is_the_guess():
    ranks = set()
    for lone_voice in (0, 1, 2):
        game = table(leader=3).propose(3, 4).vote(approving={0, 1, 2, 3, 4} - {lone_voice}).cards()
        board = game.succeed(2).answer(1).board
        ranks.add(debrief(board).merlin_rank)
        assert (debrief(board).merlin_rank == 1) == (analyse(board).merlin_guess == 0)
    assert len(ranks) > 1


def test_each_seat_but_merlins_guesses_from_its_own_view_before_the_shot():
    guesses = dict(debrief(WON.answer(1).board).guesses)
    seen = timeline(WON.board)
    assert guesses == {
        seat: private_beliefs(seen, seat, WON.seen_by(seat).secret).merlin.argmax() for seat in range(1, 5)
    }
    assert debrief(table().reject(5).board).guesses == ()


def test_who_played_the_fail_changes_nothing():
    one, other = (table().propose(3, 4).vote().cards({seat}).succeed(3).answer(0) for seat in (3, 4))
    assert debrief(one.board) == debrief(other.board)


def test_the_shooters_view_is_recalled_with_the_ladys_answers():
    game = table(players=7, leader=5, lady=True).succeed(2).answer(6).succeed()
    then = private_beliefs(timeline(game.board), 4, game.seen_by("assassin").secret)
    assert then.merlin[6] == 0
    assert debrief(game.answer(1).board).points[-1].merlin == pytest.approx(then.merlin[0], abs=1e-4)


def test_the_analysis_ignores_the_shot():
    assert analyse(WON.answer(0).board) == analyse(WON.answer(2).board)


def test_who_looks_evil_ignores_the_roles_by_seat():
    board = table().succeed(3).answer(0).board
    reveal = replace(board.reveal, roles=board.reveal.roles[::-1], shooter=1)
    one, other = analyse(board), analyse(replace(board, reveal=reveal))
    assert (one.evil, one.likeliest_evil) == (other.evil, other.likeliest_evil)


def test_the_guess_ignores_where_merlin_sat():
    board = WON.answer(0).board
    merlin, percival, servant, *evil = board.reveal.roles
    reveal = replace(board.reveal, roles=(servant, merlin, percival, *evil))
    assert analyse(replace(board, reveal=reveal)).merlin_guess == analyse(board).merlin_guess


def test_a_game_in_progress_has_no_debrief():
    with pytest.raises(ValueError, match="finished"):
        debrief(WON.board)


@settings(max_examples=settings().max_examples // 4)
@given(tables, st.integers(0, 2**32))
def test_any_finished_game_has_a_debrief(table, seed):
    rng = Random(seed)
    *_, (state, _) = positions(deal(*table, rng), rng)
    board = view(state, None).board
    told = debrief(board)
    assert 0 < told.turning_point < len(told.points)
    for point in told.points:
        assert sum(point.suspicion) == pytest.approx(board.reveal.sides.count("evil"), abs=1e-3)
        assert 0 <= point.merlin <= 1

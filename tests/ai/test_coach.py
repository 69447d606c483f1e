"""Most of these replace the expert's taste and its playouts with known ones, so that they test the coach."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.table import positions, table, tables
from tgbot.ai import coach, lessons
from tgbot.game import answers_given, check_choice, deal, rewind, view

EVERY_MOVE = range(1000)
# Every seat votes on eleven teams. The last event but one is the shot, at Percival.
LONG = table().reject(4).succeed().reject(4).succeed(2)
BOARD = LONG.answer(1).board
VOTES = [index for index, event in enumerate(BOARD.events) if event.type == "voted"]


@pytest.fixture
def expert(monkeypatch):
    """An expert who would always have voted otherwise. `costs` are by event, in Good's chance of winning."""

    class Expert:
        def __init__(self):
            self.costs, self.spent, self.chance, self.shoots, self.luck = {}, Counter(), 0.9, 1, 0

        def preferences(self, mine):
            played = answers_given(BOARD, len(mine.board.events))[mine.seat]
            if mine.prompt.kind != "vote":
                return [((self.shoots,) if mine.prompt.kind == "shot" else played, 1.0)]
            other = ("reject",) if played == ("approve",) else ("approve",)
            return sorted([(other, self.chance), (played, 1 - self.chance)], key=lambda each: -each[1])

        def outlook(self, board, events, options, playouts, rng):
            self.spent[events] += playouts * len(options)
            rng = Random(rng.random() + self.luck)
            as_played = [option == board.events[events].approvals for option in options]
            return [
                rng.binomialvariate(playouts, 0.5 - same * self.costs.get(events, 0)) for same in as_played
            ]

    expert = Expert()
    monkeypatch.setattr(coach, "preferences", expert.preferences)
    monkeypatch.setattr(coach, "outlook", expert.outlook)
    return expert


def events(found):
    return [lesson.move.event for lesson in found]


def test_the_three_costliest_moves_come_first_to_last_within_the_budget(expert):
    expert.costs = {VOTES[1]: 0.3, VOTES[3]: 0.5, VOTES[4]: 0.12, VOTES[8]: 0.4}
    found = lessons(BOARD, 2, EVERY_MOVE)
    assert events(found) == [VOTES[3], VOTES[8], VOTES[1]]
    assert 9_900 < expert.spent.total() <= 10_000
    first = found[0]
    assert (first.move.quest, first.move.attempt, first.move.preference) == (1, 4, 0.9)
    assert (first.move.played, first.move.better, first.sure) == (("reject",), ("approve",), True)
    assert first.cost.low < first.after_better - first.after_played < first.cost.high
    assert first.cost.value == pytest.approx(0.5, abs=0.06)
    assert lessons(BOARD, 2, EVERY_MOVE) == found


def test_what_helps_good_costs_evil(expert):
    expert.costs = {VOTES[0]: 0.3, VOTES[1]: -0.3}
    assert events(lessons(BOARD, 2, VOTES[:2])) == [VOTES[0]]
    assert events(lessons(BOARD, 4, VOTES[:2])) == [VOTES[1]]


def test_luck_in_the_screening_is_not_passed_off_as_a_cost(expert, monkeypatch):
    rewound = rewind(BOARD)
    monkeypatch.setattr(coach, "rewind", lambda board: rewound)
    expert.costs = dict.fromkeys(VOTES, 0.0)
    taught = 0
    for expert.luck in range(100):
        taught += bool(lessons(BOARD, 2, EVERY_MOVE))
    # Four moves are measured, and each passes by chance about once in a hundred.
    assert taught <= 10


def test_a_move_that_the_seat_had_no_reason_to_doubt_is_no_lesson_whatever_it_cost(expert):
    expert.costs, expert.chance = dict.fromkeys(VOTES, 0.5), 0.55
    assert lessons(BOARD, 2, EVERY_MOVE) == ()
    assert not expert.spent


def test_a_move_that_was_somebody_elses_is_left_out(expert):
    expert.costs = {VOTES[0]: 0.5, VOTES[1]: 0.3}
    assert events(lessons(BOARD, 2, set(EVERY_MOVE) - {VOTES[0]}))[0] == VOTES[1]


@pytest.mark.parametrize(("favourite", "better"), [(0, [(0,)]), (2, [])])
def test_merlin_is_the_better_shot_only_if_the_shooters_own_view_said_so(expert, favourite, better):
    expert.shoots = favourite
    assert [lesson.move.better for lesson in lessons(BOARD, 3, [len(BOARD.events) - 2])] == better


def test_the_real_expert_faults_merlin_for_a_team_that_lost_the_game():
    board = table(leader=2, limit=2).fail().fail().reject().fail().board
    [lesson] = lessons(board, 0, [8], playouts=60)
    assert (lesson.move.kind, lesson.move.played, lesson.after_played) == ("team", (3, 4), 0)
    assert not set(lesson.move.better) & {3, 4}


@settings(max_examples=settings().max_examples // 10)
@given(tables, st.integers(0, 2**32))
def test_under_any_rules_a_better_choice_is_a_legal_one_that_was_not_played(table, seed):
    rng = Random(seed)
    *_, (state, _) = positions(deal(*table, rng), rng)
    board = view(state, None).board
    rewound = rewind(board)
    for move in coach.doubts(board, board.first_leader, [0, 1, *list(rewound)[-3:]]):
        step = rewound[move.event].step
        check_choice(move.better, step.options, step.pick)
        assert move.better != move.played == answers_given(board, move.event)[board.first_leader]

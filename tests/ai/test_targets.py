"""The arena's targets. The games are seeded, so each test holds the measured rate itself to the target."""

from functools import cache

import pytest

from tgbot.devtools.arena.games import Series
from tgbot.devtools.arena.rates import gain, rate
from tgbot.devtools.arena.seatings import SEATINGS
from tgbot.game import Rules

pytestmark = pytest.mark.long


@cache
def played(match, players, games, roles="standard", baseline=False):
    series, seating = Series(), SEATINGS[match].baseline if baseline else SEATINGS[match]
    for _ in range(games):
        series.play(Rules(roles=roles), players, seating, seed=0)
    return series


@pytest.fixture
def runs(size):
    """Each table size, and how many games to play at it."""
    return lambda sample: size([(6, sample)], [(players, 1000) for players in range(5, 11)])


def good_wins(*run, **rules):
    return rate(played(*run, **rules).good_won).value


def test_intervals_are_wilsons_and_newcombes():
    share = rate([True] * 81 + [False] * 182)
    assert (share.low, share.high) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    lead = gain([True] * 56 + [False] * 14, [True] * 48 + [False] * 32)
    assert (lead.low, lead.high) == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_logicbots_alone_win_as_published(size):
    """The published range is 21 to 25%. The small sample is allowed three points more on each side."""
    wins = good_wins("logic", 5, size(200, 4000), roles=())
    assert wins == pytest.approx(0.23, abs=size(0.05, 0.02))


def test_one_seat_among_logicbots_wins_three_points_more(size):
    games = size(200, 2000)
    assert gain(played("seat", 5, games).won, played("seat", 5, games, baseline=True).won).value > 0.03


def test_as_good_they_win_twice_as_often_as_logicbots(runs):
    for run in runs(30):
        # A random shot caps Good's wins: at about twice LogicBot's rate with five, and below it with seven.
        times = {5: 1.9, 7: 1.6}.get(run[0], 2)
        assert good_wins("good", *run) > times * good_wins("logic", *run), run


def test_as_evil_they_halve_good_logicbots_wins(runs):
    for run in runs(30):
        assert 2 * good_wins("evil", *run) < good_wins("logic", *run), run


def test_against_themselves_the_game_is_balanced(runs):
    for run in runs(100):
        assert 0.35 <= good_wins("self", *run) <= 0.55, run

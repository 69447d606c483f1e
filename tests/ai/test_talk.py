from random import Random

import pytest

from tests.support.table import table
from tgbot.ai import claim, pitch


@pytest.mark.parametrize(
    ("game", "line"),
    [
        (table().propose(), "opening"),
        (table().reject().propose(), "opening"),
        (table(rule="quest_fails", limit=2).reject(2).propose(), "opening"),
        (table().succeed().propose(0, 1, 4), "proven"),
        (table().succeed().propose(0, 3, 4), "fresh"),
        (table().fail(3, 4).propose(0, 1, 2), "avoiding"),
        (table().fail(3, 4).propose(0, 1, 4), "fresh"),
        (table().fail(3, 4).propose(0, 1, 4).vote(approving=()).propose(0, 1, 4), "fresh"),
        (table().succeed().reject(4).propose(), "last_chance"),
        (table(rule="forced", limit=4).reject(3).propose(), "last_chance"),
        (table().reject(4).succeed().propose(), "proven"),
    ],
)
def test_the_pitch_is_true_of_the_team(game, line):
    assert pitch(game.board) == line


def claims(holder, target):
    game = table(leader=(holder + 1) % 5, lady=True).succeed(2).answer(target)
    return {claim(game.seen_by(holder), Random(seed)) for seed in range(20)}


def test_a_success_is_not_built_on_once_its_players_have_failed_a_quest():
    game = table().propose(0, 4).vote().cards().propose(0, 1, 4).vote().cards({4})
    assert pitch(game.propose(0, 4).board) == "fresh"


def test_good_reports_the_ladys_answer_truly():
    assert (claims(2, 1), claims(2, 4), claims(0, 4)) == ({"good"}, {"evil"}, {"evil"})


def test_evil_covers_for_an_ally_and_sometimes_smears_a_good_player():
    assert (claims(3, 4), claims(3, 1)) == ({"good"}, {"good", "evil"})

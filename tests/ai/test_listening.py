"""What table talk does to a computer player's beliefs and votes."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.ai.test_play import approves
from tests.support.table import Game, positions, table, tables
from tgbot.ai import suspicions
from tgbot.ai.inference.seat_sets import mask
from tgbot.ai.strategy.perspective import Perspective
from tgbot.game import deal

SERVANT = 2


def suspects(game, seat, listener=SERVANT):
    return suspicions(game.seen_by(listener))[seat]


def checked(target):
    """Seat 3 was on both quests, which succeeded, and has used the Lady."""
    return (
        table(players=7, leader=4, lady=True)
        .propose(2, 3)
        .vote()
        .cards()
        .propose(1, 2, 3)
        .vote()
        .cards()
        .answer(target)
    )


def test_a_trusted_holders_report_moves_the_vote():
    silent, evil, good = (
        game.propose(2, 3, 5)
        for game in (checked(5), *(checked(5).say(3, "report", 5, side) for side in ("evil", "good")))
    )
    assert suspects(good, 5) < suspects(silent, 5) - 0.15 < suspects(evil, 5) - 0.35
    assert approves(evil, SERVANT) < approves(silent, SERVANT) < approves(good, SERVANT) - 0.1


def test_a_holder_who_calls_the_listener_evil_is_caught():
    game = checked(SERVANT)
    assert suspects(game.say(3, "report", SERVANT, "evil"), 3) > 0.75 > 0.4 > suspects(game, 3)


def test_a_holder_who_changes_the_report_loses_trust():
    once = checked(5).say(3, "report", 5, "evil")
    assert suspects(once.say(3, "report", 5, "good"), 3) > suspects(once, 3) + 0.3


def test_an_opinion_counts_for_as_much_as_its_speaker_is_trusted():
    game = table(players=7, leader=1).propose(5, 6).vote().cards({5, 6})
    by_good, by_evil = (
        suspects(game.say(speaker, "suspect", 4), 4) - suspects(game, 4) for speaker in (3, 5)
    )
    assert by_good > 0.02
    assert by_evil < by_good / 3
    assert suspects(game.say(3, "trust", 4), 4) < suspects(game, 4) - 0.02


def test_saying_it_again_or_vouching_for_oneself_adds_nothing():
    game = table(players=7).succeed().say(3, "suspect", 4).propose(0, 1, 2)
    again = game.say(3, "suspect", 4).say(3, "trust", 3).say(3, "report", 3, "good")
    assert suspicions(again.seen_by(SERVANT)) == suspicions(game.seen_by(SERVANT))


def test_a_claim_never_helps_its_speaker_and_a_false_one_hurts():
    game = table(players=7).succeed().say(4, "claim", value="percival")
    before = table(players=7).succeed()
    assert suspects(game, 4) == suspects(before, 4)
    assert suspects(game, 4, "percival") > suspects(before, 4, "percival") + 0.15
    assert suspects(game.say(4, "claim", value="merlin"), 4) > suspects(before, 4) + 0.15


@settings(max_examples=settings().max_examples // 3)
@given(tables, st.integers(0, 2**32))
def test_no_play_and_no_lie_rules_out_the_true_evil_side(table, seed):
    rng = Random(seed)
    game = Game(rng.choice([state for state, move in positions(deal(*table, rng), rng) if move]))
    for speaker in game.state.seats:
        game = game.say(speaker, "report", rng.choice(game.state.seats), rng.choice(["good", "evil"]))
        game = game.say(speaker, "claim", value=rng.choice(game.state.roles))
    evil = mask(seat for seat in game.state.seats if game.state.side(seat) == "evil")
    for seat in game.state.seats:
        beliefs = Perspective(game.seen_by(seat)).beliefs
        assert beliefs.chances[beliefs.sets == evil] > 0
        assert np.sum(beliefs.chances) == pytest.approx(1, abs=1e-4)

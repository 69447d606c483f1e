from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.table import positions, table, tables
from tgbot.game import Move, answers_given, apply, deal, left_to, rewind, view


@settings(max_examples=settings().max_examples // 4)
@given(tables, st.integers(0, 2**32))
def test_each_public_move_is_rewound_to_the_position_that_it_was_made_in(table, seed):
    rng = Random(seed)
    states = [state for state, _ in positions(deal(*table, rng), rng)]
    board = view(states[-1], None).board
    opened = [s for s in states[:-1] if s.step.kind in ("team", "vote", "shot") and not s.answers]
    assert rewind(board) == {
        len(s.events): replace(s, salt=0, learned=tuple(fact for fact in s.learned if fact.kind == "lady"))
        for s in opened
    }
    event = len(rng.choice(opened).events)
    seat, choice = rng.choice(list(answers_given(board, event).items()))
    position = left_to(seat, board, event)
    assert apply(position, Move(seat, position.step.id, choice)).events[event] == board.events[event]


def test_no_card_is_made_up_for_excalibur_to_have_shown():
    game = table(leader=2, excalibur=True).propose(0, 3).answer(0).vote().cards({3}).answer(3)
    assert game.state.learned
    for _ in range(5):
        game = game.propose()
        game = game.answer(game.waiting.options[0]).vote(approving=())
    assert [position.learned for position in rewind(game.board).values()] == [()] * 12


def test_only_what_had_been_said_by_then_is_kept():
    game = table().say(1, "trust", 0).propose().say(2, "suspect", 0).vote(approving=()).say(3, "trust", 4)
    rewound = rewind(game.reject(4).board)
    assert [[said.by for said in rewound[event].statements] for event in (0, 1, 2)] == [
        [1],
        [1, 2],
        [1, 2, 3],
    ]


def test_a_game_in_progress_is_not_rewound():
    with pytest.raises(ValueError, match="finished"):
        rewind(table().board)

import json
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.table import positions, tables
from tgbot.game import Move, Record, Refusal, apply, deal, parse, replay, view, write_record

seeds = st.integers(0, 2**32)


def game_of(table, seed):
    rng = Random(seed)
    return list(positions(deal(*table, rng), rng))


@given(tables, seeds)
def test_every_game_ends_within_the_moves_that_its_rules_allow(table, seed):
    rules, players = table
    game = game_of(table, seed)
    assert game[-1][0].outcome is not None
    assert len(game) <= 5 * (rules.rejections.limit * (players + 3) + 7) + 2


@given(tables, seeds)
def test_a_move_is_taken_exactly_when_the_seats_prompt_allows_it(table, seed):
    rng = Random(seed)
    anything = [*range(-1, 11), "approve", "reject", "success", "fail", "none", "", True, 1.0]
    game = game_of(table, seed)
    for state, _ in game:
        before = repr(state)
        seat = rng.randrange(-1, state.players + 1)
        prompt_id = (state.step if state.step and rng.random() < 0.8 else rng.choice(game[:-1])[0].step).id
        choice = tuple(rng.choices(anything, k=rng.choice([0, 1, 1, 1, 2, 3])))
        prompt = view(state, seat).prompt if seat in state.seats else None
        offered = {repr(option) for option in prompt.options} if prompt and prompt.id == prompt_id else None
        if offered and len(choice) == len(offered & set(map(repr, choice))) == prompt.pick:
            assert apply(state, Move(seat, prompt_id, choice)) != state
        else:
            with pytest.raises(Refusal):
                apply(state, Move(seat, prompt_id, choice))
        assert repr(state) == before


def swapped(state, one, other):
    roles = list(state.roles)
    roles[one], roles[other] = roles[other], roles[one]
    return replace(state, roles=tuple(roles))


@given(tables, seeds)
def test_two_deals_that_a_seat_cannot_tell_apart_give_it_the_same_view(table, seed):
    """Both deals get the same moves. Only a Fail count, or what a seat is told, may tell them apart."""
    game = game_of(table, seed)
    first = game[0][0]
    one, other = Random(seed).choice(list(combinations(first.seats, 2)))
    twin = swapped(first, one, other)
    blind = [seat for seat in first.seats if view(first, seat).secret == view(twin, seat).secret]
    for state, move in game[:-1]:
        if [e for e in state.events if e.type == "quest_ended"] != [
            e for e in twin.events if e.type == "quest_ended"
        ]:
            break
        assert view(state, None) == view(twin, None)
        for seat in blind:
            if [f for f in state.learned if f.seat == seat] == [f for f in twin.learned if f.seat == seat]:
                assert view(state, seat) == view(twin, seat)
        if state.step.kind != "shot":
            twin = apply(twin, move)


@given(tables, seeds)
def test_a_record_replays_to_the_same_game_and_names_no_card(table, seed):
    final = game_of(table, seed)[-1][0]
    text = json.dumps(write_record("x", view(final, None).board))
    again, _ = replay(parse(Record, text))
    assert (again.events, again.outcome, again.roles) == (final.events, final.outcome, final.roles)
    assert "failed_by" not in text

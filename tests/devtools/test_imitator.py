from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scripts import fit_imitator, fitting
from tests.devtools.test_arena import results
from tests.support.needs import reference_file
from tests.support.table import table, tables
from tgbot.devtools.arena import imitator
from tgbot.game import Move, Record, apply, deal, parse, replay, view


def share(answer, seen):
    rng = Random(0)
    return np.mean([imitator.decide(seen, rng) == (answer,) for _ in range(100)])


@settings(max_examples=settings().max_examples // 4)
@given(tables, st.integers(0, 2**32))
def test_imitators_finish_a_game_under_any_rules(table, seed):
    rng = Random(seed)
    state = deal(*table, rng)
    while step := state.step:
        for seat in step.seats:
            state = apply(state, Move(seat, step.id, imitator.decide(view(state, seat), rng)))
    assert state.outcome is not None


def test_a_servant_rejects_the_partner_who_failed_their_quest_but_not_the_last_team():
    game = table().propose(2, 4).vote().cards({4})
    assert share("approve", game.propose(1, 3, 4).seen_by(2)) < 0.35
    assert share("approve", game.reject().reject().reject().reject().propose(1, 3, 4).seen_by(2)) > 0.5


def test_evil_lets_the_first_quest_pass_more_often_than_the_deciding_one():
    first, deciding = (game.propose(0, 4).vote().seen_by(4) for game in (table(), table().succeed(2)))
    assert share("fail", first) < 0.5 < share("fail", deciding)


def test_the_arena_compares_our_player_with_an_imitator_in_the_same_seat():
    [result] = results("--players", "5", "--games", "4", "--match", "people")
    assert result["gain"]["value"] == pytest.approx(result["wins"]["value"] - result["imitator"]["value"])


def test_a_fit_learns_how_often_each_answer_is_given():
    features = np.eye(2, dtype=np.float32)
    layers = fit_imitator.fit([(features, int(n % 4 == 0)) for n in range(1024)], 8, epochs=30, decay=0)
    odds = np.exp(fitting.run(layers, features)[0].ravel())
    assert odds / odds.sum() == pytest.approx([0.75, 0.25], abs=0.02)


def test_the_examples_are_the_answers_that_were_given():
    line = reference_file("games/train.jsonl").read_text(encoding="utf-8").partition("\n")[0]
    record = parse(Record, line)
    shown = fit_imitator.examples([record])
    approvals = sum(len(proposal.approvals) for quest in record.quests for proposal in quest.proposals)
    assert [chosen for _, chosen in shown["vote"]].count(0) == approvals
    assert [chosen for _, chosen in shown["card"]].count(0) == sum(quest.fails for quest in record.quests)


@pytest.mark.long
def test_imitators_have_the_habits_of_people_whom_they_never_saw(size):
    lines = reference_file("games/train.jsonl").read_text(encoding="utf-8").splitlines()
    records, rng = [parse(Record, line) for line in lines[1::2][: size(250, None)]], Random(0)
    people = fit_imitator.habits([view(replay(record)[0], None).board for record in records])
    imitators = fit_imitator.habits([fit_imitator.imitate(record, rng) for record in records])
    for name in people:
        ours, theirs = np.mean(imitators[name]), np.mean(people[name])
        noise = 3 * np.std(people[name]) * (2 / len(people[name])) ** 0.5
        assert ours == pytest.approx(theirs, abs=noise + (0.6 if name == "proposals a game" else 0.04)), name

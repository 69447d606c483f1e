import json

import numpy as np
import pytest
from click.testing import CliRunner

from tests.support.table import table
from tgbot.ai.learned import minds, policy
from tgbot.ai.learned.networks import WEIGHTS, load, run, trained
from tgbot.devtools.training import recorded
from tgbot.devtools.training.__main__ import main
from tgbot.devtools.training.dealing import deal_many
from tgbot.devtools.training.exploits import Trials
from tgbot.devtools.training.learning import Learner
from tgbot.devtools.training.schedule import Training
from tgbot.devtools.training.scripts import HABITS, NAMED, Script
from tgbot.devtools.training.seating import Seating
from tgbot.game import Rejections, write_record


def lines(*games):
    return [json.dumps(write_record(number, game.board)) for number, game in enumerate(games)]


def evil_wins(leader=0, saboteur=4):
    """Only Evil ever rejects."""
    game = table(leader=leader)
    for _ in range(3):
        game = game.propose(saboteur).vote(approving={0, 1, 2}).cards({saboteur})
    return game


def test_the_gradient_is_the_slope_of_the_network():
    rng = np.random.default_rng(0)
    network = [rng.normal(size=(4, 4)), rng.normal(size=(2, 5))]
    inputs, before = rng.normal(size=(3, 6)), [layer.copy() for layer in network]
    learner = Learner({"any": network}, rng)
    learner.learn("any", inputs, np.ones_like)
    learner.step(lambda _: 1e-3, 1)
    # Adam's first step moves each weight by the rate, in the direction of its slope.
    for depth, layer in enumerate(before):
        for place in np.ndindex(layer.shape):
            nudged = [each.copy() for each in before]
            nudged[depth][place] += 1e-6
            slope = (run(nudged, inputs) - run(before, inputs)).sum()
            assert network[depth][place] - layer[place] == pytest.approx(1e-3 * np.sign(slope), abs=1e-5)


def test_studying_records_teaches_their_habits_and_how_to_read_them():
    rng = np.random.default_rng(0)
    learner = Learner({}, rng)
    games = [evil_wins(leader, saboteur) for leader in range(5) for saboteur in (3, 4)]
    training = Training(learner, {"people": recorded.read(lines(*games))}, rng)
    for _ in range(20):
        training.study("people", 0.02)
    seating = Seating(deal_many(5, 200, rng), learner.networks, rng, Rejections())
    seating.play()
    votes = next(each.asked for each in seating.answered if each.asked.kind == "vote")
    approves = policy.chances(learner.networks, votes)[1]
    assert approves[votes.facts["evil"] > 0].mean() < 0.3 < 0.7 < approves[votes.facts["evil"] == 0].mean()
    assert learner.networks["ballots"][-1].any()


def test_shuffled_deals_show_each_seat_the_true_side():
    deals = deal_many(10, 200, np.random.default_rng(0), standard=0)
    assert (deals.evil.sum(axis=1) == 4).all()
    assert deals.evil[np.arange(200), deals.shooter].all()
    evil = deals.evil @ (1 << np.arange(10))
    assert not (deals.shown & ~evil[:, None])[deals.part != minds.PERCIVAL].any()


def test_every_habit_plays_and_a_foolish_one_is_seen_to_lose():
    rng = np.random.default_rng(0)
    seating = Seating(deal_many(5, 60, rng), trained(), rng, Rejections())
    habits = [(kind, name) for kind in HABITS for name in HABITS[kind]]
    for number, (kind, name) in enumerate(habits):
        seating.add(Script("assassin", {kind: (name, 0.5)}, talk=4), np.array([number, number + 30]))
    seating.play()
    assert all(np.isfinite(each.chances).all() for each in seating.answered)
    gain = Trials(trained(), 5, rng, 300).gain(
        Script("merlin", {"team": ("with allies", 1), "vote": ("by coin", 1)}), 300
    )
    assert gain.value + gain.reach < 0


def test_records_with_optional_rules_are_refused(tmp_path):
    (tmp_path / "games").write_text(lines(table(limit=2).reject(2))[0])
    result = CliRunner().invoke(main, ["train", str(tmp_path / "games"), "--out", str(tmp_path / "new.npz")])
    assert (result.exit_code, "another rejection rule" in result.output) == (1, True)


@pytest.mark.long
def test_training_writes_weights_of_the_shape_that_the_players_load(tmp_path):
    games, out = tmp_path / "games", tmp_path / "new.npz"
    games.write_text("\n".join(lines(evil_wins(), table(players=7).succeed(3).answer(1))))
    result = CliRunner().invoke(
        main, ["train", str(games), "--rival", str(games), "--steps", "3", "--out", str(out)]
    )
    assert result.exit_code == 0, result.output
    new, shipped = (
        {name: [each.shape for each in layers] for name, layers in load(path).items()}
        for path in (out, WEIGHTS)
    )
    assert new == shipped
    assert load(out)["expert.vote"][-1].any()


@pytest.mark.long
def test_no_script_wins_eight_points_more_than_the_expert(size):
    assert len(NAMED) >= 20
    for players in size([5], [5, 7, 10]):
        options = ["--players", players, "--games", size(500, 2000), "--rounds", size(0, 5)]
        result = CliRunner().invoke(main, ["exploits", *map(str, options)])
        assert result.exit_code == 0, result.output
        assert len(result.output.splitlines()) >= len(NAMED)

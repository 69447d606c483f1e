import numpy as np
import pytest

from scripts import fit_beliefs
from tests.support.needs import reference_file
from tests.support.table import table
from tgbot.ai import analyse
from tgbot.ai.inference.joint import Candidates, joint
from tgbot.ai.inference.network import FITTED, Model, read_evidence


@pytest.fixture(scope="module")
def real_games(size):
    lines = reference_file("games/train.jsonl").read_text(encoding="utf-8").splitlines()
    return fit_beliefs.boards_in(lines[: size(250, None)])


def test_the_parameters_are_few():
    assert np.count_nonzero(FITTED.hidden) + np.count_nonzero(FITTED.output) <= fit_beliefs.WEIGHTS


def test_the_gradient_is_the_slope_of_the_true_deals_log_chance():
    game = table(players=7, roles=["mordred", "oberon"]).propose(1, 5).vote(approving={1, 5}).fail(6)
    board = game.propose(0, 4).vote(approving={0, 2}).succeed(3).answer(0).board
    position = fit_beliefs.Position(board, len(board.events), FITTED)

    def log_chance(model):
        evidence = read_evidence(position.seen, position.inputs, model)
        weights = joint(position.seen, position.deals, position.prior, evidence, Candidates.anyone(7))
        return np.log(weights[position.true, 0] / weights.sum())

    rng = np.random.default_rng(0)
    model = Model(
        *(rng.normal(0, 0.1, layer.shape) for layer in (FITTED.hidden, FITTED.output)), FITTED.fails
    )
    hidden, output = (rng.normal(0, 1e-7, layer.shape) for layer in (model.hidden, model.output))
    by_hidden, by_output = position.gradient(model)
    rise = log_chance(Model(model.hidden + hidden, model.output + output, model.fails)) - log_chance(model)
    assert rise == pytest.approx((by_hidden * hidden).sum() + (by_output * output).sum(), rel=1e-3)


def test_the_shipped_parameters_read_real_games(real_games, size):
    """Fitted to these games, they must do as well as the held-out figures in the docs."""
    score = fit_beliefs.score([(board, analyse(board)) for board in real_games])
    assert np.mean(score.evil_found) > size(0.58, 0.634)
    assert np.mean(score.merlin_found) > size(0.42, 0.488)
    assert score.calibration < size(0.04, 0.02)


def test_a_fresh_fit_reads_games_that_it_never_saw(real_games, size):
    score = fit_beliefs.score(fit_beliefs.held_out(real_games, fold=0, epochs=size(4, 24)))
    # Logic alone finds the Evil side in a tenth of games.
    assert np.mean(score.evil_found) > size(0.35, 0.63)

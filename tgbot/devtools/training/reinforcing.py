"""Learning by playing: each move is made likelier by as much as the game then went better than expected."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from tgbot.ai.inference.seat_sets import Flags
from tgbot.ai.learned import facts, policy
from tgbot.ai.learned import minds as parts
from tgbot.ai.learned.arrays import Named, Numbers, by_seat
from tgbot.ai.learned.networks import run
from tgbot.ai.learned.playouts import Turn
from tgbot.devtools.training.learning import Learner
from tgbot.devtools.training.manners import Manners, restraint
from tgbot.devtools.training.seating import EXPERT, PERSON, RIVAL, Answered, Seating
from tgbot.devtools.training.supervised import by_feature, true_side

# The outcome of a ballot is this much the outcome of the next, and for the rest the critic's estimate there.
_FORESIGHT = 0.6
# The critic judges a ballot before its team is named, before the vote, and as approved and as rejected.
_OPEN, _NAMED, _APPROVED, _REJECTED = range(4)


def reinforce(learner: Learner, seating: Seating, turns: Sequence[Turn], manners: Manners) -> None:
    outcome, expected = _judge(learner, seating, turns)
    experts = (seating.style == EXPERT).mean(axis=1, dtype=np.float32)
    for each in seating.answered:
        asked = each.asked
        ours = np.flatnonzero(seating.style[asked.game, asked.seat] == EXPERT)
        if asked.kind == "shot" or not len(ours):
            continue
        gain = outcome[asked.turn, asked.game] - _baseline(each, expected[:, asked.turn, asked.game], seating)
        gain *= 1 - asked.facts["evil"]
        mine = Answered(asked.take(ours), each.chances.take(ours, axis=1), each.taken[ours])
        wanted = partial(_wanted, mine, gain[ours], manners, experts[mine.asked.game])
        learner.learn(policy.expert(asked), mine.asked.facts.values, wanted)


def _judge(learner: Learner, seating: Seating, turns: Sequence[Turn]) -> tuple[Numbers, Numbers]:
    """Good's chance by ballot and game: as it turned out, and as the critic expected at each stage."""
    outcome = np.zeros((len(turns), len(seating.style)), np.float32)
    expected = np.zeros((4, *outcome.shape), np.float32)
    later = seating.good_wins()
    for number, turn in reversed(list(enumerate(turns))):
        going, inputs, went = turn.after.game, _for_critic(seating, turn), turn.ballots.fails >= 0
        learner.ensure("critic", len(inputs), 1)
        outcome[number, going] = later[going]
        expected[:, number, going] = _chance(run(learner.networks["critic"], inputs)).reshape(4, -1)
        happened = np.stack([np.ones_like(went), np.ones_like(went), went, ~went])
        learner.learn("critic", inputs, partial(_critics_errors, later[going], happened))
        later[going] += (1 - _FORESIGHT) * (expected[_OPEN, number, going] - later[going])
    return outcome, expected


def _critics_errors(outcome: Numbers, happened: Flags, log_odds: Numbers) -> Numbers:
    return ((outcome - _chance(log_odds).reshape(4, -1)) * happened).reshape(1, -1)


def _wanted(
    answered: Answered, gain: Numbers, manners: Manners, experts: Numbers, weights: Numbers
) -> Numbers:
    """`experts` is their share of each table. A lone one needn't set the pace, and has more to learn."""
    asked, chances = answered.asked, answered.chances
    surprise = (np.arange(len(chances))[:, None] == answered.taken) - chances
    reward = experts**2 * manners.reward(asked) - manners.loyalty(asked, experts**2) * policy.weigh(
        weights, asked
    )
    reward -= (chances * reward).sum(axis=0)
    return by_feature((gain * surprise + chances * reward), asked) - restraint(asked, experts**2) * weights


def _baseline(answered: Answered, expected: Numbers, seating: Seating) -> Numbers:
    """What was expected, knowing all that doesn't depend on the seat's own answer."""
    asked = answered.asked
    if asked.kind != "vote":
        before: Numbers = expected[_APPROVED if asked.kind == "card" else _OPEN]
        return before
    others = np.bincount(asked.game, answered.taken)[asked.game] - answered.taken
    short = seating.style.shape[1] // 2 + 1 - others
    approved = np.where(short == 1, answered.chances[1], short < 1)
    return np.asarray(approved * expected[_APPROVED] + (1 - approved) * expected[_REJECTED])


def _chance(log_odds: Numbers) -> Numbers:
    return (1 + np.tanh(log_odds / 2)) / 2


def _for_critic(seating: Seating, turn: Turn) -> Numbers:
    """The critic is told the true deal and who plays it. It has a column for each stage of each game."""
    minds, tables = turn.minds.public, turn.minds.tables
    deals, style, rows = (
        seating.deals.take(tables.game),
        seating.style[tables.game],
        np.arange(len(tables.game)),
    )
    side, evil, merlin = true_side(deals), deals.evil, deals.part == parts.MERLIN
    exposure, suspected = minds.merlin_by_side[rows, :, side], minds.spectator.evil[:, 0]
    on_team = by_seat(turn.ballots.team, tables.players)

    def among(seats: Numbers, values: Numbers) -> Numbers:
        mean: Numbers = (seats * values).sum(axis=1) / seats.sum(axis=1)
        return mean

    good, bad = (~evil).astype(np.float32), evil.astype(np.float32)
    leaders = [(tables.leader + turns) % tables.players for turns in (0, 1, 2, 3, 4, tables.spare)]
    known = {
        **{name: np.ravel(fact) for name, fact in facts.of_position(tables).items()},
        "found": facts.log_of(minds.spectator.chances[rows, 0, side]),
        "found_by_good": among(good, facts.log_of(minds.servant.chances[rows, :, side])),
        "exposure": 4 * exposure[merlin] - 1,
        "best_decoy": 4 * (exposure * ~merlin).max(axis=1) - 1,
        "merlin_suspected": 4 * suspected[merlin] - 1.5,
        "evil_suspected": 4 * among(bad, suspected) - 2,
        "best_hidden": 4 * np.where(evil, suspected, 1).min(axis=1) - 1.5,
        "worst_framed": 4 * (suspected * good).max(axis=1) - 2,
        **{f"evil_leads_{turns}": evil[rows, seat] for turns, seat in enumerate(leaders)},
        **{f"merlin_leads_{turns}": merlin[rows, seat] for turns, seat in enumerate(leaders)},
        **{f"good_{other}": among(good, style == other) for other in (PERSON, RIVAL)},
        **{f"evil_{other}": among(bad, style == other) for other in (PERSON, RIVAL)},
        "merlin_expert": style[merlin] == EXPERT,
        "shooter_expert": style[rows, deals.shooter] == EXPERT,
    }
    evil_on_team = (on_team * evil).sum(axis=1)
    of_team = {
        "sinkable": 2.0 * (evil_on_team >= tables.fails_needed),
        "crowded": evil_on_team > tables.fails_needed,
        "merlin_goes": on_team[merlin],
        "good_like_it": 2 * among(good, turn.facts["own_share"].reshape(tables.shape)),
        "looks_safe": turn.facts["public_safe"].reshape(tables.shape)[:, 0],
    }
    stage = np.arange(4)[:, None]
    known |= {name: fact * (stage >= _NAMED) for name, fact in of_team.items()}
    known |= {f"stage_{each}": 2.0 * (stage == each) for each in (_NAMED, _APPROVED, _REJECTED)}
    known["sinks"] = of_team["sinkable"] * (stage == _APPROVED)
    return Named.of((4, len(rows)), known).values.reshape(len(known), -1)

"""The ballots as arrays: what the network reads of each seat, and how each ballot stands to each suspect."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tgbot.ai.inference.seat_sets import Floats, Ints, members, overlap, sets_of, small_sets
from tgbot.ai.inference.timeline import Timeline
from tgbot.game import EVIL_SEATS

RELATIONS = 7
PAIR_RELATIONS = 5


@dataclass(frozen=True, slots=True)
class NetworkInput:
    # This is indexed by ballot, seat and feature.
    features: Floats
    # This is indexed by ballot, relation, and set among `small_sets`.
    relations: Floats
    # This is indexed by ballot, relation, Morgana's seat (one past the last, if absent) and Merlin's.
    pair_relations: Floats


def encode(seen: Timeline) -> NetworkInput:
    table = _BallotArrays(seen)
    return NetworkInput(_features(seen, table), _relations(table, seen.players), _pair_relations(table))


class _BallotArrays:
    """A row for each ballot, and a column for each seat or one for all."""

    def __init__(self, seen: Timeline) -> None:
        rows = [
            (
                *(b.team, b.approvals or 0, 1 << b.leader, b.when.proven, b.when.last_success),
                *(b.approvals is not None, b.attempt, b.spare, b.fails_needed),
                *(b.when.successes, b.when.failures, b.fails),
            )
            for b in seen.ballots
        ]
        columns = np.array(rows, np.int16).reshape(len(rows), 12).T
        self.teams = columns[0]
        by_seat = members(columns[:5].ravel(), seen.players).reshape(5, len(rows), seen.players)
        self.on_team, self.approves, self.leads, self.proven, self.last_success = by_seat
        self.voted, self.attempt, self.spare, self.needed = columns[5:9, :, None]
        self.successes, self.failures, self.fails = columns[9:, :, None]
        self.played = self.successes + self.failures


def _relations(table: _BallotArrays, players: int) -> Floats:
    """Always; one of the set is on the team; two are; one leads; one is on it untried; one was dropped from
    the last team to succeed; and how much more than the table they approved."""
    leaning = table.approves - table.approves.sum(axis=1, keepdims=True) / players
    untried, dropped = table.on_team * (1 - table.proven), table.last_success * (1 - table.on_team)
    by_seat = np.stack([table.on_team, table.leads, untried, dropped, leaning])
    on_team, leads, untried, dropped, leaning = by_seat @ small_sets(players).members.T
    related = [np.ones_like(leads), on_team >= 1, on_team >= 2, leads, untried > 0, dropped > 0, leaning]
    return np.stack(related, axis=1)


def _pair_relations(table: _BallotArrays) -> Floats:
    """Always; Merlin is on the team; Morgana is; both are; and Merlin leads."""
    ballots, players = table.on_team.shape
    related = np.zeros((ballots, PAIR_RELATIONS, players + 1, players))
    related[:, 0] = 1
    related[:, 1] = table.on_team[:, None]
    related[:, 2, :-1] = table.on_team[:, :, None]
    related[:, 3] = related[:, 1] * related[:, 2]
    related[:, 4] = table.leads[:, None]
    return related


def _features(seen: Timeline, table: _BallotArrays) -> Floats:
    """Each is scaled to lie roughly between -2 and 2."""
    players, on_team, played = seen.players, table.on_team, table.played
    # Nearly everyone approves the last team, so that vote is read apart from the others.
    last = table.spare == 0
    vote = (2 * table.approves - 1) * table.voted * ~last
    others = 2 * (vote.sum(axis=1, keepdims=True) - vote) / (players - 1)
    outside, inside = vote * (1 - on_team), vote * on_team * (1 - table.leads)
    habit_outside = _habit(outside)
    promise, suspicion = _by_logic(seen, table.teams, played[:, 0])
    before = np.eye(len(vote), k=-1)
    columns: tuple[ArrayLike, ...] = (
        # The position.
        1.0,
        (players - 7) / 2,
        table.successes - 1.0,
        table.failures - 1.0,
        played == 0,
        table.needed - 1.0,
        np.minimum(table.attempt - 1, 4) / 2,
        last,
        # The team.
        5 * on_team.sum(axis=1, keepdims=True) / players - 2.5,
        np.tril(table.teams[:, None] == table.teams, -1).any(axis=1, keepdims=True),
        2 * (suspicion * on_team).sum(axis=1, keepdims=True),
        3 * promise - 1,
        (promise < 0.07) * (1 - on_team),
        # The seat's part in it.
        2 * on_team - 1,
        2 * table.leads,
        before @ on_team,
        4 * suspicion,
        # Its vote.
        vote,
        vote * (2 * on_team - 1),
        vote * (3 * promise - 1),
        vote * others,
        vote * habit_outside,
        others,
        before @ vote,
        2 * last * table.voted * (1 - table.approves),
        # What the rest of the game so far says of it.
        table.fails >= 0,
        table.fails > 0,
        played.max(initial=0) - played - 1.0,
        np.log(max(len(vote), 1)) - 2,
        habit_outside,
        _habit(inside),
        2 * outside.sum() / (np.abs(outside).sum() + 2),
    )
    features = np.empty((*on_team.shape, len(columns)))
    for index, column in enumerate(columns):
        features[..., index] = column
    return features


def _habit(votes: Floats) -> Floats:
    """How the seat leaned on the other ballots."""
    cast = np.abs(votes)
    leaning: Floats = 2 * (votes.sum(axis=0) - votes) / (cast.sum(axis=0) - cast + 1)
    return leaning


def _by_logic(seen: Timeline, teams: Ints, played: Ints) -> tuple[Floats, Floats]:
    """From the Fail counts before each ballot, roughly: the team's chance to be clean if the seat is Good,
    and how much likelier than at the start the seat is to be Evil."""
    players = seen.players
    sets = sets_of(players, EVIL_SEATS[players])
    weights = np.ones((len(teams), len(sets)))
    for quest in seen.quests:
        held_back = np.bitwise_count(sets & quest.team).astype(np.int16) - quest.fails
        passing = 0.4 if quest.fails_needed == 1 else 0.7
        weights[played > quest.when.played] *= np.where(held_back < 0, 1e-4, passing**held_back)
    evil = members(sets, players)
    promise = (weights * (overlap(teams, sets) == 0)) @ (1 - evil) / (weights @ (1 - evil))
    return promise, weights @ evil / weights.sum(axis=1, keepdims=True) - EVIL_SEATS[players] / players

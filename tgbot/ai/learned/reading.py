"""Turns what a table has just seen and heard into evidence about each possible Evil side."""

from dataclasses import dataclass, replace

import numpy as np

from tgbot.ai.inference.cards import situations
from tgbot.ai.inference.network import FITTED
from tgbot.ai.inference.seat_sets import Flags, Ints
from tgbot.ai.learned import facts
from tgbot.ai.learned.arrays import Named, Numbers, by_seat, is_evil, sides, times
from tgbot.ai.learned.minds import PublicMinds
from tgbot.ai.learned.networks import Networks, run
from tgbot.ai.learned.tables import Tables

# Evidence is for the seat as Good, as Evil and as Merlin.
PARTS = 3
# No amount of play counts for more than this, in log-odds, so only the rules can rule a side out.
_STRONGEST = 10


@dataclass(frozen=True, slots=True)
class Ballots:
    """One team in each game. `fails` is -1 where it didn't go."""

    team: Ints
    voted: Flags
    approvals: Ints
    fails: Ints


@dataclass(frozen=True, slots=True)
class Talk:
    """`said` is like `Tables.stances`, and `computer` is by game and seat."""

    said: Numbers
    computer: Flags


@dataclass(frozen=True, slots=True)
class Clues:
    """A network reads each seat's `facts`, and gives a weight to each of the `relations` for each part."""

    network: str
    facts: Named
    # This is indexed by game, relation and side. Talk has one for each speaker, with the speaker second.
    relations: Numbers

    def evidence(self, weights: Numbers) -> Numbers:
        """By game, seat, part and side, from the network's outputs."""
        games, players = self.facts.values.shape[1:]
        by_part = weights.T.reshape(games, players, PARTS, -1)
        if self.relations.ndim == 4:
            return np.asarray(by_part @ self.relations)
        return np.asarray(
            (by_part.reshape(games, players * PARTS, -1) @ self.relations).reshape(games, players, PARTS, -1)
        )

    @property
    def inputs(self) -> Numbers:
        return self.facts.values.reshape(len(self.facts.names), -1)


def ballot_clues(minds: PublicMinds, public: facts.Facts, ballots: Ballots) -> Clues:
    """`public` has the facts of the position, the seats and the team."""
    tables, players = minds.tables, minds.tables.players
    on_team, approves = by_seat(ballots.team, players), by_seat(ballots.approvals, players)
    # Nearly everyone approves the last team, so that vote is read apart from the others.
    last = (tables.spare == 0)[:, None]
    vote = (2 * approves - 1) * (ballots.voted[:, None] & ~last)
    others = (vote.sum(axis=1, keepdims=True) - vote) / (players - 1)
    seen = {
        "vote": vote,
        "vote_on_team": vote * (2 * on_team - 1),
        "vote_by_share": vote * (2 * public["servant_share"] - 1),
        "others": 2 * others,
        "vote_with_others": 2 * vote * others,
        "rejects_last": 2 * (1 - approves) * (ballots.voted[:, None] & last),
        "went": ballots.fails[:, None] >= 0,
        "failed": ballots.fails[:, None] > 0,
    }
    leaning = (approves - approves.mean(axis=1, keepdims=True)) * ballots.voted[:, None]
    untried = by_seat(ballots.team & ~tables.proven, players)
    counts = times(np.stack([on_team, public["leads"], untried, leaning], axis=1), is_evil(players))
    evil, leads, new, leans = counts.swapaxes(0, 1)
    relations = np.stack([np.ones_like(evil), evil >= 1, evil >= 2, leads, new >= 1, leans], axis=1)
    return Clues("ballots", Named.of(tables.shape, public | seen), relations)


def talk_clues(minds: PublicMinds, talk: Talk) -> Clues:
    """Repeating oneself counts for nothing, and saying much for little."""
    tables, said = minds.tables, talk.said
    change = np.where(said != 0, said - tables.stances, 0)
    count = np.count_nonzero(change, axis=2)
    change /= np.sqrt(np.maximum(count, 1) * (1 + (tables.spoken + count) / 4))[:, :, None]
    # A speaker gets no credit for naming someone whom any Servant would have named.
    expected = np.einsum("gpo,gpo->gp", change, minds.servant.evil)
    right = times(change, is_evil(tables.players)) - expected[:, :, None]
    plausible = expected - change.sum(axis=2) * is_evil(tables.players).mean()
    relations = np.stack([right, np.broadcast_to(plausible[:, :, None], right.shape)], axis=2)
    return Clues("opinions", Named.of(tables.shape, {"computer": talk.computer}), relations)


def weighed(tables: Tables, clues: Clues, networks: Networks) -> Tables:
    evidence = clues.evidence(run(networks[clues.network], clues.inputs))
    conduct = tables.conduct + evidence[:, :, 0] + evidence[:, :, 1] * is_evil(tables.players)
    merlin = tables.merlin + evidence[:, :, 2]
    # Only differences matter, so both are kept about zero.
    average = np.full((conduct.shape[2], 1), 1 / conduct.shape[2], np.float32)
    conduct -= times(conduct, average)
    merlin -= times(merlin, average).mean(axis=1, keepdims=True)
    return replace(
        tables,
        conduct=conduct.clip(-_STRONGEST, _STRONGEST, out=conduct),
        merlin=merlin.clip(-_STRONGEST, _STRONGEST, out=merlin),
    )


def after_talk(tables: Tables, said: Numbers) -> Tables:
    stances = np.where(said != 0, said, tables.stances)
    changes = np.count_nonzero(stances != tables.stances, axis=2).astype(np.float32)
    return replace(tables, stances=stances, spoken=tables.spoken + changes)


def after_ballots(tables: Tables, ballots: Ballots) -> Tables:
    """Adds the ballots to the past, and their cards to the logic. The position is left as it was."""
    voted = ballots.voted & (tables.spare > 0)
    columns = [ballots.team, ballots.approvals, tables.leader, tables.played, voted, ballots.fails]
    passed = (ballots.fails >= 0) & (ballots.fails < tables.fails_needed)
    situation = situations(tables.fails_needed, tables.successes, tables.failures, tables.size)
    chances = np.where(ballots.fails[:, None] < 0, 1, FITTED.fails[situation, :, ballots.fails.clip(0, 4)])
    on_team = np.bitwise_count(ballots.team[:, None] & sides(tables.players))
    # Optional rules can give a count that the base game forbids, so nothing is quite ruled out here.
    logic = tables.logic * np.take_along_axis(chances.astype(np.float32) + 1e-5, on_team, axis=1)
    return replace(
        tables,
        past=np.concatenate([tables.past, np.stack(columns, axis=1).astype(np.int16)[:, None]], axis=1),
        proven=tables.proven | ballots.team * passed,
        last_success=np.where(passed, ballots.team, tables.last_success),
        votes=tables.votes + voted[:, None],
        rejects=tables.rejects + voted[:, None] * (1 - by_seat(ballots.approvals, tables.players)),
        logic=np.maximum(logic / logic.max(axis=1, keepdims=True), 1e-7),
    )

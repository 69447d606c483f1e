"""The five kinds of decision, each as options with features for a network to weigh."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from tgbot.ai.inference.seat_sets import Flags, Ints, overlap, sets_of
from tgbot.ai.learned import facts
from tgbot.ai.learned.arrays import Named, Numbers, by_seat, sides
from tgbot.ai.learned.facts import Facts, log_of
from tgbot.ai.learned.minds import Minds
from tgbot.ai.learned.tables import APPROVALS, LEADER, PLAYED, TEAM, VOTED


@dataclass(frozen=True, slots=True)
class Decisions:
    """One question, put to many seats. The last axis of each array is the seat that is asked."""

    kind: str
    # This many ballots have gone before.
    turn: int
    game: Ints
    seat: Ints
    facts: Named
    # An option is a team's mask, a seat, or 0 and 1 for no and yes. Features are indexed by option first.
    options: Ints
    features: Named
    allowed: Flags

    def take(self, asked: Ints) -> Decisions:
        return replace(
            self,
            game=self.game[asked],
            seat=self.seat[asked],
            facts=self.facts.take(asked),
            features=self.features.take(asked),
            allowed=self.allowed.take(asked, axis=1),
        )


class Questions:
    """Puts questions in one position. Those asked are given as rows of the tables, with a seat for each."""

    def __init__(self, minds: Minds, public: Facts) -> None:
        """`public` is `facts.of_table`, which a real game works out once for all its seats."""
        self.minds, self.tables, self.public = minds, minds.tables, public
        self._facts = self._stacked(self.public | facts.of_secrets(minds))

    def team(self, rows: Ints) -> Decisions:
        """The quests in those rows must be alike in size and in the Fails that they take."""
        minds, tables, players = self.minds, self.tables, self.tables.players
        leader = tables.leader[rows]
        teams, members, safe, crowded = _teams(
            players, int(tables.size[rows[0]]), int(tables.fails_needed[rows[0]])
        )
        own, spectator = minds.own.chances[rows, leader].T, minds.public.spectator.chances[rows, 0].T
        own_safe, servant_safe = safe @ own, safe @ minds.public.servant.chances[rows, leader].T

        def count(masks: Ints) -> Numbers:
            return np.asarray(members @ by_seat(masks[rows], players).T)

        features = {
            "own_safe": 2 * own_safe,
            "own_log_safe": log_of(own_safe),
            "servant_share": 2 * servant_safe / (servant_safe.max(axis=0) + 1e-3),
            "servant_log_safe": log_of(servant_safe),
            "public_log_safe": log_of(safe @ spectator),
            "crowded": crowded @ own,
            "own_evil": members @ minds.own.evil[rows, leader].T,
            "suspected": 2 * members @ minds.public.spectator.evil[rows, 0].T,
            "self": 2 * members[:, leader],
            "next_leader": members[:, (leader + 1) % players],
            "previous_leader": members[:, leader - 1],
            "proven": count(tables.proven),
            "last_success": count(tables.last_success),
            "previous": count(tables.previous(TEAM)),
        }
        return self._ask("team", rows, leader, self._facts, teams, features)

    def about_team(self, team: Ints) -> tuple[Facts, Named]:
        """The public facts once each game's team is named, and all that `yes_or_no` needs."""
        public = facts.of_team(self.minds.public, team)
        secret = facts.of_safety("own", self.minds.own, team) | facts.of_allies(self.minds, team)
        return self.public | public, self._joined(self._stacked(public | secret))

    def yes_or_no(self, kind: str, about_team: Named, rows: Ints, seats: Ints) -> Decisions:
        """Whether to approve the team, for a "vote", or to play Fail, for a "card"."""
        return self._ask(kind, rows, seats, about_team, np.arange(2), {"yes": np.arange(2)[:, None]})

    def opinion(self, rows: Ints, seats: Ints, stance: Numbers) -> Decisions:
        """Whom to suspect, where `stance` is 1, or to trust, where it is -1."""
        minds, tables = self.minds, self.tables
        servant = minds.public.servant.evil[rows, seats].T
        features = {
            "suspects": stance,
            "looks_evil": stance * 4 * servant,
            "is_evil": stance * 2 * (minds.own.evil[rows, seats].T - servant),
            "said_before": stance * tables.stances[rows, seats].T,
            "suspects_me": stance * tables.stances[rows, :, seats].T,
            "on_previous": by_seat(tables.previous(TEAM)[rows], tables.players).T,
        }
        everyone = np.arange(tables.players)
        asked = self._ask("opinion", rows, seats, self._facts, everyone, features)
        return replace(asked, allowed=everyone[:, None] != seats)

    def shot(self, rows: Ints, seats: Ints) -> Decisions:
        merlin = self.minds.merlin(rows, seats).T
        features = {"chance": 4 * merlin, "log_chance": np.log(merlin + 1e-3)} | self._records(rows, seats)
        asked = self._ask("shot", rows, seats, self._facts, np.arange(self.tables.players), features)
        return replace(asked, allowed=merlin > 0)

    def _records(self, rows: Ints, shooters: Ints) -> Facts:
        """How each seat has voted and led, now that the shooter knows which teams had Evil on them."""
        players, past = self.tables.players, self.tables.past[rows]
        own, evil = self.minds.own.chances[rows, shooters], self.minds.own.evil[rows, shooters]
        dirty = (past[:, :, TEAM, None] & sides(players) > 0) @ own[:, :, None]
        on_team, approves = by_seat(past[:, :, TEAM], players), by_seat(past[:, :, APPROVALS], players)
        leads, voted = by_seat(1 << past[:, :, LEADER], players), past[:, :, VOTED, None] * np.float32(1)
        first = past[:, :, PLAYED, None] == 0
        moves = {
            "named": leads,
            "approved_on": voted * approves * on_team * (1 - leads),
            "approved_off": voted * approves * (1 - on_team),
            "rejected_on": voted * (1 - approves) * on_team,
            "rejected_off": voted * (1 - approves) * (1 - on_team),
        }
        records = {
            f"{move}_{team}_{when}": np.sqrt((made * (share * then)).sum(axis=1)).T
            for move, made in moves.items()
            for team, share in (("dirty", dirty), ("clean", (1 - dirty).clip(0)))
            for when, then in (("early", first), ("late", ~first))
        }
        wrong = (leads * dirty + voted * (1 - leads) * np.abs(approves - 1 + dirty)).sum(axis=1)
        good = (1 - evil)[:, None]
        backing = (voted * (2 * approves - 1) * good).mean(axis=2, keepdims=True)
        stances = self.tables.stances[rows]
        return records | {
            "never_wrong": 2 * np.exp(-wrong).T,
            "never_named_evil": (leads.any(axis=1) * np.exp(-3 * (leads * dirty).sum(axis=1))).T,
            "named_by_good": (on_team * (1 - leads) * (leads * good).sum(axis=2, keepdims=True))
            .sum(axis=1)
            .T,
            "backed_by_good": (on_team * backing).sum(axis=1).T,
            "spoke_truly": np.tanh(
                (stances @ (evil - evil.mean(axis=1, keepdims=True))[:, :, None])[:, :, 0].T
            ),
        }

    def _stacked(self, by_game_and_seat: Facts) -> Named:
        stacked = Named.of(self.tables.shape, by_game_and_seat)
        return Named(stacked.names, stacked.values.reshape(len(stacked.names), -1))

    def _joined(self, more: Named) -> Named:
        return Named(self._facts.names + more.names, np.concatenate([self._facts.values, more.values]))

    def _ask(
        self, kind: str, rows: Ints, seats: Ints, known: Named, options: Ints, features: Facts
    ) -> Decisions:
        shape, tables = (len(options), len(rows)), self.tables
        known = known.take(rows * tables.players + seats)
        return Decisions(
            kind,
            tables.past.shape[1],
            tables.game[rows],
            seats,
            known,
            options,
            Named.of(shape, features),
            np.ones(shape, bool),
        )


@cache
def _teams(players: int, size: int, fails_needed: int) -> tuple[Ints, Numbers, Numbers, Numbers]:
    """Every team; its members; and by side, whether it has fewer, and more, Evil than a failure takes."""
    teams = sets_of(players, size)
    evil = overlap(teams, sides(players))
    return (
        teams,
        by_seat(teams, players),
        (evil < fails_needed).astype(np.float32),
        (evil > fails_needed).astype(np.float32),
    )

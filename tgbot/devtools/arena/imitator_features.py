"""What an imitator notices: a row of numbers for each answer that it could give, from its own view alone."""

from collections.abc import Sequence
from copy import copy
from functools import cache, lru_cache
from itertools import combinations

import numpy as np

from tgbot.ai.inference.seat_sets import Floats
from tgbot.game import EVIL_SEATS, Event, Option, Proposed, QuestEnded, Secret, View, Voted, fails_needed

Choices = Sequence[tuple[Option, ...]]

# These are the rows of `_Memory.latest` and of `_Memory.ties`.
LAST_TEAM, LAST_VOTE, LAST_SUCCESS, LAST_FAILURE = range(4)
SUPPORTED, AGREED, PICKED = range(3)


def describe(view: View) -> tuple[Choices, Floats]:
    """The answers to a team, vote, card or shot, and their features."""
    board, prompt = view.board, view.prompt
    assert prompt is not None
    seat = _Seat(view)
    if prompt.kind == "shot":
        targets = [int(target) for target in prompt.options]
        return [(target,) for target in targets], _beside(seat.as_merlin()[targets], seat.position)
    choices, teams = _subsets(board.players, board.track[board.quest - 1].size)
    if prompt.kind == "team":
        return choices, _beside(seat.judge(teams, slice(None)), seat.position)
    team = seat.judge(teams, choices.index(tuple(sorted(board.team))))
    row = np.concatenate([team, seat.by_seat[:, board.leader], seat.position])
    # Only the difference between two scores matters, so the second answer's row is all zeros.
    answers = [("approve",), ("reject",)] if prompt.kind == "vote" else [("fail",), ("success",)]
    return answers, np.array([row, 0 * row])


class _Memory:
    """What the whole table remembers. The last index of most arrays is a seat."""

    def __init__(self, players: int) -> None:
        self.evil_sides = _subsets(players, EVIL_SEATS[players])[1]
        self.weights = np.ones(len(self.evil_sides))
        # These count the quests that a seat went on, backed from outside and led, by whether they failed.
        self.quests = np.zeros((3, 2, players))
        self.latest = np.zeros((4, players))
        # This is indexed by the kind of tie, the seat that acted, and the other seat.
        self.ties = np.zeros((3, players, players))
        # Each ballot has four rows: who was off the team, who was on it, who led, and the votes.
        self.ballots = np.zeros((0, 4, players))
        self._sum_up()

    def after(self, events: Sequence[Event]) -> _Memory:
        """The events are one team's, from its proposal on."""
        new, players = copy(self), self.latest.shape[1]
        new.quests, new.latest, new.ties = self.quests.copy(), self.latest.copy(), self.ties.copy()
        team, leads, vote = np.zeros((3, players))
        for event in events:
            match event:
                case Proposed(leader=leader):
                    team[list(event.team)] = leads[leader] = 1
                    new.latest[LAST_TEAM], favoured = team, team - len(event.team) / players
                    new.ties[PICKED, leader] = new.ties[PICKED, leader] / 2 + favoured
                # Nearly everyone approves a fifth team, so that vote says nothing.
                case Voted(approvals, attempt=attempt) if attempt < 5:
                    vote -= 1
                    vote[list(approvals)] = 1
                    new.latest[LAST_VOTE], leaning = vote, vote + 1 - 2 * len(approvals) / players
                    new.ties[SUPPORTED] += leaning[:, None] * favoured
                    new.ties[AGREED] += leaning[:, None] * leaning / 2
                    new.ballots = np.concatenate(
                        [self.ballots, [[1 - team, team * (1 - leads), leads, vote]]]
                    )
                case QuestEnded(quest, fails=int(fails), success=success):
                    new.quests[:, int(not success)] += team, vote * (1 - team), leads
                    new.latest[LAST_SUCCESS if success else LAST_FAILURE] = team
                    # No side is quite ruled out, because Excalibur and the Lancelots can change a count.
                    held_back = self.evil_sides @ team - fails
                    passing = 0.6 if quest == 1 or fails or fails_needed(players, quest) > 1 else 0.25
                    new.weights = self.weights * np.where(held_back < 0, 1e-6, passing**held_back)
        new._sum_up()
        return new

    def _sum_up(self) -> None:
        players, places = self.latest.shape[1], self.ballots[:, :3]
        self.bonds = np.tanh(self.ties / 2) * (1 - np.eye(players))
        suspicion = self.weights @ self.evil_sides / self.weights.sum()
        voting = (places * self.ballots[:, 3:]).sum(axis=0) / (places.sum(axis=0) + 1)
        habits = np.concatenate([voting, [(places[:, 0] * places[:, 2]).sum(axis=0)]])
        self.by_seat = np.concatenate([self.quests.reshape(6, -1) / 2, self.latest, voting[:2], [suspicion]])
        usual = (habits.sum(axis=1, keepdims=True) / players).repeat(players, axis=1)
        self.of_itself = np.concatenate([[suspicion], self.latest[:2], habits, usual]).T.tolist()
        self.latest_sizes = self.latest.sum(axis=1)


@lru_cache(maxsize=16)
def _remember(players: int, events: tuple[Event, ...]) -> _Memory:
    if not events:
        return _Memory(players)
    last = _before_last_team(events)
    return _remember(players, events[:last]).after(events[last:])


def _before_last_team(events: tuple[Event, ...]) -> int:
    return next((n for n in reversed(range(len(events))) if type(events[n]) is Proposed), 0)


class _Seat:
    """How one seat sees the others."""

    def __init__(self, view: View) -> None:
        board, secret, seat = view.board, view.secret, view.seat
        assert view.prompt is not None
        assert secret is not None
        assert seat is not None
        players, events = board.players, board.events
        # A team isn't a memory until it has been voted on.
        past = events[: _before_last_team(events)] if view.prompt.kind == "vote" else events
        self.memory = memory = _remember(players, past)
        self.needed = fails_needed(players, board.quest)
        known, fits = _knowledge(players, seat, secret)
        self.own, self.evil, merlins = known
        # The first row is the seat's own belief, and the second is a Servant's in its place.
        weights = memory.weights * fits
        self.chances = weights / weights.sum(axis=1, keepdims=True)
        suspicion = self.chances @ memory.evil_sides
        trusted = (1 - self.own) * (1 - suspicion[0]) ** 2
        # These are the seat itself, the players whom it trusts, and the Merlin whom Percival trusts.
        guides = np.array([self.own, trusted * (2 / (trusted.sum() + 1)), 2 * merlins * trusted])
        spare = board.rules.rejections.limit - board.rejections - 1
        turns, turn = _turns(players, board.leader, spare), (seat - board.leader) % players
        evil_ahead = self.evil * _turns(players, board.leader, turn - 1)[3:]
        ties = (guides @ memory.bonds).reshape(-1, players), memory.bonds[:, :, seat]
        self.by_seat = np.concatenate([known, evil_ahead, turns, suspicion, memory.by_seat, *ties])
        results = [token.success for token in board.track]
        won, lost, is_evil = results.count(True), results.count(False), secret.side == "evil"
        position = [
            *(1, (players - 7) / 2, won - 1, lost - 1, won == 2, lost == 2, won + lost == 0),
            *(self.needed - 1, board.rejections == 0, board.rejections / 2, spare == 1, spare == 0),
            *(is_evil, is_evil and not secret.knows),
            *[secret.role == role for role in ("merlin", "percival", "morgana", "mordred")],
            *[role in board.roles_in_play for role in ("percival", "mordred", "oberon")],
            *(turn == 1, turn == spare, turn <= spare),
            *memory.of_itself[seat],
        ]
        self.position = np.array(position, np.float64)

    def judge(self, teams: Floats, which: int | slice) -> Floats:
        """Of all the teams of one size, a row for each of those picked out."""
        memory, size = self.memory, int(teams[0].sum())
        safe = self.chances @ _harmless(len(self.own), size, self.needed)
        ranked = safe / (safe.max(axis=1, keepdims=True) + 1e-9)
        teams, safe = teams[which], safe[:, which]
        evil, shared = teams @ self.evil, teams @ memory.latest.T
        whole = (shared == np.minimum(memory.latest_sizes, size)) & (shared > 0)
        marks = [2 * safe, 2 * ranked[:, which], safe < 0.01, [evil > 0, evil > 1], whole.T]
        return np.concatenate([self.by_seat @ teams.T, *marks]).T

    def as_merlin(self) -> Floats:
        """A row for each seat: how it has treated teams with and without the shooter's side."""
        off_team, _, leads, votes = self.memory.ballots.swapaxes(0, 1)
        tainted = ((1 - off_team) @ (self.evil + self.own) > 0)[:, None]
        moves = np.array([votes * off_team, votes * (1 - off_team), 2 * leads])
        totals = np.concatenate([(moves * tainted).sum(axis=1), (moves * ~tainted).sum(axis=1)])
        return np.concatenate(
            [self.by_seat, np.tanh(totals / 3), self.memory.bonds @ (self.evil + self.own)]
        ).T


@lru_cache(maxsize=64)
def _knowledge(players: int, seat: int, secret: Secret) -> tuple[Floats, Floats]:
    """By seat: itself, who it knows is Evil, and who may be Merlin. Then, by Evil side: whether that fits
    what the seat knows, and whether it would fit if the seat were a Servant."""
    own, evil, merlins, good = known = np.zeros((4, players))
    own[seat] = 1
    for shown in secret.sightings:
        if shown.label in ("evil", "ally", "merlin"):
            (merlins if shown.label == "merlin" else evil)[list(shown.seats)] = 1
    for fact in secret.learned:
        if fact.kind == "lady":
            (evil if fact.value == "evil" else good)[fact.about] = 1
    sides = _subsets(players, EVIL_SEATS[players])[1]
    fits = (sides @ own == (secret.side == "evil")) & (sides @ evil == evil.sum()) & (sides @ good == 0)
    fits &= sides @ merlins == max(merlins.sum() - 1, 0)
    return known[:3], np.array([fits, sides @ own == 0]) + 1e-12


@cache
def _turns(players: int, leader: int, later: int) -> Floats:
    """By seat: who leads now, who next, who that many teams later, and everyone up to then."""
    turn = (np.arange(players) - leader) % players
    return np.array([turn == 0, turn == 1, turn == later, turn <= later], np.float64)


@cache
def _subsets(players: int, size: int) -> tuple[Choices, Floats]:
    """Every set of that many seats, as a tuple and as a row with 1 at its seats."""
    subsets = list(combinations(range(players), size))
    return subsets, np.eye(players)[np.array(subsets)].sum(axis=1)


@cache
def _harmless(players: int, size: int, needed: int) -> Floats:
    """By Evil side and team, 1 where too few of the side are on the team to sink its quest."""
    aboard: Floats = _subsets(players, EVIL_SEATS[players])[1] @ _subsets(players, size)[1].T
    return np.where(aboard < needed, 1.0, 0.0)


def _beside(rows: Floats, shared: Floats) -> Floats:
    return np.concatenate([rows, shared[None].repeat(len(rows), axis=0)], axis=1)

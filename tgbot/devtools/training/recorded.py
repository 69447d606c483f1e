"""Plays recorded games again as a batch, so that the networks can learn from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tgbot.ai.inference.seat_sets import Ints, mask
from tgbot.ai.learned.decisions import Decisions
from tgbot.ai.learned.playouts import Deals
from tgbot.devtools.training.dealing import joined
from tgbot.game import BadRecord, Record, parse, replay

_COLUMNS = ("team", "vote", "card")


@dataclass(frozen=True, slots=True)
class Recorded:
    """Games of one size, without optional rules."""

    deals: Deals
    first_leader: Ints
    # By game and ballot: the masks of the team, of those who approved it, and of those who played Fail.
    ballots: Ints
    shot: Ints

    @classmethod
    def of(cls, records: Sequence[Record]) -> Recorded:
        played = [_ballots(record) for record in records]
        ballots = np.zeros((len(records), max(map(len, played)), len(_COLUMNS)), np.int16)
        for game, own in enumerate(played):
            ballots[game, : len(own)] = own
        return cls(
            joined([Deals.of(record.roles, record.assassin) for record in records]),
            np.array([record.first_leader for record in records]),
            ballots,
            np.array([record.shot or 0 for record in records]),
        )

    def take(self, games: Ints) -> Recorded:
        return Recorded(
            self.deals.take(games), self.first_leader[games], self.ballots[games], self.shot[games]
        )

    def answer(self, asked: Decisions) -> Ints:
        if asked.kind == "shot":
            return self.shot[asked.game]
        seats = self.ballots[asked.game, asked.turn, _COLUMNS.index(asked.kind)]
        return np.asarray(seats if asked.kind == "team" else seats >> asked.seat & 1)


def read(lines: Iterable[str]) -> list[Recorded]:
    """The games in a file of records, by the size of their table."""
    records = [parse(Record, line) for line in lines if line.strip()]
    if not records:
        raise BadRecord("the file holds no records")
    sizes = sorted({len(record.roles) for record in records})
    return [Recorded.of([record for record in records if len(record.roles) == size]) for size in sizes]


def _ballots(record: Record) -> list[tuple[int, int, int]]:
    """Where a record doesn't say who played Fail, the replay picks Evil players who could have."""
    state, moves = replay(record)
    if state.rules.model_dump(exclude_defaults=True).keys() - {"roles", "shooter"}:
        raise BadRecord(f"game {record.id} has optional rules, or another rejection rule")
    return [
        (
            mask(proposal.team),
            mask(proposal.approvals or ()),
            mask(m.seat for m in moves if m.prompt == f"q{number}.p{attempt}.card" and m.choice == ("fail",)),
        )
        for number, quest in enumerate(record.quests, 1)
        for attempt, proposal in enumerate(quest.proposals, 1)
    ]

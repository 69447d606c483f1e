"""All that is public in many games of one size, and the evidence that has been read from it."""

from dataclasses import dataclass, fields

import numpy as np

from tgbot.ai.inference.seat_sets import Ints
from tgbot.ai.learned.arrays import Numbers, sides

# The networks are told which of these are in play.
MIX = ("percival", "morgana", "mordred", "oberon")
# A past ballot has these columns. VOTED is 1 if it had a vote that wasn't the last one allowed.
TEAM, APPROVALS, LEADER, PLAYED, VOTED, FAILS = range(6)


@dataclass(frozen=True, slots=True)
class Tables:
    """Teams are masks of seats, and a side is one of `arrays.sides`."""

    # A game keeps its number when others end and their rows are dropped.
    game: Ints
    mix: Numbers
    # This is the share of the seats that are computer players'. Which ones is left out: it is no clue.
    computers: Numbers

    # These are the position. `spare` more teams can be named after the next one.
    leader: Ints
    size: Ints
    fails_needed: Ints
    rejections: Ints
    spare: Ints
    successes: Ints
    failures: Ints

    # This is indexed by game, ballot and column.
    past: Ints
    # These are everyone who has been on a quest that succeeded, and the last team to succeed.
    proven: Ints
    last_success: Ints
    # By seat: how many votes it has cast, and how many were Reject.
    votes: Numbers
    rejects: Numbers
    # By speaker and subject: 1 if the last word was "suspect", and -1 if it was "trust".
    stances: Numbers
    # By seat: how often it has changed a stance.
    spoken: Numbers

    # By side: how likely it makes the counts of Fails.
    logic: Numbers
    # By seat and side, in log-odds: what the seat's moves say for the side, and for its being Merlin there.
    conduct: Numbers
    merlin: Numbers

    @classmethod
    def at_start(cls, players: int, mix: Numbers, computers: Numbers) -> Tables:
        """The caller sets the position."""
        games, options = len(mix), len(sides(players))
        zero, by_seat = np.zeros(games, np.int16), np.zeros((games, players), np.float32)
        evidence = np.zeros((games, players, options), np.float32)
        return cls(
            game=np.arange(games),
            mix=mix,
            computers=computers,
            leader=zero,
            size=zero,
            fails_needed=zero,
            rejections=zero,
            spare=zero,
            successes=zero,
            failures=zero,
            past=np.zeros((games, 0, FAILS + 1), np.int16),
            proven=zero,
            last_success=zero,
            votes=by_seat,
            rejects=by_seat,
            stances=np.zeros((games, players, players), np.float32),
            spoken=by_seat,
            logic=np.ones((games, options), np.float32),
            conduct=evidence,
            merlin=evidence,
        )

    @property
    def players(self) -> int:
        return int(self.votes.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        """That of an array by game and seat."""
        return len(self.game), self.players

    @property
    def played(self) -> Ints:
        return self.successes + self.failures

    def previous(self, column: int) -> Ints:
        """That column of the last ballot, or zero before the first."""
        return self.past[:, -1, column] if self.past.shape[1] else np.zeros_like(self.proven)

    def take(self, rows: Ints) -> Tables:
        return Tables(*(getattr(self, field.name).take(rows, axis=0) for field in fields(self)))

"""Sorts table talk by how it can be weighed: reports of real checks, opinions, and claims of a role."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from tgbot.ai.inference.seat_sets import Floats, Ints
from tgbot.ai.inference.timeline import SideReport, Timeline
from tgbot.game import Board, QuestEnded, Role, Statement, Voted, dealt_side

# An opinion is its speaker, its subject, 1 for suspicion or -1 for trust, and whether a computer gave it.
type Opinion = tuple[int, int, int, bool]

# Good players bluff too, so a claim that can't be true makes its speaker only this much likelier to be Evil.
_CAUGHT_LYING = 3.0


def reports(board: Board, seen: Timeline) -> tuple[SideReport, ...]:
    """What the Lady's holders said that she showed. One who has said both things is on record with both."""
    return tuple(dict.fromkeys(report for said in board.statements for report in _as_report(said, seen)))


def _as_report(said: Statement, seen: Timeline) -> Iterator[SideReport]:
    for check in seen.examinations:
        if (said.kind, said.by, said.seat) == (
            "report",
            check.holder,
            check.target,
        ) and said.events > check.events:
            yield SideReport(check.when, check.target, "evil" if said.value == "evil" else "good", said.by)


def opinions(board: Board, seen: Timeline) -> tuple[tuple[Opinion, ...], ...]:
    """Those given before each ballot was decided, and then those given since the last.

    A report of a check that never took place is only an opinion. Nobody's word on themselves counts.
    """
    decided = [n for n, event in enumerate(board.events) if _decides_a_ballot(event)]
    heard: list[list[Opinion]] = [[] for _ in range(len(decided) + 1)]
    for said in board.statements:
        if said.seat not in (None, said.by) and not any(_as_report(said, seen)):
            assert said.seat is not None
            stance = 1 if said.kind == "suspect" or said.value == "evil" else -1
            heard[bisect_left(decided, said.events)].append(
                (said.by, said.seat, stance, said.occasion is not None)
            )
    return tuple(map(tuple, heard))


def _decides_a_ballot(event: object) -> bool:
    if isinstance(event, Voted):
        return not event.approved
    return isinstance(event, QuestEnded) and event.fails is not None


def by_claims(board: Board, sides: Ints, holder: tuple[int, Role] | None = None) -> Floats:
    """The odds of each Evil side, for a listener who may be the `holder` of a seat and a role.

    Anyone can claim anything, so a claim never counts for its speaker. It counts against one caught lying.
    """
    claims = {(said.by, str(said.value)) for said in board.statements if said.kind == "claim"}
    liars = {by for by, role in claims if role not in board.roles_in_play or dealt_side(role) == "evil"}
    disputes = set()
    for (one, role), (other, other_role) in combinations(sorted({*claims, *filter(None, [holder])}), 2):
        if one == other if role != other_role else board.roles_in_play.count(role) == 1:
            disputes.add(1 << one | 1 << other)
    odds = np.ones(len(sides))
    for suspects in disputes | {1 << liar for liar in liars}:
        odds *= np.where(sides & suspects, _CAUGHT_LYING, 1)
    return odds

"""When a computer player speaks, and what it says.

Whether it speaks, with which stance and in which words depends on public facts and on chance alone, so none
of that can show a role. Its secrets choose only whom an opinion names, and which side a report gives.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Literal

from tgbot.ai.strategy.play import opinion
from tgbot.ai.strategy.reports import claim
from tgbot.ai.talk import evidence
from tgbot.game import (
    Board,
    Chose,
    Occasion,
    Proposal,
    Proposed,
    QuestEnded,
    Reason,
    Statement,
    View,
    Voted,
    rounds,
    standing,
    statements_left,
)

type Stance = Literal["trust", "suspect"]

# After each vote or quest, a table of computers gives this many opinions on average, whatever its size.
OPINIONS = 2.0
# After each vote, it explains this many votes on average.
EXPLANATIONS = 1.0
# An accusation is stale once this many events have followed it.
ANSWERED_WITHIN = 1
_TRIES = 3


def remarks(view: View, rng: Random) -> list[Statement]:
    """What a computer in this seat says now. Call it once after each step."""
    board, me = view.board, view.seat
    if me is None or not _may_talk(board):
        return []
    # Each part has its own generator, so that what one draws for a secret reason can't shift another's draws.
    reporting, pitching, reacting, defending = (Random(rng.getrandbits(64)) for _ in range(4))
    said = [
        *(report(view, reporting) or _reaction(view, me, reacting)),
        *_pitch(board, me, pitching),
        *defence(board, me, defending),
    ]
    return said[: statements_left(board.statements, me, len(board.events))]


def report(view: View, rng: Random) -> list[Statement]:
    """What the seat says that the Lady showed it. It says so once, and so never contradicts itself."""
    board = view.board
    checks = (e for e in board.events if isinstance(e, Chose) and (e.kind, e.seat) == ("lady", view.seat))
    check = next(checks, None)
    if check is None or view.seat is None or int(check.value) in _reported_by(board, view.seat):
        return []
    return [Statement(view.seat, "report", int(check.value), claim(view, rng), occasion="lady")]


def defence(board: Board, me: int, rng: Random) -> list[Statement]:
    """An answer to a fresh accusation. It accuses nobody, so no quarrel can follow from it.

    A seat answers each accuser once in a quest, and defends itself once in a step.
    """
    now = len(board.events)
    quest_began = max((n + 1 for n, e in enumerate(board.events) if isinstance(e, QuestEnded)), default=0)
    answered: set[int] = set()
    unanswered: list[Statement] = []
    for said in board.statements:
        if (said.by, said.occasion) == (me, "defence"):
            if said.events == now:
                return []
            answered |= {accusation.by for accusation in unanswered if accusation.events >= quest_began}
            unanswered = []
        elif said.accused == me and said.by not in answered:
            unanswered.append(said)
    if not _may_talk(board) or not any(said.events >= now - ANSWERED_WITHIN for said in unanswered):
        return []
    return [
        _argued(board, Statement(me, "trust", me, occasion="defence"), evidence.in_favour(board, me), rng)
    ]


def _may_talk(board: Board) -> bool:
    """Computers are silent at the shot, where anything that Good says can only help the Assassin."""
    return board.waiting is not None and board.waiting.secrecy != "covert"


def _pitch(board: Board, me: int, rng: Random) -> list[Statement]:
    if not isinstance(board.events[-1] if board.events else None, Proposed):
        return []
    team = _newest_team(board)
    pitched = any(said.occasion == "team" and said.events > team.place for said in board.statements)
    if team.leader != me or pitched:
        return []
    return [_argued(board, Statement(me, "trust", me, occasion="team"), evidence.for_team(board, team), rng)]


def _reaction(view: View, me: int, rng: Random) -> list[Statement]:
    """After a vote or a quest: an opinion, the reason for a vote, or most often nothing."""
    board = view.board
    moves = [event for event in board.events if not (isinstance(event, Chose) and event.seat is None)]
    # No event comes between the cards and Excalibur's flip, so at the flip the vote is old news.
    if (
        not moves
        or not isinstance(moves[-1], Voted | QuestEnded)
        or (board.waiting and board.waiting.kind == "flip")
    ):
        return []
    voted_on = _newest_team(board) if isinstance(moves[-1], Voted) else None
    roll = rng.random() * board.players
    if roll < OPINIONS:
        return [_opinion(view, me, voted_on, rng)]
    if roll < OPINIONS + EXPLANATIONS and voted_on:
        return _explanation(board, me, voted_on, rng)
    return []


def _opinion(view: View, me: int, voted_on: Proposal | None, rng: Random) -> Statement:
    board, trusts = view.board, rng.random() < 0.5
    stance: Stance = "trust" if trusts else "suspect"
    seat = _named(view, me, stance, Random(rng.getrandbits(64)))
    said = Statement(me, stance, seat)
    before = next(
        (old for old in standing(board.statements) if (old.by, old.topic) == (me, said.topic)), None
    )
    occasion: Occasion = "opinion"
    if before and before.kind != stance:
        occasion = "changed_mind"
    elif voted_on and seat in voted_on.team and (me in (voted_on.approvals or ())) == trusts:
        occasion = "approved" if trusts else "rejected"
    reasons = evidence.in_favour(board, seat) if trusts else evidence.against(board, seat)
    own_report = Reason("reported_good" if trusts else "reported_evil", me)
    reasons = [Reason("own_report") if reason == own_report else reason for reason in reasons]
    return _argued(board, replace(said, occasion=occasion), reasons, rng)


def _named(view: View, me: int, stance: Stance, rng: Random) -> int:
    """Whom the seat trusts or suspects aloud. That never goes against its own report."""
    contrary = "evil" if stance == "trust" else "good"
    reported = _reported_by(view.board, me)
    allowed = [seat for seat in range(view.board.players) if seat != me and reported.get(seat) != contrary]
    for _ in range(_TRIES):
        if (seat := opinion(view, stance, rng)) in allowed:
            return seat
    return rng.choice(allowed)


def _explanation(board: Board, me: int, team: Proposal, rng: Random) -> list[Statement]:
    """A leader has pitched the team already, and a vote with no true reason is left unexplained."""
    approved = me in (team.approvals or ())
    reasons = evidence.for_team(board, team) if approved else evidence.against_team(board, team, me)
    if me == team.leader or not reasons:
        return []
    return [
        _argued(
            board, Statement(me, "trust", me, occasion="approved" if approved else "rejected"), reasons, rng
        )
    ]


def _argued(board: Board, said: Statement, reasons: Sequence[Reason], rng: Random) -> Statement:
    """Add one of the two strongest reasons. Those that the table has heard about this seat come last."""
    heard = {old.reason for old in board.statements if old.seat == said.seat}
    best = ([reason for reason in reasons if reason not in heard] or reasons)[:2]
    return replace(said, reason=rng.choice(best)) if best else said


def _newest_team(board: Board) -> Proposal:
    return next(played.proposals[-1] for played in rounds(board.events)[::-1] if played.proposals)


def _reported_by(board: Board, me: int) -> dict[int | None, str | None]:
    return {said.seat: said.value for said in board.statements if (said.by, said.kind) == (me, "report")}

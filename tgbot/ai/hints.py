"""Hints: what the expert would most likely do in a seat, and a reason that a newcomer can follow.

The expert doesn't think in reasons. Each is picked afterwards, from what is true in that seat's own view.
"""

from dataclasses import dataclass
from typing import Literal

from tgbot.ai.strategy.play import preferences, suspicions
from tgbot.ai.talk.evidence import against, in_favour
from tgbot.game import Option, Reason, Secret, View, rounds

Motive = Literal[
    "safest", "gamble", "hide", "risky", "left_out", "last_chance", "doubt", "good_card",
    "infiltrate", "block", "blend", "sabotage", "ally_aboard", "too_few", "forced_fail",
    "shot", "quest", "sword", "flip",
]  # fmt: skip

# A seat that is at least this likely to be Evil counts as known.
_KNOWN = 0.99
# A team is about as safe as the safest if it is expected to have at most this much more Evil on it.
_AS_SAFE = 0.15
# For these prompts, the reason says only what is at stake.
_AT_STAKE: dict[str, Motive] = {"shot": "shot", "quest": "quest", "sword": "sword", "flip": "flip"}


@dataclass(frozen=True, slots=True)
class Hint:
    choice: tuple[Option, ...]
    # How often the expert would give this answer, and each seat's chance of being Evil.
    chance: float
    suspicions: tuple[float, ...]
    motive: Motive | None
    # The seat that the reason is about, and a public fact about it.
    seat: int | None = None
    evidence: Reason | None = None
    # For the shot: how many teams with known Evil on them that seat rejected, and out of how many.
    rejected: tuple[int, int] | None = None


def hint(view: View) -> Hint:
    """For `view.prompt`. It uses no randomness, so the same view always gets the same hint."""
    if view.prompt is None or view.secret is None or view.seat is None:
        raise ValueError("this seat isn't being asked anything")
    choice, chance = preferences(view)[0]
    case = _Case(view, view.seat, view.secret, view.prompt.kind, choice, suspicions(view))
    motive = _AT_STAKE.get(case.kind) or (case.as_good() if view.secret.side == "good" else case.as_evil())
    seat = case.subject(motive)
    facts = [] if seat is None else (in_favour if motive == "safest" else against)(view.board, seat)
    if motive == "shot" and seat is not None:
        return Hint(choice, chance, case.evil, motive, seat, rejected=case.rejected_by(seat))
    return Hint(choice, chance, case.evil, motive, seat, next(iter(facts), None))


@dataclass(frozen=True, slots=True)
class _Case:
    """One answer, and all that the seat knows as it gives it."""

    view: View
    me: int
    secret: Secret
    kind: str
    choice: tuple[Option, ...]
    evil: tuple[float, ...]

    @property
    def team(self) -> tuple[int, ...]:
        return tuple(map(int, self.choice)) if self.kind == "team" else self.view.board.team

    @property
    def rejects(self) -> bool:
        return self.choice == ("reject",)

    @property
    def last_vote(self) -> bool:
        board = self.view.board
        return self.kind == "vote" and board.rejections + 1 == board.rules.rejections.limit

    def as_good(self) -> Motive | None:
        merlin = self.secret.role == "merlin"
        if self.kind == "card":
            return "good_card"
        if self.kind == "lady":
            return (
                "doubt"
                if 1 - _KNOWN < self.evil[int(self.choice[0])] < _KNOWN
                else "hide"
                if merlin
                else None
            )
        if self.kind not in ("team", "vote"):
            return None
        risks = [self.evil[seat] for seat in self.team]
        if self.rejects:
            if merlin and max(risks) < 0.5:
                return "hide"
            usual = sum(self.evil) / (len(self.evil) - 1)
            return "left_out" if self.me not in self.team and max(risks) < usual + _AS_SAFE else "risky"
        if self.last_vote:
            return "last_chance"
        if sum(risks) <= sum(sorted(self.evil)[: len(risks)]) + _AS_SAFE:
            return "safest"
        return "hide" if merlin else "gamble"

    def as_evil(self) -> Motive | None:
        board = self.view.board
        aboard, needed = self._known_evil(self.team), board.track[board.quest - 1].fails_needed
        if self.kind == "card":
            if board.rules.lancelots == "announced" and self.secret.role.endswith("lancelot"):
                return "forced_fail"
            if self.choice == ("fail",):
                return "sabotage"
            return "ally_aboard" if aboard > needed else "too_few" if aboard < needed else "blend"
        if self.kind not in ("team", "vote"):
            return "blend"
        if not self.rejects:
            return "infiltrate" if aboard >= needed else "blend"
        return "last_chance" if self.last_vote else "block" if aboard < needed else "blend"

    def subject(self, motive: Motive | None) -> int | None:
        if motive in ("risky", "safest"):
            others = (seat for seat in self.team if seat != self.me)
            return (max if motive == "risky" else min)(others, key=self.evil.__getitem__)
        return int(self.choice[0]) if motive in ("doubt", "shot") else None

    def rejected_by(self, seat: int) -> tuple[int, int] | None:
        teams = (team for played in rounds(self.view.board.events) for team in played.proposals)
        votes = [
            team.approvals for team in teams if team.approvals is not None and self._known_evil(team.team)
        ]
        rejected = sum(seat not in approvals for approvals in votes)
        return (rejected, len(votes)) if rejected else None

    def _known_evil(self, team: tuple[int, ...]) -> int:
        return sum(self.evil[seat] >= _KNOWN for seat in team)

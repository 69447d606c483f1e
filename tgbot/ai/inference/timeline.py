"""The public events as plain facts to weigh. Only here do beliefs learn how an optional rule works."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tgbot.ai.inference.seat_sets import mask
from tgbot.game import Board, Chose, Learned, Proposed, QuestEnded, Role, Side, Voted, fails_needed


@dataclass(frozen=True, slots=True)
class Progress:
    """Where the game stood."""

    successes: int = 0
    failures: int = 0
    # These are everyone who had been on a quest that succeeded, and the last team to succeed.
    proven: int = 0
    last_success: int = 0
    # This is true while the Lancelots are on each other's sides.
    swapped: bool = False

    @property
    def played(self) -> int:
        return self.successes + self.failures

    def after(self, quest: QuestEnded) -> Progress:
        if not quest.success:
            return replace(self, failures=self.failures + 1)
        team = mask(quest.team)
        return replace(self, successes=self.successes + 1, proven=self.proven | team, last_success=team)


@dataclass(frozen=True, slots=True)
class Ballot:
    """A proposed team. `spare` more can follow it, and `approvals` is None and `fails` is -1 until shown."""

    when: Progress
    leader: int
    team: int
    fails_needed: int
    attempt: int
    spare: int
    approvals: int | None = None
    fails: int = -1
    # These are the seat that used Excalibur, and the seat whose card it flipped.
    flip: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Examination:
    when: Progress
    holder: int
    target: int
    # This many events came before it.
    events: int


@dataclass(frozen=True, slots=True)
class Timeline:
    players: int
    roles: tuple[Role, ...]
    # This is true where the Lancelot who is Evil has no choice of card.
    compelled: bool
    now: Progress
    ballots: tuple[Ballot, ...]
    examinations: tuple[Examination, ...]

    @property
    def quests(self) -> list[Ballot]:
        """The teams whose cards have been counted."""
        return [ballot for ballot in self.ballots if ballot.fails >= 0]


@dataclass(frozen=True, slots=True)
class SideReport:
    """That `about` was on `side`: a certainty, or only what `speaker` says."""

    when: Progress
    about: int
    side: Side
    speaker: int | None = None


def timeline(board: Board, events: int | None = None) -> Timeline:
    """What the table had seen after that many of the board's events; by default, all."""
    now, attempt = Progress(), 0
    ballots: list[Ballot] = []
    examinations: list[Examination] = []
    for index, event in enumerate(board.events[:events]):
        match event:
            case Proposed(quest, leader, team):
                attempt += 1
                needed, spare = fails_needed(board.players, quest), board.rules.rejections.limit - attempt
                ballots.append(Ballot(now, leader, mask(team), needed, attempt, spare))
            case Voted(approvals):
                ballots[-1] = replace(ballots[-1], approvals=mask(approvals))
            case QuestEnded(fails=fails):
                if fails is not None:
                    ballots[-1] = replace(ballots[-1], fails=fails)
                now, attempt = now.after(event), 0
            case Chose("flip", int(bearer), int(target)):
                ballots[-1] = replace(ballots[-1], flip=(bearer, target))
            case Chose("lady", int(holder), int(target)):
                examinations.append(Examination(now, holder, target, index))
            case Chose("loyalty", None, "switch"):
                now = replace(now, swapped=not now.swapped)
    compelled = board.rules.lancelots == "announced"
    return Timeline(board.players, board.roles_in_play, compelled, now, tuple(ballots), tuple(examinations))


def learned_sides(seen: Timeline, learned: Sequence[Learned]) -> list[SideReport]:
    """What the rules told one seat, in secret, of others' sides."""
    examined = {(each.holder, each.target): each.when for each in seen.examinations}
    counted = {each.when.played: each.when for each in seen.quests}
    told = []
    for fact in learned:
        if fact.kind == "lady":
            side: Side = "evil" if fact.value == "evil" else "good"
            told.append(SideReport(examined[fact.seat, fact.about], fact.about, side))
        elif fact.kind == "flip" and fact.value == "fail":
            told.append(SideReport(counted[fact.played], fact.about, "evil"))
    return told

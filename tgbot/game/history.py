"""The public events regrouped by quest and proposal, for screens, records and computer players."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tgbot.game import variants
from tgbot.game.events import Chose, Event, Proposed, QuestEnded, Voted
from tgbot.game.roles.specs import Side
from tgbot.game.state import side_after
from tgbot.game.views import Board


@dataclass(slots=True)
class Proposal:
    """`approvals` and `approved` are None while the vote is out, and for a team that went without one."""

    # This is its index among the game's events.
    place: int
    quest: int
    leader: int
    team: tuple[int, ...]
    forced: bool
    approvals: tuple[int, ...] | None = None
    approved: bool | None = None
    choices: list[Chose] = field(default_factory=list)


@dataclass(slots=True)
class Round:
    """All that happened from one quest's result to the next. `result` is None while it is being played."""

    proposals: list[Proposal] = field(default_factory=list)
    choices: list[Chose] = field(default_factory=list)
    result: QuestEnded | None = None


def rounds(events: Iterable[Event]) -> list[Round]:
    played = [Round()]
    # Choices that a leader makes before naming the team belong to the proposal that follows.
    early: list[Chose] = []
    for place, event in enumerate(events):
        current = played[-1]
        match event:
            case Proposed(quest, leader, team, forced):
                current.proposals.append(Proposal(place, quest, leader, team, forced, choices=early))
                early = []
            case Voted(approvals, approved):
                current.proposals[-1].approvals, current.proposals[-1].approved = approvals, approved
            case Chose(kind) if variants.recorded().get(kind) == "proposal":
                still_open = current.proposals and current.proposals[-1].approved is None
                (current.proposals[-1].choices if still_open else early).append(event)
            case Chose():
                current.choices.append(event)
            case QuestEnded():
                current.result = event
                played.append(Round())
    return [each for each in played if each.proposals or each.choices]


def sides_after(board: Board, events: int) -> tuple[Side, ...]:
    """In a finished game, the side that each seat was on once so many events had happened."""
    assert board.reveal is not None
    return tuple(side_after(role, board.events[:events]) for role in board.reveal.roles)

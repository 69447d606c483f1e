"""What lies in front of each seat. It changes at every step, so it travels apart from the list of names."""

from functools import cache
from typing import NamedTuple

from miniapp.screens.rendering import render
from tgbot.game import Board, Proposed, QuestEnded, Voted
from tgbot.presenter import Words


class Marks(NamedTuple):
    badges: tuple[str, ...]
    leads: bool
    voting: bool
    approved: bool | None


def marks_by_seat(w: Words, board: Board | None) -> list[str]:
    if board is None or (waiting := board.waiting) is None:
        return []
    voting, vote = waiting.secrecy == "named" and waiting.needed > 1, _face_up_vote(board)
    return [
        _drawn(
            w,
            Marks(
                badges=tuple(badge for badge, holder in board.badges.items() if holder == seat),
                leads=seat == board.leader and waiting.secrecy != "covert",
                voting=voting,
                approved=None if vote is None else seat in vote.approvals,
            ),
        )
        for seat in range(board.players)
    ]


def _face_up_vote(board: Board) -> Voted | None:
    """The votes stay on the table until the next team is named or a quest's cards are counted."""
    for event in reversed(board.events):
        if isinstance(event, Voted | Proposed) or (isinstance(event, QuestEnded) and event.fails is not None):
            return event if isinstance(event, Voted) else None
    return None


@cache
def _drawn(w: Words, marks: Marks) -> str:
    return render("regions/marks.html", w, marks=marks)

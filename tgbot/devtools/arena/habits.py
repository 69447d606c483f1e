"""Counts the habits by which a person could learn to read a player."""

from collections import defaultdict

from tgbot.game import Board, fails_needed, rounds, sides_after

TITLES = {
    "evil_on_passed_quest": "a passed quest after the first had Evil on it",
    "leader_on_team": "the leader is on their own team",
    "leader_approves": "the leader approves their own team",
    "merlin_rejects": "Merlin rejects on quest 1",
    "servant_rejects": "a Servant rejects on quest 1",
}


class Habits:
    def __init__(self) -> None:
        # For each of `TITLES`: whether it happened, at each chance that it had.
        self.seen: dict[str, list[bool]] = defaultdict(list)

    def add(self, board: Board) -> None:
        """Count a finished game."""
        assert board.reveal is not None
        for before, played in enumerate(rounds(board.events)):
            for attempt, proposal in enumerate(played.proposals, 1):
                self.seen["leader_on_team"].append(proposal.leader in proposal.team)
                if proposal.approvals is None:
                    continue
                self.seen["leader_approves"].append(proposal.leader in proposal.approvals)
                # A vote on the last team allowed is no free choice.
                if not before and attempt < board.rules.rejections.limit:
                    for seat, role in enumerate(board.reveal.roles):
                        if role in ("merlin", "servant"):
                            self.seen[f"{role}_rejects"].append(seat not in proposal.approvals)
            quest = played.result
            if before and quest and quest.success and fails_needed(board.players, quest.quest) == 1:
                sides = sides_after(board, played.proposals[-1].place)
                self.seen["evil_on_passed_quest"].append(any(sides[seat] == "evil" for seat in quest.team))

"""The leader names a team, and the table votes on it."""

from dataclasses import replace

from tgbot.game.events import Proposed, Voted
from tgbot.game.sizes import TEAM_SIZES
from tgbot.game.stage import Answers, Question, Stage
from tgbot.game.state import State
from tgbot.game.transitions import reject_team


class NameTeam(Stage):
    kind = "team"

    def ask(self, state: State) -> Question:
        return Question((state.leader,), state.seats, TEAM_SIZES[state.players][state.quest - 1])

    def settle(self, state: State, answers: Answers) -> State:
        team = tuple(sorted(map(int, answers[state.leader])))
        event = Proposed(state.quest, state.leader, team, _goes_without_vote(state))
        return replace(state, team=team, events=(*state.events, event))


class Vote(Stage):
    kind = "vote"

    def ask(self, state: State) -> Question | None:
        return None if _goes_without_vote(state) else Question(state.seats, ("approve", "reject"))

    def settle(self, state: State, answers: Answers) -> State:
        approvals = tuple(seat for seat in state.seats if answers[seat] == ("approve",))
        approved = 2 * len(approvals) > state.players
        state = replace(state, events=(*state.events, Voted(approvals, approved, state.rejections + 1)))
        return state if approved else reject_team(state)


def _goes_without_vote(state: State) -> bool:
    rejections = state.rules.rejections
    return rejections.rule == "forced" and state.rejections + 1 == rejections.limit

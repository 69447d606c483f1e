"""Targeting: the leader picks which quest the team is for."""

from dataclasses import replace

from tgbot.game.events import Option
from tgbot.game.sizes import QUESTS
from tgbot.game.stage import Question, Stage, Variant
from tgbot.game.state import State


class PickQuest(Stage):
    kind = "quest"
    hook = "before_team"
    recorded = "proposal"

    def ask(self, state: State) -> Question:
        last_is_open = state.successes >= 2 or state.unplayed == (QUESTS,)
        return Question((state.leader,), (q for q in state.unplayed if q != QUESTS or last_is_open))

    def chose(self, state: State, seat: int, value: Option) -> State:
        return replace(state, quest=int(value))


class Targeting(Variant):
    key = "targeting"
    stages = (PickQuest(),)

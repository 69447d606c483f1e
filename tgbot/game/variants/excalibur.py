"""Excalibur: one team member may flip another member's card before the count."""

from dataclasses import replace

from tgbot.game.events import Option
from tgbot.game.stage import Question, Stage, Variant
from tgbot.game.state import State


def holder(state: State) -> int:
    return int(state.chosen("sword")[-1])


class HandOver(Stage):
    kind = "sword"
    hook = "before_vote"
    recorded = "proposal"

    def ask(self, state: State) -> Question:
        return Question((state.leader,), (seat for seat in state.team if seat != state.leader))


class Flip(Stage):
    kind = "flip"
    hook = "before_count"
    recorded = "quest"
    tells = True

    def ask(self, state: State) -> Question:
        bearer = holder(state)
        return Question((bearer,), (*(seat for seat in state.team if seat != bearer), "none"))

    def chose(self, state: State, seat: int, value: Option) -> State:
        if isinstance(value, str):
            return state
        state = self.tell(state, seat, value, "fail" if value in state.failing else "success")
        return replace(state, failing=tuple(sorted(set(state.failing) ^ {value})))


class Excalibur(Variant):
    key = "excalibur"
    stages = (HandOver(), Flip())

    def badges(self, state: State) -> dict[str, int]:
        handed_over = state.team and state.step and "sword" not in (state.step.kind, *state.pending)
        return {"sword": holder(state)} if handed_over else {}

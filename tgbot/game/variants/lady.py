"""The Lady of the Lake: her holder learns one player's side, and passes her to that player."""

from tgbot.game.events import Option
from tgbot.game.stage import Question, Stage, Variant
from tgbot.game.state import State


def holders(state: State) -> list[int]:
    return [(state.first_leader - 1) % state.players, *map(int, state.chosen("lady"))]


class Examine(Stage):
    kind = "lady"
    hook = "before_quest"
    recorded = "quest"
    tells = True

    def ask(self, state: State) -> Question | None:
        if len(state.results) < 2:
            return None
        held = holders(state)
        return Question((held[-1],), (seat for seat in state.seats if seat not in held))

    def chose(self, state: State, seat: int, value: Option) -> State:
        return self.tell(state, seat, int(value), state.side(int(value)))


class Lady(Variant):
    key = "lady"
    stages = (Examine(),)

    def badges(self, state: State) -> dict[str, int]:
        return {"lady": holders(state)[-1]}

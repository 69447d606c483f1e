"""The Lancelots: one on each side, who may swap sides when a loyalty card is turned."""

from dataclasses import replace

from tgbot.game.events import Chose
from tgbot.game.roles.specs import Label, Role
from tgbot.game.rules import Rules
from tgbot.game.sizes import MIN_PLAYERS, QUESTS
from tgbot.game.stage import Stage, Variant
from tgbot.game.state import State

PAIR = ("good_lancelot", "evil_lancelot")
_GIVE_WAY = ("minion", "oberon", "morgana")

# Each deck has this many blanks beside its two switches, and turns this many cards before the last quests.
_DECKS = {"switch": (3, 3), "announced": (5, 5)}


class TurnCard(Stage):
    kind = "loyalty"
    hook = "before_quest"

    def act(self, state: State) -> State:
        deck = state.deck(Lancelots.key)
        index = len(state.results) - (QUESTS - len(deck))
        if index < 0:
            return state
        return replace(state, events=(*state.events, Chose(self.kind, None, deck[index])))


class Lancelots(Variant):
    key = "lancelots"
    stages = (TurnCard(),)

    def roles(self, rules: Rules, players: int, roles: list[Role]) -> list[Role]:
        leaving: set[Role] = set()
        if rules.roles == "standard":
            leaving.add(next(role for role in _GIVE_WAY if role in roles))
            if players == MIN_PLAYERS:
                leaving.add("percival")
        return [*(role for role in roles if role not in leaving), *PAIR]

    def deck(self, rules: Rules, players: int) -> tuple[tuple[str, ...], int]:
        if rules.lancelots not in _DECKS:
            return (), 0
        blanks, used = _DECKS[rules.lancelots]
        return ("blank",) * blanks + ("switch",) * 2, used

    def sees(self, rules: Rules, role: Role, labels: tuple[Label, ...]) -> tuple[Label, ...]:
        return ("lancelot",) if rules.lancelots == "known" and role in PAIR else labels

    def fails(self, state: State, seat: int, fails: bool) -> bool:
        if state.rules.lancelots == "announced" and state.roles[seat] in PAIR:
            return state.side(seat) == "evil"
        return fails

    def face_up(self, state: State) -> tuple[str, ...]:
        deck = state.deck(self.key)
        return deck if state.rules.lancelots == "announced" else deck[: len(state.chosen("loyalty"))]

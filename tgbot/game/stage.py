"""What a rule is made of: stages that ask and settle, and a variant that changes the base game's answers."""

from collections.abc import Iterable
from dataclasses import replace
from typing import ClassVar, Literal, NamedTuple

from tgbot.game.events import Chose, Option
from tgbot.game.roles.specs import Label, Role
from tgbot.game.rules import Rules
from tgbot.game.state import Learned, Secrecy, State

# A hook is a place in the order of play where optional rules add their stages.
Hook = Literal["before_quest", "before_team", "before_vote", "before_cards", "before_count", "before_shot"]
Answers = dict[int, tuple[Option, ...]]


class Question(NamedTuple):
    seats: tuple[int, ...]
    options: Iterable[Option]
    pick: int = 1


class Stage:
    """One part of play. In its turn it asks a question and settles the answers, or else acts by itself."""

    kind: ClassVar[str]
    # A stage without a hook runs only when its kind is put on `State.pending`.
    hook: ClassVar[Hook | None] = None
    secrecy: ClassVar[Secrecy] = "named"
    # This is true where the stage tells its player something in private.
    tells: ClassVar[bool] = False
    # A game record keeps this stage's `Chose` event with each proposal, or once a quest.
    recorded: ClassVar[Literal["proposal", "quest"] | None] = None

    def ask(self, state: State) -> Question | None:
        return None

    def act(self, state: State) -> State:
        """This runs in place of `settle` when the stage has nothing to ask."""
        return state

    def settle(self, state: State, answers: Answers) -> State:
        """By default one seat picks one option, in public."""
        [(seat, (value,))] = answers.items()
        return self.chose(replace(state, events=(*state.events, Chose(self.kind, seat, value))), seat, value)

    def chose(self, state: State, seat: int, value: Option) -> State:
        return state

    def tell(self, state: State, seat: int, about: int, value: str) -> State:
        fact = Learned(seat, self.kind, about, value, len(state.results))
        return replace(state, learned=(*state.learned, fact))


class Variant:
    """An optional rule. A method that is handed the answer so far leaves it alone by default."""

    # This is its key in the rules object and in `State.variant_data`.
    key: ClassVar[str]
    stages: ClassVar[tuple[Stage, ...]] = ()

    def applies(self, rules: Rules) -> bool:
        return bool(getattr(rules, self.key))

    def roles(self, rules: Rules, players: int, roles: list[Role]) -> list[Role]:
        """The roles in play, before Servants and Minions fill the rest."""
        return roles

    def deck(self, rules: Rules, players: int) -> tuple[tuple[str, ...], int]:
        """Cards to shuffle at the deal, and how many of them the game keeps."""
        return (), 0

    def sees(self, rules: Rules, role: Role, labels: tuple[Label, ...]) -> tuple[Label, ...]:
        return labels

    def fails(self, state: State, seat: int, fails: bool) -> bool:
        """Whether the seat's quest card counts as a Fail."""
        return fails

    def badges(self, state: State) -> dict[str, int]:
        """Tokens in front of a seat, for all to see."""
        return {}

    def face_up(self, state: State) -> tuple[str, ...]:
        """The cards of its deck that all can see."""
        return ()

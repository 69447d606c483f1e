"""One immutable position of a game, secrets included. Only `view` may let any of it out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from tgbot.game.events import Chose, Event, Option, Outcome
from tgbot.game.roles.specs import SPECS, Role, Side
from tgbot.game.rules import Rules
from tgbot.game.statements import Statement

# At a "named" step the table sees who has yet to answer, and at a "counted" one only how many have answered.
# At a "covert" step it doesn't even see who is asked, or what they may choose.
Secrecy = Literal["named", "counted", "covert"]
Answer = tuple[int, tuple[Option, ...]]


@dataclass(frozen=True, slots=True)
class Step:
    """The question that the game is waiting on, and the seats that must each answer it."""

    id: str
    kind: str
    seats: tuple[int, ...]
    options: tuple[Option, ...]
    pick: int
    secrecy: Secrecy


@dataclass(frozen=True, slots=True)
class Learned:
    """Something that only `seat` was told about another seat, after `played` quests."""

    seat: int
    kind: str
    about: int
    value: str
    played: int


@dataclass(frozen=True, slots=True)
class Move:
    seat: int
    prompt: str
    choice: tuple[Option, ...]


@dataclass(frozen=True, slots=True)
class State:
    rules: Rules
    roles: tuple[Role, ...]
    first_leader: int
    # The salt orders each player's quest cards. It is drawn apart from the roles, so it tells nothing.
    salt: int
    leader: int
    # This is the stack of what follows the open step, with the next first: hooks, and the kinds of stages.
    pending: tuple[str, ...]
    # Each variant keeps its own lists here, by its key and then by a name of its choice, such as "deck".
    variant_data: Mapping[str, Mapping[str, tuple[Option, ...]]]
    # These kinds of prompt have been asked since the last rejection or result, so a repeat needs a new id.
    asked: tuple[str, ...] = ()
    quest: int = 1
    rejections: int = 0
    results: tuple[tuple[int, bool], ...] = ()
    team: tuple[int, ...] = ()
    step: Step | None = None
    answers: tuple[Answer, ...] = ()
    # The seats whose card counts as a Fail are held only between the last card and the count.
    failing: tuple[int, ...] = ()
    learned: tuple[Learned, ...] = ()
    events: tuple[Event, ...] = ()
    statements: tuple[Statement, ...] = ()
    outcome: Outcome | None = None

    @property
    def players(self) -> int:
        return len(self.roles)

    @property
    def seats(self) -> tuple[int, ...]:
        return tuple(range(len(self.roles)))

    @property
    def shooter(self) -> int:
        return self.roles.index(self.rules.shooter)

    @property
    def successes(self) -> int:
        return sum(success for _, success in self.results)

    @property
    def unplayed(self) -> tuple[int, ...]:
        played = dict(self.results)
        return tuple(quest for quest in (1, 2, 3, 4, 5) if quest not in played)

    def side(self, seat: int) -> Side:
        return side_after(self.roles[seat], self.events)

    def deck(self, key: str) -> tuple[str, ...]:
        """The deck of the variant with that key, as it was dealt."""
        return tuple(map(str, self.variant_data.get(key, {}).get("deck", ())))

    def with_data(self, key: str, **lists: tuple[Option, ...]) -> State:
        data = {**self.variant_data.get(key, {}), **lists}
        return replace(self, variant_data={**self.variant_data, key: data})

    def chosen(self, kind: str) -> list[Option]:
        """Every value that an optional rule's step of this kind has had, oldest first."""
        return [event.value for event in self.events if isinstance(event, Chose) and event.kind == kind]


def side_after(role: Role, events: Iterable[Event]) -> Side:
    side, cause = SPECS[role].side, SPECS[role].switches_on
    if cause and sum(isinstance(event, Chose) and (event.kind, event.value) == cause for event in events) % 2:
        return "good" if side == "evil" else "evil"
    return side

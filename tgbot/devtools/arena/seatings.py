"""Who takes which seats. Another match, or another kind of opponent, is one more entry in `SEATINGS`."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from tgbot.devtools.arena import imitator, logicbot
from tgbot.devtools.arena.players import Computer, Player, Yardstick
from tgbot.game import ROLES, Role, Side, dealt_side


@dataclass(frozen=True)
class Place:
    """Some of the seats, picked by the roles as dealt. `won` also gets the winner and the final sides."""

    seats: Callable[[Sequence[Role]], Collection[int]]
    won: Callable[[Sequence[Role], Side, Sequence[Side]], bool]


def _side(side: Side) -> Place:
    return Place(
        lambda roles: [seat for seat, role in enumerate(roles) if dealt_side(role) == side],
        lambda roles, winner, sides: winner == side,
    )


def _first_with(role: Role) -> Place:
    return Place(
        lambda roles: [roles.index(role)], lambda roles, winner, sides: winner == sides[roles.index(role)]
    )


SEAT_0 = Place(lambda roles: [0], lambda roles, winner, sides: winner == sides[0])
PLACES: dict[str, Place] = {
    "good": _side("good"),
    "evil": _side("evil"),
    "others": Place(lambda roles: range(1, len(roles)), lambda roles, winner, sides: winner != sides[0]),
    **{role: _first_with(role) for role in ROLES},
}


@dataclass(frozen=True)
class Seating:
    """`player` takes the seats of `place`, and `rest` takes the others."""

    title: str
    place: Place
    player: Player
    rest: Player

    def players(self, roles: Sequence[Role]) -> list[Player]:
        taken = self.place.seats(roles)
        return [self.player if seat in taken else self.rest for seat in range(len(roles))]

    def with_ours(self, ours: Computer) -> Seating:
        player, rest = (ours if isinstance(each, Computer) else each for each in (self.player, self.rest))
        return replace(self, player=player, rest=rest)

    @property
    def against_a_yardstick(self) -> bool:
        return isinstance(self.rest, Yardstick) and self.player != self.rest

    @property
    def baseline(self) -> Seating:
        """The same seats are counted, but the rest's player has them too."""
        return replace(self, player=self.rest)


OURS = Computer()
LOGICBOT = Yardstick("logicbot", "LogicBots", logicbot.decide)
IMITATOR = Yardstick("imitator", "imitators", imitator.decide)

SEATINGS: dict[str, Seating] = {
    "self": Seating("Computer players in every seat", PLACES["good"], OURS, OURS),
    "good": Seating("Computer players as Good, LogicBots as Evil", PLACES["good"], OURS, LOGICBOT),
    "evil": Seating("Computer players as Evil, LogicBots as Good", PLACES["evil"], OURS, LOGICBOT),
    "seat": Seating("One computer player among LogicBots", SEAT_0, OURS, LOGICBOT),
    "logic": Seating("LogicBots in every seat", PLACES["good"], LOGICBOT, LOGICBOT),
    "people": Seating("One computer player among imitators of people", SEAT_0, OURS, IMITATOR),
    "imitators": Seating("Imitators of people in every seat", PLACES["good"], IMITATOR, IMITATOR),
}
